// The parts of built-in ops that write their types in a way of their own.
#include "core/ir/parse/forms/forms.h"
#include "core/types/feature.h"

namespace oplens::ir::forms {

void arrow(const Directive& directive) { directive.parser.arrow(directive.draft); }

/// `T`, or `C, T` when the condition is not one i1.
void selectTypes(OpParser& parser, Draft& draft) {
  Group& condition = draft.group("condition");
  Group& value = draft.group("a");
  parser.types(value, Arity::One);
  if (!parser.in.eat(Tok::Comma)) {
    return condition.types.push_back({parser.storage.types.scalar(ScalarType::i1())});
  }
  condition.types.swap(value.types);
  parser.types(value, Arity::One);
}

/// `source to result`, or the memref's type alone.
void bufferCastTypes(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  const WrittenType first = parser.terms.writtenType();
  if (in.eatWord("to")) {
    draft.operandGroups().front().types.push_back(first);
    parser.types(draft.results(), Arity::One);
    in.note(SpellingKind::TwoTypes, in.since(first.range.begin),
            releasesWith(Feature::BufferCastsHaveTwoTypes));
    return;
  }
  const bool readsBuffer = draft.op->kind == OpKind::BufferizationToTensor;
  (readsBuffer ? draft.operandGroups().front() : draft.results()).types.push_back(first);
  in.note(SpellingKind::OneType, first.range, releasesWithout(Feature::BufferCastsHaveTwoTypes));
  if (!first.type || first.type.isMemRef() || first.type.is(TypeKind::Dialect)) return;
  in.report(FaultKind::WrongType, first.range,
            formatted("the only type of '{0}' must be the memref's, not {1}", draft.op->name,
                      first.type));
}

/// `memref<4xf32> = dense<0.0>`, where the value takes its type from the memref.
void globalTypeAndValue(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  const WrittenType memref = parser.terms.writtenType();
  draft.add("type", parser.storage.typeAttribute(memref.type), memref.range);
  if (memref.type && !(memref.type.isMemRef() && memref.type.hasStaticShape())) {
    in.fail(memref.range, formatted("a global is a memref of static shape, not {0}", memref.type));
  }
  if (!in.eat(Tok::Equal)) return;
  if (in.atWord("uninitialized"))
    return draft.add("initial_value", parser.storage.unit(), in.bump());
  if (!memref.type) {
    in.fail(memref.range, "this value cannot be read without its type");
    return;
  }
  parser.attribute(draft, "initial_value",
                   parser.storage.types.tensor(memref.type.shape(), memref.type.element()));
}

void alignedResult(OpParser& parser, Draft& draft) {
  draft.results().types = draft.group("memref").types;
  if (draft.resultNames.empty()) return;
  const Range name = draft.resultNames.front().name;
  const StringRef before = parser.in.text().take_front(draft.op->nameRange.begin).rtrim();
  parser.in.note(SpellingKind::NamedResult, {name.begin, static_cast<Offset>(before.size())},
                 releasesWith(Feature::AssumeAlignmentHasResult));
}

/// One i1 for each retained buffer; LLVM 17 had one for each buffer to free instead.
void deallocResults(OpParser& parser, Draft& draft) {
  const size_t named = draft.namedResultCount();
  size_t count = draft.group("retained").values.size();
  if (named != 0 && named != count && named == draft.group("memrefs").values.size()) {
    count = named;
    parser.in.note(SpellingKind::Form, parser.in.since(draft.op->nameRange.end),
                   releasesWith(Feature::DeallocHasResultPerBuffer));
  }
  draft.results().types.assign(count, {parser.storage.types.scalar(ScalarType::i1())});
}

}  // namespace oplens::ir::forms
