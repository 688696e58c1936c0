// Reads the records of library/*.ops, whose format docs/formulas.md describes. The data is part of
// the program and a test reads all of it, so a fault in it is a bug and not an input error.

#include "core/op/library.h"

#include <array>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>

#include "core/op/formula.h"
#include "core/op/input_traits.h"

namespace oplens::op {
namespace {

constexpr auto kFamilies = std::to_array<llvm::StringLiteral>({
#include "core/op/library/contraction.ops.inc"
    ,
#include "core/op/library/convolution.ops.inc"
    ,
#include "core/op/library/depthwise.ops.inc"
    ,
#include "core/op/library/elementwise.ops.inc"
    ,
#include "core/op/library/llvm13.ops.inc"
    ,
#include "core/op/library/other.ops.inc"
    ,
#include "core/op/library/pooling.ops.inc"
#include "core/types/feature.h"
});

constexpr ReleaseSet kWithoutIndexDefaults = releasesWithout(Feature::IndexAttributeDefaults);

[[noreturn]] void failOnData(StringRef op, const llvm::Twine& what) {
  llvm::report_fatal_error("the built-in op '" + op + "' is ill-defined: " + what);
}

/// `conv_2d_nhwc` gives `Conv2DNhwcOp`.
std::string classNameOf(StringRef name) {
  std::string text;
  char previous = '_';
  for (const char c : name) {
    const bool startsWord = previous == '_' || (llvm::isDigit(previous) && c == 'd');
    if (c != '_') text += startsWord ? llvm::toUpper(c) : c;
    previous = c;
  }
  return text + "Op";
}

}  // namespace

class LibraryReader {
 public:
  std::vector<BuiltinOp> readAll() && {
    constexpr size_t kRoomForOps = 200;  // Every run reads these, and growing the list is slow.
    ops_.reserve(kRoomForOps);
    for (StringRef text : kFamilies) {
      while (!text.empty()) readEntry(takeEntry(text));
    }
    llvm::sort(ops_, [](const BuiltinOp& a, const BuiltinOp& b) { return a.name < b.name; });
    return std::move(ops_);
  }

 private:
  /// A line, with the indented lines that follow it.
  static StringRef takeEntry(StringRef& text) {
    size_t end = text.find('\n');
    while (text.substr(end).starts_with("\n ")) end = text.find('\n', end + 1);
    const StringRef entry = text.take_front(end);
    text = text.substr(entry.size() + 1);
    return entry.rtrim();
  }

  void readEntry(StringRef entry) {
    if (entry.empty() || entry.front() == '#') return;
    const StringRef key = entry.take_while(llvm::isAlpha);
    const StringRef value = entry.drop_front(key.size()).ltrim(' ');
    if (key == "op") {
      ops_.emplace_back().name = value;
      return;
    }
    BuiltinOp& op = ops_.back();
    if (key == "formula") return addFormula(op, value);
    if (key == "releases") {
      op.releases = releasesIn(op, value);
      // The snapshot has the ops of the release before it.
      if (op.releases.contains(Release::V14)) op.releases |= ReleaseSet::only(Release::Feb2022);
    } else if (key == "summary") {
      op.summary = rejoined(op, value, " ");
    } else if (key == "change") {
      op.changes.push_back(rejoined(op, value, " "));
    } else if (key == "sketch") {
      op.sketch = rejoined(op, value, "\n").ltrim();
    } else if (key == "derived") {
      op.form = BuiltinOp::Form::Derived;
    } else if (key == "attributes") {
      value.split(op.attributes_, ' ');
    } else if (key == "implements") {
      op.interface_ = value;
    } else if (key == "trait") {
      const auto [name, span] = value.split(' ');
      if (name != kNoBroadcastTrait && findInputTrait(name) == nullptr) {
        failOnData(op.name, "unknown trait " + name);
      }
      op.trait_ = name;
      op.traitReleases_ = span.empty() ? op.releases : releasesIn(op, span);
    } else if (key == "rename" || key == "use") {
      op.replacement = replacementIn(rejoined(op, value, " "), key == "rename");
    } else {
      failOnData(op.name, "unknown key " + key);
    }
  }

