// Functions, calls and branches.
#include "core/ir/parse/forms/forms.h"

namespace oplens::ir::forms {
namespace {

/// The types of a function's arguments or results, and the dictionary that each may have.
struct Parameters {
  void add(WrittenType type, Attr dictionary) {
    types.push_back(type);
    dictionaries.push_back(dictionary);
  }

  void addUnnamed(OpParser& parser) {
    const WrittenType type = parser.terms.writtenType();
    add(type, parser.in.at(Tok::LBrace) ? parser.terms.attribute() : Attr());
  }

  void storeDictionaries(OpParser& parser, Draft& draft, StringRef name, Range range) {
    if (llvm::none_of(dictionaries, [](Attr each) { return static_cast<bool>(each); })) return;
    for (Attr& each : dictionaries) each = each ? each : parser.storage.dictionary({});
    draft.add(name, parser.storage.array(dictionaries), range);
  }

  SmallVector<WrittenType, 8> types;
  SmallVector<Attr, 8> dictionaries;
};

void arguments(OpParser& parser, Draft& draft, Parameters& inputs) {
  Cursor& in = parser.in;
  in.list(Tok::LParen, Tok::RParen, [&] {
    // Either all have names or none has.
    if (inputs.types.empty() ? !in.at(Tok::ValueId) : draft.arguments.empty()) {
      inputs.addUnnamed(parser);
      return parser.terms.optionalLocation();
    }
    const Attr dictionary = parser.typedArgument(draft, true);
    if (!in.isHalted()) inputs.add(draft.arguments.back().type, dictionary);
  });
}

void branch(OpParser& parser, Draft& draft, unsigned group) {
  parser.successor(draft);
  if (parser.in.isHalted()) return;
  Group& operands = draft.groups()[group];
  const size_t first = operands.values.size();
  if (parser.in.at(Tok::LParen)) parser.valuesAndTypes(operands);
  draft.branches.back() = {draft.branches.back().label, group, first,
                           operands.values.size() - first};
}

}  // namespace

void function(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  visibility(parser, draft, "sym_visibility");
  const StringRef name = parser.terms.symbolName(true);
  if (in.isHalted()) return;
  draft.add("sym_name", parser.storage.string(name), in.previous().range);

  const Offset begin = in.here();
  Parameters inputs;
  Parameters results;
  arguments(parser, draft, inputs);
  if (in.eat(Tok::Arrow)) {
    if (in.at(Tok::LParen)) {
      in.list(Tok::LParen, Tok::RParen, [&] { results.addUnnamed(parser); });
    } else {
      results.add(parser.terms.writtenType(), {});
    }
  }
  if (in.isHalted()) return;
  const Range signature = in.since(begin);
  draft.add("function_type",
            parser.storage.typeAttribute(parser.terms.functionOf(inputs.types, results.types)),
            signature);
  inputs.storeDictionaries(parser, draft, "arg_attrs", signature);
  results.storeDictionaries(parser, draft, "res_attrs", signature);

  parser.keywordAttributes(draft);
  if (!in.at(Tok::LBrace)) return draft.regions.push_back({});
  parser.region(draft);
}

void calleeType(OpParser& parser, Draft& draft) {
  const Offset begin = parser.in.here();
  TypeList& inputs = draft.group("operands").types;
  parser.terms.functionType(inputs, draft.results().types);
  draft.group("callee").types.push_back(
      {parser.terms.functionOf(inputs, draft.results().types), parser.in.since(begin)});
}

void successor(const Directive& directive) {
  branch(directive.parser, directive.draft, directive.element.children[1].index);
}

void switchCases(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  const Offset begin = in.here();
  SmallVector<int64_t, 8> values;
  SmallVector<int64_t, 8> operandCounts;
  while (in.eat(Tok::Comma)) {
    values.push_back(parser.terms.integer());
    in.expect(Tok::Colon);
    branch(parser, draft, *draft.op->definition->findGroup("cases"));
    if (in.isHalted()) return;
    operandCounts.push_back(static_cast<int64_t>(draft.branches.back().count));
  }
  if (!values.empty()) draft.add("case_values", parser.storage.denseArray(values), in.since(begin));
  draft.add("case_operand_segments",
            parser.storage.denseArray(operandCounts, ScalarType::integer(32)), in.since(begin));
}

}  // namespace oplens::ir::forms
