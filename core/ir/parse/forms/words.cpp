// The parts of built-in ops that are one of some words.
#include "core/ir/atomic_kinds.h"
#include "core/ir/parse/forms/forms.h"
#include "core/types/feature.h"

namespace oplens::ir::forms {
namespace {

constexpr std::pair<StringRef, SpellingKind> kSpellingNames[] = {
#define OPLENS_SPELLING(id, words) {#id, SpellingKind::id},
#include "core/ir/spellings.def"
};

/// Sets the directive's attribute to the position of the word among `words`.
void addChoice(const Directive& directive, ArrayRef<StringRef> words, ScalarType type) {
  OpParser& parser = directive.parser;
  const Offset begin = parser.in.here();
  const Attr position = parser.storage.integer(parser.terms.choice(words), type);
  directive.draft.add(directive.name(0), position, parser.in.since(begin));
}

/// A misspelled or a newer one too: any word that the rest of the op follows.
bool atRoundingMode(const Cursor& in) {
  if (!in.at(Tok::BareId) || in.atWord("fastmath")) return false;
  Lookahead ahead = in.ahead();
  const Tok next = ahead.next();
  return llvm::is_contained(roundingModeNames(), in.spelling()) || next == Tok::Colon ||
         next == Tok::LBrace || ahead.spelling() == "fastmath";
}

}  // namespace

std::optional<Spelling> spellingOf(const FormatElement& only) {
  if (only.children.size() != 2) return std::nullopt;
  const auto* kind = llvm::find_if(
      kSpellingNames, [&](const auto& each) { return each.first == only.children[0].text; });
  const std::optional<ReleaseSet> releases = parseReleases(only.children[1].text);
  if (kind == std::end(kSpellingNames) || !releases) return std::nullopt;
  return Spelling{kind->second, *releases};
}

void only(const Directive& directive) {
  Cursor& in = directive.parser.in;
  const Spelling spelling = *spellingOf(directive.element);
  in.note(spelling.kind, in.since(directive.begin), spelling.releases);
}

void either(const Directive& directive) {
  addChoice(directive, {directive.name(1), directive.name(2)}, ScalarType::i1());
}

void predicate(const Directive& directive) {
  addChoice(directive, predicateNames(directive.draft.op->scalarOp), ScalarType::integer(64));
}

void rounding(const Directive& directive) {
  if (!atRoundingMode(directive.parser.in)) return;
  addChoice(directive, roundingModeNames(), ScalarType::integer(32));
}

int64_t readAtomicKind(OpParser& parser) {
  Cursor& in = parser.in;
  const ArrayRef<StringRef> names = atomicKindNames();
  const Range range = in.token().range;
  const StringRef word = in.spelling().trim('"');
  if (word == "maxf" || word == "minf") {
    in.note(SpellingKind::Flag, in.bump(), releasesWithout(Feature::MaximumAndMinimum));
    return llvm::find(names, word == "maxf" ? "maximumf" : "minimumf") - names.begin();
  }
  const int64_t kind = parser.terms.choice(names);
  if (word == "xori" || word.ends_with("umf")) {
    in.note(SpellingKind::Flag, range,
            releasesWith(word == "xori" ? Feature::AtomicXor : Feature::MaximumAndMinimum));
  }
  return kind;
}

void atomicKind(const Directive& directive) {
  OpParser& parser = directive.parser;
  const Offset begin = parser.in.here();
  const Attr kind = parser.storage.integer(readAtomicKind(parser));
  directive.draft.add(directive.name(0), kind, parser.in.since(begin));
}

}  // namespace oplens::ir::forms