  static Replacement replacementIn(StringRef advice, bool isRename) {
    const StringRef firstWord = advice.split(' ').first;
    return {firstWord.contains('.') ? firstWord : "", isRename, advice};
  }

  static StringRef rejoined(BuiltinOp& op, StringRef text, StringRef gap) {
    if (!text.contains('\n')) return text;
    return op.rewrapped_.emplace_front(llvm::join(llvm::split(text, "\n  "), gap));
  }

  static ReleaseSet releasesIn(const BuiltinOp& op, StringRef text) {
    const std::optional<ReleaseSet> releases = parseReleases(text);
    if (!releases) failOnData(op.name, "bad releases " + text);
    return *releases;
  }

  static void addFormula(BuiltinOp& op, StringRef value) {
    const auto [span, formula] = value.split('\n');
    const ReleaseSet releases = span.empty() ? op.releases : releasesIn(op, span);
    op.form = BuiltinOp::Form::Formula;
    for (const ReleaseSet part :
         {releases & kWithoutIndexDefaults, releases & ~kWithoutIndexDefaults}) {
      if (part.empty()) continue;
      op.versions_.push_back(std::make_unique<BuiltinOp::Version>());
      op.versions_.back()->releases = part;
      op.versions_.back()->formula = formula;
    }
  }

  std::vector<BuiltinOp> ops_;
};

const StructuredOp& BuiltinOp::parse(Version& version) const {
  std::call_once(version.parsed, [&] {
    Result<StructuredOp> op = parseFormula(version.formula);
    if (!op) failOnData(name, op.error().message);
    op->className = classNameOf(name);
    op->doc = summary.str();
    if (!interface_.empty()) op->implements.push_back(interface_.str());
    if (traitReleases_.contains(version.releases.oldest())) op->implements.push_back(trait_.str());
    if (kWithoutIndexDefaults.contains(version.releases.newest())) {
      for (Attribute& attribute : op->attributes) attribute.defaultIndices.clear();
    }
    version.definition = std::make_unique<const StructuredOp>(*std::move(op));
  });
  return *version.definition;
}

const StructuredOp* BuiltinOp::definitionIn(Release release) const {
  // Of two releases that are as near, the earlier wins.
  const auto wanted = static_cast<int>(release);
  for (int distance = 0; distance <= static_cast<int>(Release::Main); ++distance) {
    for (const int candidate : {wanted - distance, wanted + distance}) {
      if (candidate < 0 || candidate > static_cast<int>(Release::Main)) continue;
      for (const std::unique_ptr<Version>& version : versions_) {
        if (version->releases.contains(static_cast<Release>(candidate))) return &parse(*version);
      }
    }
  }
  return nullptr;
}

std::vector<StringRef> BuiltinOp::attributeNames(Release release) const {
  std::vector<StringRef> names(attributes_.begin(), attributes_.end());
  if (const StructuredOp* op = definitionIn(release)) {
    for (const Attribute& attribute : op->attributes) names.emplace_back(attribute.name);
    if (op->takesOwnMaps()) names.emplace_back("indexing_maps");
  }
  return names;
}

ArrayRef<BuiltinOp> builtinOps() {
  static const std::vector<BuiltinOp> kOps = LibraryReader().readAll();
  return kOps;
}

const BuiltinOp* findBuiltinOp(StringRef name) {
  name.consume_front("linalg.");
  const ArrayRef<BuiltinOp> ops = builtinOps();
  const BuiltinOp* found =
      llvm::partition_point(ops, [&](const BuiltinOp& op) { return op.name < name; });
  return found != ops.end() && found->name == name ? found : nullptr;
}

}  // namespace oplens::op
