#include "tablegen/sources.h"

#include <algorithm>
#include <array>
#include <utility>

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include "core/source/text.h"
#include "tablegen/tokens.h"

namespace oplens::tablegen {
namespace {

using Directive = SourceFile::Directive;

constexpr size_t kMaxPieces = 100'000;
constexpr size_t kMaxIncludeDepth = 100;

void scan(SourceFile& file) {
  StringRef rest = file.text;
  std::array<StringRef, 3> last;  // The nearest token first.
  bool isInDialect = false;
  bool hasPatterns = false;
  bool hasOps = false;
  const auto add = [&](StringRef first, StringRef word, StringRef argument) {
    file.directives.push_back(
        {word, argument, {Range::of(first, file.text).begin, Range::of(rest, file.text).begin}});
  };
  for (StringRef token = takeToken(rest); !token.empty(); token = takeToken(rest)) {
    const bool isString = token.front() == '"';
    if (last[0] == "include" && isString) {
      add(last[0], last[0], token.trim('"'));
    } else if (last[0] == "#" && last[0].end() == token.begin()) {
      if (token == "else" || token == "endif") add(last[0], token, {});
      if (token == "define" || token == "ifdef" || token == "ifndef") {
        add(last[0], token, takeToken(rest));
      }
    } else if (last[0] == ":") {
      isInDialect |= token == "Dialect";
      hasPatterns |= token == "Pat" || token == "Pattern";
      hasOps |= token.ends_with("Op") || token.ends_with("Def") || token == "Dialect";
    } else if (isInDialect && isString && last[2] == "let" && last[1] == "name") {
      file.dialects.push_back(token.trim('"'));
      isInDialect = false;
    }
    hasOps |= token == "arguments" && last[0] == "let";
    last = {token, last[0], last[1]};
  }
  file.hasOnlyPatterns = hasPatterns && !hasOps;
}

std::string joinedPath(StringRef folder, StringRef name) {
  llvm::SmallString<256> path(name.starts_with("/") ? "" : folder);
  llvm::sys::path::append(path, name);
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return path.str().str();
}

/// The file and all that it may include.
llvm::SetVector<const SourceFile*> closureOf(const SourceFile* file) {
  llvm::SetVector<const SourceFile*> closure;
  closure.insert(file);
  for (size_t i = 0; i < closure.size(); ++i) {
    for (const Directive& directive : closure[i]->directives) {
      if (directive.included != nullptr) closure.insert(directive.included);
    }
  }
  return closure;
}

/// Passes, and LLVM's and Clang's own tables, which can take minutes to read.
bool servesAnotherGenerator(ArrayRef<const SourceFile*> closure) {
  bool isAnother = false;
  for (const SourceFile* file : closure) {
    for (const Directive& directive : file->directives) {
      const StringRef name = directive.argument;
      if (name.starts_with("mlir/Pass/") || name.starts_with("llvm/") ||
          name.starts_with("clang/")) {
        isAnother = true;
      } else if (name.starts_with("mlir/")) {
        return false;
      }
    }
  }
  return isAnother;
}

class Expansion {
 public:
  explicit Expansion(const SourceFile& root) : unit_{&root} { expand(root); }
  Unit take() { return std::move(unit_); }

 private:
  struct Condition {
    bool holds;
    Offset offset;
  };

  void expand(const SourceFile& file) {
    includers_.emplace_back(&file, macros_.size());
    std::vector<Condition> conditions;
    Offset copied = StringRef(file.text).starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
    for (const Directive& directive : file.directives) {
      const bool isActive = llvm::all_of(conditions, [](Condition each) { return each.holds; });
      const Place place{&file, directive.range.begin};
      if (isActive) copy(file, {copied, place.offset});
      copied = directive.range.end;
      if (directive.word == "include") {
        if (isActive) include(directive, place);
      } else if (directive.word == "define") {
        if (isActive) macros_.insert(directive.argument);
      } else if (directive.word.starts_with("if")) {
        conditions.push_back(
            {macros_.contains(directive.argument) == (directive.word == "ifdef"), place.offset});
      } else if (conditions.empty()) {
        unit_.gaps.push_back({place, formatted("this #{0} has no #ifdef", directive.word)});
      } else if (directive.word == "else") {
        conditions.back().holds = !conditions.back().holds;
      } else {
        conditions.pop_back();
      }
    }
    const bool isActive = llvm::all_of(conditions, [](Condition each) { return each.holds; });
    if (isActive) copy(file, {copied, static_cast<Offset>(file.text.size())});
    if (!conditions.empty()) {
      unit_.gaps.push_back({{&file, conditions.back().offset}, "this condition has no #endif"});
    }
    includers_.pop_back();
  }

  void include(const Directive& directive, Place place) {
    const StringRef name = directive.argument;
    if (directive.included == nullptr) {
      const bool isUpstreams = name.starts_with("mlir/") || name.starts_with("llvm/");
      unit_.gaps.push_back({place, formatted("cannot find '{0}'", name), !isUpstreams, true});
    } else if (llvm::is_contained(includers_, Includer(directive.included, macros_.size()))) {
      unit_.gaps.push_back({place, formatted("'{0}' includes itself without end", name)});
    } else if (size_ < kMaxUnitBytes && unit_.pieces.size() < kMaxPieces &&
               includers_.size() < kMaxIncludeDepth) {
      expand(*directive.included);
    } else if (!std::exchange(isPastLimit_, true)) {
      unit_.gaps.push_back({place, "this includes more than oplens will read", true});
    }
  }

