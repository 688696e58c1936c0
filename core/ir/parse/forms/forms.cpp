#include "core/ir/parse/forms/forms.h"

namespace oplens::ir::forms {
namespace {

using enum Release;

/// `T`, or `C, T` when the condition is not one i1.
void selectTypes(OpParser& parser, Draft& draft) {
  parser.types(draft.groups[1], Arity::One);
  if (!parser.in.eat(Tok::Comma)) return;
  draft.groups[0].types.swap(draft.groups[1].types);
  parser.types(draft.groups[1], Arity::One);
}

/// `source to result`, or the memref's type alone.
void bufferCastTypes(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  const WrittenType first = parser.terms.writtenType();
  if (in.eatWord("to")) {
    draft.groups[0].types.push_back(first);
    parser.types(draft.results(), Arity::One);
    in.note(SpellingKind::TwoTypes, in.since(first.range.begin), ReleaseSet::since(V20));
    return;
  }
  const bool readsBuffer = draft.op->kind == OpKind::BufferizationToTensor;
  (readsBuffer ? draft.groups[0] : draft.results()).types.push_back(first);
  in.note(SpellingKind::OneType, first.range, ReleaseSet::until(V19));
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
  draft.results().types = draft.groups[0].types;
  if (draft.resultNames.empty()) return;
  const Range name = draft.resultNames.front().name;
  const StringRef before = parser.in.text().take_front(draft.op->nameRange.begin).rtrim();
  parser.in.note(SpellingKind::NamedResult, {name.begin, static_cast<Offset>(before.size())},
                 ReleaseSet::since(V21));
}

/// One i1 for each retained buffer; LLVM 17 had one for each buffer to free instead.
void deallocResults(OpParser& parser, Draft& draft) {
  size_t named = 0;
  for (const ResultName& result : draft.resultNames) named += result.count;
  size_t count = draft.groups[2].values.size();
  if (named != 0 && named != count && named == draft.groups[0].values.size()) {
    count = named;
    parser.in.note(SpellingKind::Form, parser.in.since(draft.op->nameRange.end),
                   ReleaseSet::between(V17, V18));
  }
  draft.results().types.assign(count, {parser.storage.types.scalar(ScalarType::i1())});
}

void printOptions(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  while (true) {
    if (in.eatWord("str")) {
      parser.attribute(draft, "stringLiteral");
    } else if (in.eatWord("punctuation")) {
      in.list(Tok::Less, Tok::Greater, [&] {
        const Range word = in.token().range;
        if (!in.eat(Tok::BareId)) in.expected("a word such as 'newline'");
        draft.add("punctuation",
                  parser.storage.dialectAttribute("vector.punctuation", word.in(in.text())), word);
      });
    } else {
      return;
    }
  }
}

}  // namespace

void parseIrregular(OpParser& parser, Draft& draft) {
  using enum OpKind;
  switch (draft.op->kind) {
    case Scalar:
      return selectTypes(parser, draft);
    case Func:
      return function(parser, draft);
    case FuncCallIndirect:
      return calleeType(parser, draft);
    case CfSwitch:
      return switchCases(parser, draft);
    case LinalgGeneric:
      return generic(parser, draft);
    case LinalgMap:
    case LinalgReduce:
      return mapOrReduce(parser, draft);
    case LinalgTranspose:
    case LinalgBroadcast:
      return transposeOrBroadcast(parser, draft);
    case LinalgWinogradFilterTransform:
    case LinalgWinogradInputTransform:
    case LinalgWinogradOutputTransform:
      return winogradSizes(parser, draft);
    case LinalgTiledLoop:
      return tiledLoop(parser, draft);
    case ScfFor:
      return forHeader(parser, draft);
    case ScfForall:
      return forallHeader(parser, draft);
    case ScfWhile:
      return whileHeader(parser, draft);
    case ScfIndexSwitch:
      return indexSwitchCases(parser, draft);
    case ScfReduce:
      return reduce(parser, draft);
    case AffineFor:
      return affineForHeader(parser, draft);
    case AffineDelinearizeIndex:
      return delinearizeBasis(parser, draft);
    case AffineParallel:
      return affineParallelBounds(parser, draft);
    case MemRefGlobal:
      return globalTypeAndValue(parser, draft);
    case MemRefAssumeAlignment:
      return alignedResult(parser, draft);
    case BufferizationDealloc:
      return deallocResults(parser, draft);
    case BufferizationToBuffer:
    case BufferizationToTensor:
      return bufferCastTypes(parser, draft);
    case VectorPrint:
      return printOptions(parser, draft);
    default:
      return named(parser, draft);
  }
}

}  // namespace oplens::ir::forms
