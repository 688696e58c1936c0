// The parts of the vector ops that a format cannot describe. Most give the types that the text
// leaves out. One that does not follow from the others is null.
#include "core/ir/shapes/vector.h"

#include "core/ir/parse/forms/forms.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir::forms {
namespace {

Type firstTypeOf(const Group& group) {
  return group.types.empty() ? Type() : group.types.front().type;
}

Attr valueOfAttribute(Draft& draft, StringRef name) {
  const NamedAttr* written = draft.findAttribute(name);
  return written != nullptr ? written->value : Attr();
}

/// At `name =`, or at a comma before that, where the name is one of the op's attributes.
bool atClause(const Cursor& in, const OpDefinition& op) {
  if (!in.at(Tok::BareId) && !in.at(Tok::Comma)) return false;
  Lookahead ahead = in.ahead();
  if (in.at(Tok::Comma)) ahead.next();
  const StringRef name = in.at(Tok::Comma) ? ahead.spelling() : in.spelling();
  return op.findAttribute(name) != nullptr && ahead.next() == Tok::Equal;
}

}  // namespace

/// `offsets = [0], sizes = [4]`: how `main` writes what the releases have in the dictionary.
void clauses(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  const OpDefinition& op = *draft.op->definition;
  const Offset begin = in.here();
  while (atClause(in, op)) {
    in.eat(Tok::Comma);
    const AttributeDefinition& declared = *op.findAttribute(in.spelling());
    in.bump();
    in.bump();
    const Offset value = in.here();
    const Attr read = parser.terms.attribute(declared.constraint, /*isQualified=*/false);
    draft.add(declared.name, read, in.since(value));
  }
  if (in.here() == begin) return;
  in.note(SpellingKind::Clause, in.since(begin), releasesWith(Feature::StrictProperties));
}

void updateCombiningKind(OpParser& parser, Draft& draft) {
  NamedAttr* kind = draft.findAttribute("kind");
  if (kind == nullptr) return;
  if (const std::optional<StringRef> quoted = kind->value.asString();
      quoted && draft.op->kind == OpKind::VectorReduction) {
    kind->value = parser.storage.dialectAttribute("vector.kind", *quoted);
    return parser.in.note(SpellingKind::OldCombiningKind, kind->valueRange,
                          releasesWith(Feature::QuotedCombiningKinds));
  }
  const StringRef word = kind->value.dialectBody().trim();
  if (!llvm::is_contained({"minf", "maxf", "min", "max"}, word)) return;
  parser.in.note(
      SpellingKind::OldCombiningKind, kind->valueRange,
      releasesWithout(word.ends_with("f") ? Feature::MaximumAndMinimum : Feature::MinAndMaxOps));
}

/// `<add>`, `#vector.kind<add>` or `"add"`.
void combiningKind(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  const Offset begin = in.here();
  const Constraint& declared = draft.op->definition->findAttribute("kind")->constraint;
  if (!in.at(Tok::Less) && !in.at(Tok::HashId) && !in.at(Tok::String)) {
    in.expected("a kind such as '<add>'");
    return;
  }
  const Attr kind = in.at(Tok::String) ? parser.terms.attribute()
                                       : parser.terms.attribute(declared, /*isQualified=*/false);
  draft.add("kind", kind, in.since(begin));
  updateCombiningKind(parser, draft);
}

/// `{maps and iterators} %a, %b, %acc {...} : A, B into C`.
void contraction(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  Group& masks = draft.group("masks");
  parser.dictionaryOrAlias(draft, Placement::Dictionary);
  parser.value(draft.group("lhs"));
  for (const StringRef name : {"rhs", "acc"}) {
    in.expect(Tok::Comma);
    parser.value(draft.group(name));
  }
  const Offset beforeMasks = in.here();
  while (in.eat(Tok::Comma)) parser.value(masks);
  if (!masks.values.empty()) {
    in.note(SpellingKind::Clause, in.since(beforeMasks),
            releasesWith(Feature::ContractionTakesMasks));
    masks.types.resize(masks.values.size());
  }
  parser.optionalAttributes(draft);
  updateCombiningKind(parser, draft);
  in.expect(Tok::Colon);
  parser.types(draft.group("lhs"), Arity::One);
  in.expect(Tok::Comma);
  parser.types(draft.group("rhs"), Arity::One);
  // Upstream reads a list of types here, and uses the first two.
  while (in.eat(Tok::Comma)) parser.terms.type();
  in.expectWord("into");
  parser.types(draft.results(), Arity::One);
  draft.group("acc").types = draft.results().types;
}

