#include <algorithm>

#include "core/ir/parse/forms/forms.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir::forms {
namespace {

/// Gives the last arguments the types of the values that they start from.
void typeArguments(Draft& draft, size_t first, ArrayRef<WrittenType> types) {
  for (auto [argument, type] : llvm::zip(llvm::drop_begin(draft.arguments, first), types)) {
    argument.type = type;
  }
}

}  // namespace

void counters(OpParser& parser, Draft& draft) {
  parser.in.list(Tok::LParen, Tok::RParen, [&] {
    parser.argumentName(draft, parser.indexType());
    parser.terms.optionalLocation();
  });
}

void carriedValues(OpParser& parser, Draft& draft, StringRef word, Group& values) {
  if (!parser.in.eatWord(word)) return;
  const size_t first = draft.arguments.size();
  parser.assignments(draft, values);
  parser.in.expect(Tok::Arrow);
  parser.terms.resultTypes(draft.results().types);
  typeArguments(draft, first, draft.results().types);
}

void forHeader(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  parser.argumentName(draft, parser.indexType());
  parser.terms.optionalLocation();
  in.expect(Tok::Equal);
  Group& lower = draft.group("lower");
  parser.value(lower);
  in.expectWord("to");
  parser.value(draft.group("upper"));
  in.expectWord("step");
  parser.value(draft.group("step"));
  carriedValues(parser, draft, "iter_args", draft.group("inits"));
  if (!in.at(Tok::Colon)) return lower.types.push_back({parser.indexType()});
  const Offset begin = in.bump().begin;
  parser.types(lower, Arity::One);
  draft.arguments.front().type = lower.types.front();
  in.note(SpellingKind::Clause, in.since(begin), releasesWith(Feature::ForTakesIntegers));
}

void forallHeader(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  counters(parser, draft);
  const size_t rank = draft.arguments.size();
  const auto bounds = [&](StringRef name, StringRef group) {
    const size_t length = parser.mixedList(draft, name, draft.group(group), Tok::LParen);
    if (length == rank) return;
    in.report(
        FaultKind::OperandCount, draft.attributes.back().valueRange,
        formatted("the loop has {0}, but this list has {1}", counted(rank, "counter"), length));
  };
  const auto all = [&](StringRef name, int64_t value) {
    draft.add(name, parser.storage.denseArray(SmallVector<int64_t, 4>(rank, value)),
              draft.op->nameRange);
  };
  if (in.eat(Tok::Equal)) {
    bounds("staticLowerBound", "lower");
    in.expectWord("to");
    bounds("staticUpperBound", "upper");
    in.expectWord("step");
    bounds("staticStep", "steps");
  } else {
    in.expectWord("in");
    all("staticLowerBound", 0);
    bounds("staticUpperBound", "upper");
    all("staticStep", 1);
  }
  const Offset begin = in.here();
  if (in.atWord("shared_outs")) {
    carriedValues(parser, draft, "shared_outs", draft.group("outputs"));
    return in.note(SpellingKind::Clause, in.since(begin),
                   releasesWith(Feature::ForallHasSharedOutputs));
  }
  if (!in.at(Tok::Arrow)) return;
  // The first `scf.foreach_thread` wrote into outer tensors, and had no outputs for its results.
  parser.arrow(draft);
  draft.group("outputs").hasWrittenTypes = true;
  in.note(SpellingKind::Clause, in.since(begin), releasesWith(Feature::ForallWritesOuterTensors));
}

void whileHeader(OpParser& parser, Draft& draft) {
  Group& inits = draft.group("inits");
  if (parser.in.at(Tok::LParen)) parser.assignments(draft, inits);
  parser.in.expect(Tok::Colon);
  parser.terms.functionType(inits.types, draft.results().types);
  typeArguments(draft, 0, inits.types);
}

void indexSwitchCases(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  SmallVector<int64_t, 8> cases;
  while (in.eatWord("case")) {
    cases.push_back(parser.terms.integer());
    parser.region(draft);
  }
  draft.add("cases", parser.storage.denseArray(cases), draft.op->nameRange);
  in.expectWord("default");
  parser.region(draft);
  // The default is written last, but is the op's first region.
  if (!in.isHalted() && !draft.regions.empty()) {
    std::rotate(draft.regions.begin(), draft.regions.end() - 1, draft.regions.end());
  }
}

void reduce(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  Group& values = draft.group("values");
  const Offset begin = in.here();
  bool isOld = false;
  if (in.eat(Tok::LParen)) {
    parser.values(values);
    isOld = in.eat(Tok::RParen);
    in.expect(Tok::Colon);
    parser.types(values);
    if (!isOld) in.expect(Tok::RParen);
  }
  in.note(isOld ? SpellingKind::ReduceTypeOutside : SpellingKind::ReduceTypeInside, in.since(begin),
          isOld ? releasesWithout(Feature::ReduceIsTerminator)
                : releasesWith(Feature::ReduceIsTerminator));
  if (values.values.empty()) return;
  do {
    parser.region(draft);
  } while (in.eat(Tok::Comma));
}

}  // namespace oplens::ir::forms
