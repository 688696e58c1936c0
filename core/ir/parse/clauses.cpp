// The pieces that the custom forms of many ops share.
#include "core/ir/parse/op_parser.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

bool atNumber(const Cursor& in) {
  return in.at(Tok::Integer) || in.at(Tok::Float) || in.at(Tok::Minus);
}

}  // namespace

bool OpParser::atValue() const {
  // Looking no further keeps a long list with one value a line from taking quadratic time.
  constexpr unsigned kMostResults = 8;
  return in.at(Tok::ValueId) &&
         !(in.token().startsLine && statements().atResultsAndName(false, kMostResults));
}

ValueRef OpParser::valueRef() {
  ValueRef ref{in.bump()};
  ref.nameEnd = ref.range.end;
  if (in.at(Tok::HashId) && !in.spelling().drop_front().getAsInteger(10, ref.number)) {
    ref.range.end = in.bump().end;
  }
  return ref;
}

void OpParser::value(Group& group) {
  if (atValue()) {
    group.values.push_back(valueRef());
  } else {
    const StringRef advice = atNumber(in) ? "; name the number with 'arith.constant' first" : "";
    in.expected("a value such as '%x'").message += advice;
  }
}

void OpParser::optionalValue(Group& group) {
  if (atValue() || atNumber(in)) value(group);
}

void OpParser::values(Group& group) {
  if (!atValue() && !atNumber(in)) return;
  do {
    value(group);
  } while (in.eat(Tok::Comma));
}

void OpParser::types(Group& group, Arity arity) {
  group.hasWrittenTypes = true;
  if (arity == Arity::Many) return terms.types(group.types);
  group.types.push_back(terms.writtenType());
}

void OpParser::valuesAndTypes(Group& group) {
  in.expect(Tok::LParen);
  values(group);
  in.expect(Tok::Colon);
  const size_t faults = in.faults.size();
  types(group);
  if (in.faults.size() > faults && in.previous().kind == Tok::Comma &&
      in.spelling().starts_with("%")) {
    in.faults.back().message += "; all values come first, as in '(%a, %b : A, B)'";
  }
  in.expect(Tok::RParen);
}

void OpParser::optionalAttributes(Draft& draft) {
  if (in.at(Tok::LBrace)) terms.dictionary(draft.attributes, Placement::Dictionary);
}

void OpParser::keywordAttributes(Draft& draft) {
  if (in.eatWord("attributes")) terms.dictionary(draft.attributes, Placement::Dictionary);
}

void OpParser::dictionaryOrAlias(Draft& draft, Placement placement) {
  if (!in.at(Tok::HashId)) return terms.dictionary(draft.attributes, placement);
  const Range name = in.token().range;
  const Attr dictionary = terms.attribute();
  if (dictionary && !dictionary.is(AttrKind::Dictionary)) {
    in.fail(name, formatted("expected a dictionary, but '{0}' is none", name.in(in.text())));
  }
  if (!terms.spend(dictionary.entries().size(), name)) return;
  for (const NamedAttr& entry : dictionary.entries()) {
    draft.attributes.push_back({entry.name, entry.value, name, name, placement});
  }
}

void OpParser::properties(Draft& draft) {
  if (!in.at(Tok::Less)) return;
  const Offset begin = in.bump().begin;
  // An unknown op may keep its properties in any attribute.
  if (draft.op->kind == OpKind::None && !in.at(Tok::LBrace)) {
    terms.attribute();
  } else {
    dictionaryOrAlias(draft, Placement::Properties);
  }
  in.expect(Tok::Greater);
  in.note(SpellingKind::Properties, in.since(begin), releasesWith(Feature::Properties));
}

void OpParser::arrow(Draft& draft) {
  if (in.eat(Tok::Arrow)) terms.resultTypes(draft.results().types);
}

void OpParser::attribute(Draft& draft, StringRef name, Type given) {
  if (in.isHalted()) return;
  const Offset begin = in.here();
  const Attr value = terms.attribute(given);
  draft.add(name, value, in.since(begin));
}

size_t OpParser::mixedList(Draft& draft, StringRef name, Group& group, Tok open) {
  const Offset begin = in.here();
  SmallVector<int64_t, 8> numbers;
  in.list(open, open == Tok::LParen ? Tok::RParen : Tok::RSquare, [&] {
    if (atValue()) {
      value(group);
      numbers.push_back(kDynamic);
    } else if (in.at(Tok::Integer) || in.at(Tok::Minus)) {
      numbers.push_back(terms.integer());
    } else {
      in.expected("an integer or a value");
    }
  });
  draft.add(name, storage.denseArray(numbers), in.since(begin));
  return numbers.size();
}

void OpParser::successor(Draft& draft) {
  if (in.at(Tok::BlockId)) return draft.branches.push_back({in.bump()});
  in.expected("a block such as '^bb1'");
}

void OpParser::argumentName(Draft& draft, Type type) {
  if (in.at(Tok::ValueId)) {
    draft.arguments.push_back({in.bump(), {type}});
  } else {
    in.expected("a name such as '%x'");
  }
}

Attr OpParser::typedArgument(Draft& draft, bool takesAttributes) {
  argumentName(draft);
  in.expect(Tok::Colon);
  if (in.isHalted()) return {};
  draft.arguments.back().type = terms.writtenType();
  const Attr attributes = takesAttributes && in.at(Tok::LBrace) ? terms.attribute() : Attr();
  terms.optionalLocation();
  return attributes;
}

void OpParser::assignments(Draft& draft, Group& group) {
  in.list(Tok::LParen, Tok::RParen, [&] {
    argumentName(draft);
    terms.optionalLocation();
    in.expect(Tok::Equal);
    value(group);
  });
}

}  // namespace oplens::ir
