#include <utility>

#include "core/ir/parse/forms/forms.h"
#include "core/ir/window_ops.h"
#include "core/ir/winograd_sizes.h"
#include "core/op/library.h"
#include "core/types/feature.h"

namespace oplens::ir::forms {
namespace {

/// `<{...}> {...} ins(...) outs(...)`, each of which may be absent. Gives where `ins` starts.
Offset operandClauses(OpParser& parser, Draft& draft) {
  parser.properties(draft);
  parser.optionalAttributes(draft);
  const Offset begin = parser.in.here();
  if (parser.in.eatWord("ins")) parser.valuesAndTypes(draft.group("inputs"));
  if (parser.in.eatWord("outs")) parser.valuesAndTypes(draft.group("outputs"));
  if (parser.in.at(Tok::LParen) && parser.in.here() == begin) parser.in.expectWord("ins");
  // Left alone, a misspelled clause would be blamed on the next op.
  if (parser.in.at(Tok::BareId) && !parser.in.token().startsLine &&
      draft.group("outputs").values.empty() && parser.in.ahead().next() == Tok::LParen &&
      !parser.in.atWord("loc")) {
    const bool isFirst =
        draft.group("inputs").values.empty() && parser.in.spelling().starts_with("i");
    parser.in.expectWord(isFirst ? "ins" : "outs");
  }
  return begin;
}

void resultTypes(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  if (!in.at(Tok::Colon)) return parser.arrow(draft);
  in.expected("'->'").fix(Safety::Unsafe, "Write '->'", Edit::replace(in.token().range, "->"));
}

void callStyle(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  const Offset begin = in.here();
  Group& inputs = draft.group("inputs");
  Group& outputs = draft.group("outputs");
  in.list(Tok::LParen, Tok::RParen, [&] { parser.value(inputs); });
  parser.optionalAttributes(draft);
  in.expect(Tok::Colon);
  parser.types(inputs);
  parser.arrow(draft);
  in.note(SpellingKind::CallStyle, in.since(begin), callStyleReleases(draft.op->name));
  if (inputs.values.empty() || inputs.values.size() != inputs.types.size()) return;
  outputs.values.push_back(inputs.values.pop_back_val());
  outputs.types.push_back(inputs.types.pop_back_val());
}

void elementwiseKind(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  const Offset begin = in.here();
  if (in.eat(Tok::Less)) {
    const Range word = in.token().range;
    if (!in.eat(Tok::BareId)) in.expected("a kind such as 'add'");
    in.expect(Tok::Greater);
    draft.add("kind",
              parser.storage.dialectAttribute("linalg.elementwise_kind", word.in(in.text())),
              in.since(begin));
    return in.note(SpellingKind::BareKind, in.since(begin),
                   releasesWith(Feature::BareElementwiseKind));
  }
  const Range keyword = in.token().range;
  in.expectWord("kind");
  in.expect(Tok::Equal);
  if (in.isHalted()) return;
  parser.attribute(draft, "kind");
  draft.attributes.back().nameRange = keyword;
  in.note(SpellingKind::KindKeyword, in.since(begin),
          releasesWithout(Feature::BareElementwiseKind));
}

ReleaseSet releasesWithOwnMaps(const Op& op) {
  if (op.kind != OpKind::LinalgNamed) return ReleaseSet::all();
  const op::BuiltinOp* builtin = op.definition->builtin;
  ReleaseSet releases;
  if (builtin == nullptr) return releases;
  for (const Release release : builtin->releases.members()) {
    if (llvm::is_contained(builtin->attributeNames(release), "indexing_maps")) {
      releases |= ReleaseSet::only(release);
    }
  }
  return releases;
}

void ownMaps(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  const Range keyword = in.bump();
  in.expect(Tok::Equal);
  if (in.isHalted()) return;
  parser.attribute(draft, "indexing_maps");
  draft.attributes.back().nameRange = keyword;
  const ReleaseSet releases = releasesWithOwnMaps(*draft.op);
  if (releases.empty()) {
    in.report(FaultKind::SyntaxError, keyword,
              formatted("'{0}' has fixed maps, and takes no 'indexing_maps'", draft.op->name));
  } else if (releases != ReleaseSet::all()) {
    in.note(SpellingKind::IndexingMaps, in.since(keyword.begin), releases);
  }
}

/// `dimensions = [0, 1]`.
void namedIntegers(OpParser& parser, Draft& draft, StringRef name) {
  const Range keyword = parser.in.token().range;
  parser.in.expectWord(name);
  parser.in.expect(Tok::Equal);
  if (parser.in.isHalted()) return;
  const Offset begin = parser.in.here();
  const Attr list = parser.terms.numberList();
  draft.add(name, list, parser.in.since(begin));
  draft.attributes.back().nameRange = keyword;
}

/// `ins (%argument = %value : T, ...)`.
void tiledOperands(OpParser& parser, Draft& draft, StringRef word, Group& group) {
  Cursor& in = parser.in;
  if (!in.eatWord(word)) return;
  in.list(Tok::LParen, Tok::RParen, [&] {
    parser.argumentName(draft);
    in.expect(Tok::Equal);
    parser.value(group);
    in.expect(Tok::Colon);
    parser.types(group, Arity::One);
    if (!in.isHalted()) draft.arguments.back().type = group.types.back();
  });
}

}  // namespace

bool hasCallStyle(StringRef name) {
  return name == "linalg.fill" || name == "linalg.copy" || isWindowOpName(name);
}

ReleaseSet callStyleReleases(StringRef name) {
  return releasesWith(name == "linalg.fill" ? Feature::FillIsCall : Feature::CopyIsCall);
}

void named(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  const bool mayBeCall = hasCallStyle(draft.op->name);
  if (mayBeCall && (in.at(Tok::LParen) || isWindowOpName(draft.op->name))) {
    return callStyle(parser, draft);
  }
  if (draft.op->kind == OpKind::LinalgElementwise) elementwiseKind(parser, draft);
  if (in.atWord("indexing_maps")) ownMaps(parser, draft);
  const Offset begin = operandClauses(parser, draft);
  if (in.at(Tok::LBrace)) {
    const Offset dictionary = in.here();
    parser.optionalAttributes(draft);
    in.note(SpellingKind::TrailingDictionary, in.since(dictionary),
            releasesWith(Feature::DictionaryAfterOutputs));
  }
  resultTypes(parser, draft);
  if (!mayBeCall) return;
  in.note(SpellingKind::InsOuts, in.since(begin),
          draft.op->name == "linalg.copy" ? releasesWith(Feature::CopyIsNamedOp)
                                          : releasesWithout(Feature::FillIsCall));
}

void generic(OpParser& parser, Draft& draft) {
  parser.dictionaryOrAlias(draft, Placement::Dictionary);
  operandClauses(parser, draft);
  if (parser.in.eatWord("attrs")) {
    parser.in.expect(Tok::Equal);
    parser.optionalAttributes(draft);
  }
  parser.region(draft);
  resultTypes(parser, draft);
}

void mapOrReduce(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  Op* payload = in.at(Tok::LBrace) ? parser.payload(draft) : nullptr;
  operandClauses(parser, draft);
  if (draft.op->kind == OpKind::LinalgReduce) namedIntegers(parser, draft, "dimensions");
  parser.optionalAttributes(draft);
  if (payload != nullptr) return parser.completePayload(draft, *payload);
  if (in.at(Tok::LParen)) {
    in.list(Tok::LParen, Tok::RParen, [&] { parser.typedArgument(draft, true); });
  }
  parser.region(draft);
}

void transposeOrBroadcast(OpParser& parser, Draft& draft) {
  operandClauses(parser, draft);
  namedIntegers(parser, draft,
                draft.op->kind == OpKind::LinalgTranspose ? "permutation" : "dimensions");
  parser.optionalAttributes(draft);
}

void addWinogradSizes(Storage& storage, Draft& draft, int64_t fmr, Range range) {
  if (static_cast<size_t>(fmr) >= std::size(kWinogradSizes)) return;
  draft.add("m", storage.integer(kWinogradSizes[fmr].m), range);
  draft.add("r", storage.integer(kWinogradSizes[fmr].r), range);
}

void winogradSizes(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  const Offset begin = in.here();
  if (in.atWord("m")) {
    for (const StringRef name : {"m", "r"}) {
      in.expectWord(name);
      in.expect(Tok::LParen);
      parser.attribute(draft, name, parser.storage.types.scalar(ScalarType::integer(64)));
      in.expect(Tok::RParen);
    }
    return in.note(SpellingKind::WinogradSizes, in.since(begin),
                   releasesWithout(Feature::WinogradFmr));
  }
  in.expectWord("fmr");
  in.expect(Tok::LParen);
  const int64_t fmr = parser.terms.choice(llvm::to_vector(
      llvm::map_range(kWinogradSizes, [](const NamedWinogradSize& size) { return size.name; })));
  in.expect(Tok::RParen);
  draft.add("fmr", parser.storage.integer(fmr, ScalarType::integer(32)), in.since(begin));
  addWinogradSizes(parser.storage, draft, fmr, in.since(begin));
  in.note(SpellingKind::WinogradFmr, in.since(begin), releasesWith(Feature::WinogradFmr));
}

void tiledLoop(OpParser& parser, Draft& draft) {
  const size_t loops = draft.arguments.size();
  tiledOperands(parser, draft, "ins", draft.group("inputs"));
  tiledOperands(parser, draft, "outs", draft.group("outputs"));
  if (parser.in.eatWord("iterators")) {
    parser.attribute(draft, "iterator_types");
  } else {
    const SmallVector<Attr, 4> parallel(loops, parser.storage.string("parallel"));
    draft.add("iterator_types", parser.storage.array(parallel), draft.op->nameRange);
  }
  if (parser.in.eatWord("distribution")) parser.attribute(draft, "distribution_types");
}

}  // namespace oplens::ir::forms
