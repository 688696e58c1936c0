#include "workspace/glob.h"

#include <fnmatch.h>

#include "workspace/file_io.h"

namespace oplens::workspace {
namespace {

SmallVector<StringRef, 8> namesOf(StringRef path) {
  SmallVector<StringRef, 8> names;
  path.split(names, '/', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return names;
}

}  // namespace

std::string literalPattern(StringRef path) {
  std::string pattern;
  for (const char c : path) {
    pattern += StringRef("*?[").contains(c) ? formatted("[{0}]", c) : std::string{c};
  }
  return pattern;
}

Glob::Glob(StringRef folder, StringRef pattern)
    : base_(pattern.starts_with("/") ? "" : folder.rtrim('/')) {
  for (const StringRef name : namesOf(pattern)) {
    if (names_.empty() && name.find_first_of("*?[") == StringRef::npos) {
      base_ += "/" + name.str();
    } else {
      names_.push_back(name.str());
    }
  }
  base_ = absolutePath(base_.empty() ? "/" : base_);
}

bool Glob::mayCoverBelow(StringRef path) const {
  if (!path.consume_front(StringRef(base_).rtrim('/'))) return false;
  for (const auto& [pattern, name] : llvm::zip(names_, namesOf(path))) {
    if (pattern == "**") break;
    if (fnmatch(pattern.c_str(), name.str().c_str(), 0) != 0) return false;
  }
  return true;
}

bool Glob::covers(StringRef path) const {
  if (!path.consume_front(StringRef(base_).rtrim('/'))) return false;
  if (!path.empty() && path.front() != '/') return false;
  const SmallVector<StringRef, 8> names = namesOf(path);
  // reached[n]: the pattern so far can match the first n names.
  SmallVector<bool, 16> reached(names.size() + 1);
  reached[0] = true;
  for (const std::string& pattern : names_) {
    if (pattern == "**") {
      std::fill(llvm::find(reached, true), reached.end(), true);
      continue;
    }
    for (size_t n = names.size(); n > 0; --n) {
      reached[n] = reached[n - 1] && fnmatch(pattern.c_str(), names[n - 1].str().c_str(), 0) == 0;
    }
    reached[0] = false;
  }
  return llvm::is_contained(reached, true);
}

}  // namespace oplens::workspace