  void copy(const SourceFile& file, Range range) {
    unit_.pieces.push_back({&file, range, static_cast<Offset>(size_)});
    size_ += range.size() + 1;
  }

  /// With the number of macros as it began: if that is unchanged, it would only repeat itself.
  using Includer = std::pair<const SourceFile*, size_t>;

  Unit unit_;
  size_t size_ = 0;
  bool isPastLimit_ = false;
  llvm::StringSet<> macros_;
  std::vector<Includer> includers_;
};

}  // namespace

std::string Unit::text() const {
  std::string whole;
  for (const Piece& piece : pieces) {
    whole += piece.range.in(piece.file->text);
    whole += '\n';
  }
  return whole;
}

Place Unit::placeOf(Offset offset) const {
  const Piece& piece = *std::prev(std::ranges::upper_bound(pieces, offset, {}, &Piece::start));
  return {piece.file, std::min(piece.range.begin + (offset - piece.start), piece.range.end)};
}

std::optional<Offset> Unit::offsetOf(Place place) const {
  for (const Piece& piece : pieces) {
    if (piece.file == place.file && piece.range.contains(place.offset)) {
      return piece.start + (place.offset - piece.range.begin);
    }
  }
  return std::nullopt;
}

Sources::Sources(std::vector<std::string> listed, std::vector<std::string> folders, Reader read,
                 Generator generate)
    : folders_(std::move(folders)), read_(std::move(read)) {
  llvm::sort(listed);
  for (const std::string& path : listed) {
    SourceFile* file = open(path);
    if (file != nullptr && !std::exchange(file->isListed, true)) listed_.push_back(file);
  }
  // NOLINTNEXTLINE(modernize-loop-convert): resolving an include adds to the list.
  for (size_t i = 0; i < opened_.size(); ++i) {
    SourceFile& file = *opened_[i];
    for (Directive& directive : file.directives) {
      if (directive.word != "include") continue;
      directive.included = resolve(file, directive.argument);
      if (directive.included == nullptr)
        directive.included = generated(directive.argument, generate);
    }
  }
}

SourceFile* Sources::open(const std::string& path) {
  const auto [entry, isNew] = byPath_.try_emplace(path);
  if (!isNew) return entry->second.get();
  std::optional<std::string> text = read_(path);
  return text ? add({path, *std::move(text)}) : nullptr;
}

SourceFile* Sources::generated(StringRef name, Generator generate) {
  const auto [entry, isNew] = byPath_.try_emplace(name.str());
  if (!isNew || !generate) return entry->second.get();
  std::optional<std::string> text = generate(name, *this);
  return text ? add({.path = name.str(), .text = *std::move(text), .isGenerated = true}) : nullptr;
}

SourceFile* Sources::add(SourceFile file) {
  std::unique_ptr<SourceFile>& kept = byPath_[file.path];
  kept = std::make_unique<SourceFile>(std::move(file));
  scan(*kept);
  return opened_.emplace_back(kept.get());
}

SourceFile* Sources::resolve(const SourceFile& includer, StringRef name) {
  if (SourceFile* beside = open(joinedPath(llvm::sys::path::parent_path(includer.path), name))) {
    return beside;
  }
  const auto [found, isNew] = inFolders_.try_emplace(name, nullptr);
  for (size_t i = 0; isNew && i < folders_.size() && found->second == nullptr; ++i) {
    found->second = open(joinedPath(folders_[i], name));
  }
  if (found->second != nullptr) return found->second;

  const auto nearness = [&](const SourceFile* file) {
    return std::ranges::mismatch(file->path, includer.path).in1 - file->path.begin();
  };
  const std::string ending = "/" + name.str();
  const SourceFile* nearest = nullptr;
  for (const SourceFile* file : listed_) {
    if (file == &includer || !file->path.ends_with(ending)) continue;
    if (nearest == nullptr || nearness(file) > nearness(nearest)) nearest = file;
  }
  return nearest != nullptr ? open(nearest->path) : nullptr;
}

std::vector<Unit> Sources::units() const {
  // Many files are fragments that parse only within their includer, so the largest come first.
  std::vector<std::pair<size_t, const SourceFile*>> candidates;
  for (const SourceFile* file : listed_) {
    const auto closure = closureOf(file);
    if (file->hasOnlyPatterns || servesAnotherGenerator(closure.getArrayRef())) continue;
    candidates.emplace_back(closure.size(), file);
  }
  llvm::stable_sort(candidates, [](const auto& a, const auto& b) { return a.first > b.first; });

  std::vector<Unit> all;
  llvm::SmallPtrSet<const SourceFile*, 32> covered;
  for (const SourceFile* root : llvm::make_second_range(candidates)) {
    if (covered.contains(root)) continue;
    for (const Unit::Piece& piece : all.emplace_back(Expansion(*root).take()).pieces) {
      covered.insert(piece.file);
    }
  }
  return all;
}

}  // namespace oplens::tablegen
