#include "workspace/discovery.h"

#include <iterator>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "core/spec/file.h"
#include "core/spec/formula/formula_file.h"
#include "workspace/content.h"

namespace oplens::workspace {
namespace {

namespace fs = llvm::sys::fs;

bool isBuildTree(StringRef folder) {
  if (llvm::is_contained({"build", "node_modules", "site-packages"},
                         llvm::sys::path::filename(folder))) {
    return true;
  }
  return llvm::any_of(ArrayRef<StringRef>{"CMakeCache.txt", "build.ninja", "CACHEDIR.TAG"},
                      [&](StringRef marker) { return fs::exists(folder + "/" + marker); });
}

/// As `@linalg_structured_op`, as `@dsl.linalg_structured_op`, or imported under another name.
bool usesOpDecorator(StringRef text) {
  constexpr StringRef kName = "linalg_structured_op";
  for (size_t at = text.find(kName); at != StringRef::npos; at = text.find(kName, at + 1)) {
    constexpr size_t kLongestPath = 200;
    StringRef before = text.take_front(at).take_back(kLongestPath);
    while (!before.empty() &&
           (llvm::isAlnum(before.back()) || StringRef("_.").contains(before.back()))) {
      before = before.drop_back();
    }
    if (before.ends_with("@") || text.substr(at + kName.size()).starts_with(" as ")) return true;
  }
  return false;
}

}  // namespace

std::optional<Language> languageOfName(StringRef path) {
  return llvm::StringSwitch<std::optional<Language>>(llvm::sys::path::extension(path))
      .CaseLower(".mlir", Language::Ir)
      .CaseLower(".yaml", Language::Yaml)
      .CaseLower(".yml", Language::Yaml)
      .CaseLower(".py", Language::OpDsl)
      .CaseLower(".tc", Language::Tc)
      .CaseLower(".formula", Language::Formula)
      .Default(std::nullopt);
}

Language languageOf(StringRef path, StringRef text) {
  if (const std::optional<Language> named = languageOfName(path)) return *named;
  for (const Language language : {Language::OpDsl, Language::Yaml}) {
    if (looksLikeInput(language, text)) return language;
  }
  if (spec::looksLikeFormulas(text)) return Language::Formula;
  return text.contains("ods_def<") ? Language::Tc : Language::Ir;
}

bool looksLikeInput(Language language, StringRef text) {
  // A spec in the wrong encoding must be found to be reported, and its ASCII is enough for that.
  std::string ascii;
  if (!wideEncodingOf(text).empty()) {
    llvm::copy_if(text, std::back_inserter(ascii),
                  [](char c) { return c != 0 && llvm::isASCII(c); });
    text = ascii;
  }
  if (language == Language::OpDsl) return usesOpDecorator(text);
  return language != Language::Yaml || spec::looksLikeSpec(text);
}

bool hasLanguage(StringRef path) { return languageOfName(path).has_value(); }

void walkFolder(StringRef folder, function_ref<bool(StringRef path)> isExcluded, FoundFiles& found,
                function_ref<bool(StringRef path)> isWanted) {
  std::error_code error;
  for (fs::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end;
       entry != end && !error; entry.increment(error)) {
    const StringRef path = llvm::sys::path::remove_leading_dotslash(entry->path());
    if (llvm::sys::path::filename(path).starts_with(".")) continue;
    if (entry->type() == fs::file_type::directory_file) {
      if (!isBuildTree(path) && !isExcluded(path)) walkFolder(path, isExcluded, found, isWanted);
    } else if (isWanted(path) && fs::is_regular_file(path) && !isExcluded(path)) {
      found.paths.push_back(path.str());
    }
  }
  if (error) found.failures.push_back({folder.str(), "cannot list the folder: " + error.message()});
}

}  // namespace oplens::workspace
