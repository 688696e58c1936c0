// The directives and families of ops that many dialects have. For a learned op each is a guess.
#include "core/ir/parse/forms/forms.h"
#include "core/ir/parse/statements.h"

namespace oplens::ir::forms {
namespace {

/// The groups of the `type(...)` arguments.
SmallVector<Group*, 4> typedGroups(const Directive& directive) {
  SmallVector<Group*, 4> groups;
  for (const auto& [position, argument] : llvm::enumerate(directive.element.children)) {
    if (!argument.is(FormatKind::Type)) continue;
    groups.push_back(&directive.group(position));
    groups.back()->hasWrittenTypes = true;
  }
  return groups;
}

/// `(A, B) -> R`, where the last group is that of the results.
void functionTypeOf(OpParser& parser, ArrayRef<Group*> groups) {
  SmallVector<WrittenType, 4> inputs;
  parser.terms.functionType(inputs, groups.back()->types);
  ArrayRef<WrittenType> rest = inputs;
  for (Group* group : groups.drop_back()) {
    llvm::append_range(group->types, rest.take_front(group->values.size()));
    rest = rest.drop_front(group->types.size());
  }
  if (!rest.empty()) parser.in.abandon();
}

}  // namespace

void visibility(OpParser& parser, Draft& draft, StringRef name) {
  Cursor& in = parser.in;
  if (!in.atWord("private") && !in.atWord("public") && !in.atWord("nested")) return;
  const Attr word = parser.storage.string(in.spelling());
  draft.add(name, word, in.bump());
}

void symbolVisibility(const Directive& directive) {
  visibility(directive.parser, directive.draft, directive.name(0));
}

/// `[%i, 4]`, or `(%i, 4)` if a string among the arguments asks for parentheses.
void dynamicIndexList(const Directive& directive) {
  const bool isInParens = llvm::any_of(directive.element.children, [](const FormatElement& each) {
    return each.text.ends_with("Paren");
  });
  directive.parser.mixedList(directive.draft, directive.name(1), directive.group(0),
                             isInParens ? Tok::LParen : Tok::LSquare);
}

/// `async [%a, %b]`, either part of which may be absent. `async` gives the op a token.
void asyncDependencies(const Directive& directive) {
  OpParser& parser = directive.parser;
  Group& token = directive.group(0);
  token.hasWrittenTypes = true;
  const FormatElement& result = directive.element.children[0].children.front();
  if (parser.in.eatWord("async")) {
    const Constraint* exact =
        directive.draft.op->definition->groups[result.index].constraint.impliedType();
    token.types.push_back({exact != nullptr ? parser.terms.typeOf(*exact) : Type()});
  }
  if (!parser.in.at(Tok::LSquare)) return;
  parser.in.list(Tok::LSquare, Tok::RSquare, [&] { parser.value(directive.group(1)); });
}

/// `T` for all operands and the result, or a function type.
void oneOrFunctionType(const Directive& directive) {
  const SmallVector<Group*, 4> groups = typedGroups(directive);
  if (directive.parser.in.at(Tok::LParen)) return functionTypeOf(directive.parser, groups);
  const WrittenType type = directive.parser.terms.writtenType();
  if (type.type.is(TypeKind::Function)) return directive.parser.in.abandon();
  for (Group* group : groups) {
    group->types.assign(group == groups.back() ? 1 : group->values.size(), type);
  }
}

/// `C, T` for a condition and three values, or a function type.
void selectOrFunctionType(const Directive& directive) {
  OpParser& parser = directive.parser;
  const SmallVector<Group*, 4> groups = typedGroups(directive);
  if (parser.in.at(Tok::LParen)) return functionTypeOf(parser, groups);
  groups.front()->types.push_back(parser.terms.writtenType());
  parser.in.expect(Tok::Comma);
  const WrittenType type = parser.terms.writtenType();
  for (Group* group : llvm::drop_begin(groups)) group->types.push_back(type);
}

/// `A, B` for the operands, and again for the results.
void pairwiseTypes(const Directive& directive) {
  const SmallVector<Group*, 4> groups = typedGroups(directive);
  directive.parser.terms.types(groups[0]->types);
  groups[1]->types = groups[0]->types;
}

/// `(T) -> results`, or `T` if there are none.
void semiFunctionType(const Directive& directive) {
  const SmallVector<Group*, 4> groups = typedGroups(directive);
  if (groups.size() != 2) return directive.parser.in.abandon();
  if (directive.parser.in.at(Tok::LParen)) return functionTypeOf(directive.parser, groups);
  groups[0]->types.push_back(directive.parser.terms.writtenType());
}

/// `@name`, which is a string and no reference.
void targetName(const Directive& directive) {
  Cursor& in = directive.parser.in;
  if (!in.at(Tok::SymbolId)) return in.abandon();
  const Attr name = directive.parser.storage.string(in.spelling().drop_front().trim('"'));
  directive.draft.add(directive.name(0), name, in.bump());
}

/// `= value`, `: T` or `: T = value`.
void typeOrAttribute(const Directive& directive) {
  OpParser& parser = directive.parser;
  if (!parser.in.at(Tok::Equal)) {
    parser.in.expect(Tok::Colon);
    const WrittenType type = parser.terms.writtenType();
    directive.draft.add(directive.name(0), parser.storage.typeAttribute(type.type), type.range);
  }
  if (parser.in.eat(Tok::Equal)) parser.attribute(directive.draft, directive.name(1));
}

/// `word(%x`, and then `: T)` if the directive reads the type too.
void labelledVariable(const Directive& directive) {
  OpParser& parser = directive.parser;
  if (!parser.in.eat(Tok::BareId)) return parser.in.abandon();
  parser.in.expect(Tok::LParen);
  parser.value(directive.group(0));
  if (directive.element.children.size() == 1) return;
  parser.in.expect(Tok::Colon);
  parser.types(directive.group(1), Arity::One);
  parser.in.expect(Tok::RParen);
}

/// `T)`, which closes a `labelledVariable`, and an optional `varType(T)`.
void variableType(const Directive& directive) {
  OpParser& parser = directive.parser;
  parser.types(directive.group(0), Arity::One);
  parser.in.expect(Tok::RParen);
  if (!parser.in.eatWord("varType")) return;
  parser.in.expect(Tok::LParen);
  parser.attribute(directive.draft, directive.name(1));
  parser.in.expect(Tok::RParen);
}

/// As `func.func`, with any keywords before its name.
void functionLike(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  while (in.at(Tok::BareId) && !in.token().startsLine) {
    const Offset before = in.here();
    visibility(parser, draft, "sym_visibility");
    if (in.here() == before) in.bump();
  }
  function(parser, draft);
}

/// `@f(%a, %b) {...} : (A, B) -> R`.
void callLike(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  const Offset begin = in.here();
  const Attr callee = parser.terms.symbolReference();
  draft.add("callee", callee, in.since(begin));
  Group& operands = draft.operandGroups().front();
  in.list(Tok::LParen, Tok::RParen, [&] { parser.value(operands); });
  parser.optionalAttributes(draft);
  in.expect(Tok::Colon);
  parser.terms.functionType(operands.types, draft.results().types);
  operands.hasWrittenTypes = draft.results().hasWrittenTypes = true;
  if (operands.types.size() != operands.values.size()) in.abandon();
}

/// `{...} value {...} : T`, of which only the value is needed.
void constantLike(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  const Constraint& declared = draft.op->definition->results().front().constraint;
  if (parser.statements().atEndOfOp()) return;
  parser.optionalAttributes(draft);
  const Offset begin = in.here();
  parser.attribute(draft, "value");
  if (in.isHalted()) return;
  // `1` alone is an i64 to the attribute, but may be anything to the op.
  WrittenType type;
  if (in.since(begin).in(in.text()).contains(':')) type.type = draft.attributes.back().value.type();
  parser.optionalAttributes(draft);
  if (in.eat(Tok::Colon)) type = parser.terms.writtenType();
  const bool isImplied =
      declared.impliedType() != nullptr || declared.admits(type.type) == Answer::No;
  if (!isImplied) draft.results().types.push_back(type);
}

}  // namespace oplens::ir::forms