void elementTypes(OpParser& parser, Draft& draft) {
  const Type source = firstTypeOf(draft.group("source"));
  const std::optional<int64_t> count = source.isVector()
                                           ? elementCount(source.shape())
                                           : static_cast<int64_t>(draft.namedResultCount());
  draft.results().hasWrittenTypes = true;
  if (!parser.terms.spend(count.value_or(INT64_MAX), draft.op->nameRange)) return;
  draft.results().types.assign(*count, {source.element()});
}

/// `result from source`, or the source's type alone.
void extractTypes(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  const WrittenType first = parser.terms.writtenType();
  Group& source = draft.group("source");
  if (in.eatWord("from")) {
    in.note(SpellingKind::ExtractedType, {first.range.begin, in.here()},
            releasesWith(Feature::ExtractWritesResultType));
    draft.results().types.push_back(first);
    return parser.types(source, Arity::One);
  }
  const VectorDims dims = dimsOf(first.type);
  const size_t depth = valueOfAttribute(draft, "static_position")
                           .asIntegers()
                           .value_or(SmallVector<int64_t, 4>())
                           .size();
  const bool goesOn =
      !in.at(Tok::End) && !in.token().startsLine && !in.at(Tok::RBrace) && !in.atWord("loc");
  if (first.type && (!first.type.isVector() || depth > dims.size() || goesOn)) {
    return in.expectWord("from");
  }
  in.note(SpellingKind::NoExtractedType, first.range,
          releasesWithout(Feature::ExtractWritesResultType));
  source.types.push_back(first);
  draft.results().types.push_back(
      {first.type ? vectorOrElementOf(parser.storage.types, ArrayRef(dims).drop_front(depth),
                                      first.type.element())
                  : Type()});
}

/// An optional `-> results`. The passthru value has the type of the first.
void maskResults(OpParser& parser, Draft& draft) {
  parser.arrow(draft);
  Group& passthru = draft.group("passthru");
  if (!passthru.values.empty() && draft.results().types.empty()) {
    parser.in.expected("'->' and the type of the result, which the passthru value has too");
  }
  passthru.types.assign(passthru.values.size(), {firstTypeOf(draft.results())});
}

void outerProductType(OpParser& parser, Draft& draft) {
  updateCombiningKind(parser, draft);
  draft.results().types.push_back({outerProductOf(
      parser.storage.types, firstTypeOf(draft.group("lhs")), firstTypeOf(draft.group("rhs")))});
}

void printOptions(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  while (in.atWord("str") || in.atWord("punctuation")) {
    const StringRef name = in.atWord("str") ? "stringLiteral" : "punctuation";
    if (draft.findAttribute(name) != nullptr) {
      in.fail(in.token().range, formatted("'{0}' is given twice", in.spelling()));
      return;
    }
    in.bump();
    const Offset begin = in.here();
    if (name == "punctuation" && !in.at(Tok::Less) && !in.at(Tok::HashId)) {
      in.expected("a mark such as '<newline>'");
      return;
    }
    const Attr value = parser.terms.attribute(draft.op->definition->findAttribute(name)->constraint,
                                              /*isQualified=*/false);
    draft.add(name, value, in.since(begin));
  }
}

void shuffleType(OpParser& parser, Draft& draft) {
  const auto positions = valueOfAttribute(draft, "mask").asIntegers();
  if (positions && positions->empty()) {
    parser.in.fail(draft.findAttribute("mask")->valueRange,
                   "a shuffle needs at least one position");
  }
  draft.results().types.push_back({shuffleOf(parser.storage.types, firstTypeOf(draft.group("v1")),
                                             positions ? positions->size() : 0)});
}

void transferTypes(OpParser& parser, Draft& draft) {
  Group& mask = draft.group("mask");
  if (mask.values.empty()) return;
  const bool isRead = draft.op->kind == OpKind::VectorTransferRead;
  const Type vector = firstTypeOf(isRead ? draft.results() : draft.group("valueToStore"));
  const AffineMap* written = valueOfAttribute(draft, "permutation_map").asAffineMap();
  const Type base = firstTypeOf(draft.group("base"));
  const std::optional<AffineMap> map =
      written != nullptr ? *written : defaultTransferMap(base, vector);
  const std::optional<VectorDims> dims =
      map && vector.isVector() ? transferMaskDims(*map, vector) : std::nullopt;
  if (!dims && vector.isVector() && base.isRanked()) {
    parser.in.report(FaultKind::BadMask, mask.values.front().range,
                     base.element().isVector()
                         ? "a transfer takes no mask where the elements are vectors"
                         : formatted("the mask has no type, since the 'permutation_map' does not "
                                     "have a result for each dim of {0}",
                                     vector));
  }
  mask.types.push_back({dims ? maskOf(parser.storage.types, *dims) : Type()});
}

}  // namespace oplens::ir::forms
