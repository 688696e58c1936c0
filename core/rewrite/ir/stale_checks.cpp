#include "core/rewrite/ir/stale_checks.h"

#include <optional>
#include <string>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "core/ir/dialect/dialect_set.h"
#include "core/ir/lexer.h"
#include "core/ir/lit/test.h"
#include "core/types/feature.h"

namespace oplens::rewrite {
namespace {

struct OldSpelling {
  llvm::StringLiteral text;
  ReleaseSet printedBy;
  StringRef after{};   ///< Text that must come earlier in the line.
  StringRef unless{};  ///< Text that shows the line to be up to date.
};

constexpr OldSpelling kOldSpellings[] = {
    {"linalg.fill(", releasesWith(Feature::FillIsCall)},
    {"linalg.copy(", releasesWith(Feature::CopyIsCall)},
    {"\"window\"", releasesWith(Feature::WindowIterators)},
    {"operand_segment_sizes", releasesWithout(Feature::CamelCaseSegmentSizes)},
    {"= type ", releasesWith(Feature::TypeAliasKeyword), "!"},
    {"atomic_rmw maxf", releasesWithout(Feature::MaximumAndMinimum)},
    {"atomic_rmw minf", releasesWithout(Feature::MaximumAndMinimum)},
    {"\"maxf\"", releasesWithout(Feature::MaximumAndMinimum), "reduce ("},
    {"\"minf\"", releasesWithout(Feature::MaximumAndMinimum), "reduce ("},
    {"]] :", releasesWithout(Feature::ExpandHasOutputShape), "expand_shape", "output_shape"},
    {"}) :", releasesWithout(Feature::ReduceIsTerminator), "scf.reduce("},
    {"]) :", releasesWithout(Feature::ReduceIsTerminator), "scf.reduce("},
    {") r(", releasesWithout(Feature::WinogradFmr), "linalg.winograd_"},
    {"kind=#linalg.elementwise_kind", releasesWithout(Feature::BareElementwiseKind)},
    {"{alignment =", releasesWithout(Feature::StrictProperties), "memref.", "<{"},
    {"{nontemporal =", releasesWithout(Feature::StrictProperties), "memref.", "<{"},
    {"{memory_space =", releasesWithout(Feature::StrictProperties), "alloc_tensor", "<{"},
};

bool isInWord(char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; }

bool isGone(ReleaseSet releases, Release release) {
  return !releases.empty() && !releases.contains(release) && releases.oldest() < release;
}

/// FileCheck matches parts of words, so `linalg.conv` may be meant to match any convolution.
bool beginsCurrentName(StringRef word, Release release) {
  return llvm::any_of(ir::DialectSet::builtin()->ops(), [&](const ir::OpDefinition* op) {
    return op->releases.contains(release) && op->name.starts_with(word);
  });
}

bool namesOldOp(StringRef before, StringRef word, StringRef after, Release release) {
  const ir::DialectSet& dialects = *ir::DialectSet::builtin();
  const ir::OpDefinition* op = dialects.findOp(word);
  if (!word.contains('.')) {
    // `addf` alone still matches `arith.addf`, but `= addf` does not.
    op = before.rtrim().ends_with("=") ? dialects.findOp("std." + word.str()) : nullptr;
    const ir::OpDefinition* next = op != nullptr ? dialects.findInRelease(*op, release) : nullptr;
    if (next != nullptr && next->name.starts_with("func.") && word != "constant") return false;
  }
  if (op == nullptr || !isGone(op->releases, release)) return false;
  const bool mayGoOn = after.trim().empty() || after.starts_with("{{");
  return !mayGoOn || !beginsCurrentName(word, release);
}

/// A part of the line.
std::optional<StringRef> findOldSpelling(StringRef line, Release release,
                                         const llvm::StringSet<>& replacedOps) {
  for (const OldSpelling& old : kOldSpellings) {
    if (old.printedBy.contains(release) || (!old.unless.empty() && line.contains(old.unless)))
      continue;
    const size_t at = line.find(old.text, line.find(old.after));
    if (at == StringRef::npos) continue;
    return line.slice(line.find(old.after.empty() ? old.text : old.after), at + old.text.size());
  }
  // `memref.reinterpret_cast` still writes `offset: [0]`.
  const StringRef layout = line.split(", offset:").second.ltrim();
  if (has(release, Feature::StridedLayouts) &&
      layout.split(',').second.ltrim().starts_with("strides:")) {
    return line.substr(line.find(", offset:") + 2, StringRef("offset:").size());
  }
  for (StringRef rest = line; !(rest = rest.drop_until(isInWord)).empty();) {
    const StringRef word = rest.take_while(isInWord);
    const StringRef before = line.drop_back(rest.size());
    rest = rest.drop_front(word.size());
    const bool isReplaced = replacedOps.contains(word) && !rest.starts_with("{{");
    if (isReplaced || namesOldOp(before, word, rest, release)) return word;
  }
  return std::nullopt;
}

struct Scan {
  std::vector<Range> comments;
  llvm::StringSet<> linalgOps;

  explicit Scan(StringRef text) {
    ir::Lexer lexer(text);
    for (ir::Token token = lexer.next(); token.kind != ir::Tok::End; token = lexer.next()) {
      const StringRef word = token.range.in(text).trim('"');
      if (token.kind == ir::Tok::Comment) comments.push_back(token.range);
      if (word.starts_with("linalg.") && op::findBuiltinOp(word) != nullptr) linalgOps.insert(word);
    }
  }
};

}  // namespace

std::vector<Note> findStaleChecks(StringRef original, StringRef text, Release release) {
  const auto [comments, linalgOps] = Scan(text);
  // An op that changed its meaning is replaced although the release still has its name.
  llvm::StringSet<> replacedOps = Scan(original).linalgOps;
  for (const StringRef name : linalgOps.keys()) replacedOps.erase(name);

  const ir::lit::Test test(text, ir::lit::WithoutRunLine::AssumeFileCheck);
  std::vector<Note> stale;
  for (const ir::lit::Directive& directive : test.directives()) {
    if (const std::optional<StringRef> old =
            findOldSpelling(directive.pattern.in(text), release, replacedOps)) {
      stale.push_back(
          {Range::of(*old, text),
           formatted("this FileCheck line expects '{0}', which {1} does not print{2}", *old,
                     describe(release), replacedOps.contains(*old) ? " for this file" : "")});
    }
  }
  return stale;
}

}  // namespace oplens::rewrite
