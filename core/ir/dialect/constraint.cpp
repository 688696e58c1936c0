#include "core/ir/dialect/constraint.h"

#include <algorithm>

namespace oplens::ir {
namespace {

enum class TestArgument : uint8_t { None, Number, Text, Enum, Parts };

struct TestName {
  Test test;
  StringRef name;
  TestArgument argument;
};

constexpr TestName kTestNames[] = {
#define OPLENS_TEST(id, name, argument) {Test::id, name, TestArgument::argument},
#include "core/ir/dialect/tests.def"
};

Answer answer(bool holds) { return holds ? Answer::Yes : Answer::No; }

template <typename Subject>
Answer allOf(ArrayRef<Constraint> parts, Subject subject) {
  Answer least = Answer::Yes;
  for (const Constraint& part : parts) {
    least = std::min(least, part.admits(subject));
    if (least == Answer::No) break;
  }
  return least;
}

/// For the tests that mean the same of a type and of an attribute.
template <typename Subject>
Answer combine(const Constraint& constraint, Subject subject) {
  switch (constraint.test) {
    case Test::Anything:
      return Answer::Yes;
    case Test::All:
      return allOf(constraint.parts, subject);
    case Test::AnyOf: {
      Answer greatest = Answer::No;
      for (const Constraint& part : constraint.parts) {
        greatest = std::max(greatest, part.admits(subject));
        if (greatest == Answer::Yes) break;
      }
      return greatest;
    }
    case Test::Not: {
      const Answer inner = allOf(constraint.parts, subject);
      return inner == Answer::Unknown ? inner : answer(inner == Answer::No);
    }
    default:
      return Answer::Unknown;
  }
}

Result<Constraint, std::string> readTest(const notation::Term& term, const ConstraintNames& names) {
  const auto* known =
      llvm::find_if(kTestNames, [&](const TestName& test) { return test.name == term.word; });
  if (known == std::end(kTestNames)) {
    if (const Constraint* named = names.constraint(term.word)) return *named;
    return formatted("there is no constraint '{0}'", term.word);
  }
  Constraint read{known->test};
  if (known->argument == TestArgument::Parts) {
    for (const notation::Term& argument : term.arguments) {
      Result<Constraint, std::string> part = readTest(argument, names);
      if (!part) return part;
      read.parts.push_back(*std::move(part));
    }
    return read;
  }
  if (term.arguments.size() != (known->argument == TestArgument::None ? 0 : 1)) {
    return formatted("'{0}' has the wrong number of arguments", term.word);
  }
  if (term.arguments.empty()) return read;
  read.text = term.arguments.front().text();
  if (read.test == Test::Is) read.scalar = ScalarType::parse(read.text).value_or(ScalarType());
  if (known->argument == TestArgument::Enum) read.enumeration = names.enumeration(read.text);
  if ((known->argument == TestArgument::Enum && read.enumeration == nullptr) ||
      (known->argument == TestArgument::Number &&
       StringRef(read.text).getAsInteger(10, read.number))) {
    return formatted("'{0}' cannot take '{1}'", term.word, read.text);
  }
  return read;
}

}  // namespace

std::vector<StringRef> EnumDefinition::words() const {
  std::vector<StringRef> list;
  for (const Case& each : cases) list.emplace_back(each.word);
  return list;
}

Answer Constraint::admits(Type type) const {
  if (!type) return Answer::Unknown;
  switch (test) {
    case Test::Is:
      if (!scalar.isOpaque()) return answer(type.scalar() == scalar);
      return type->hasDialectPart && type.str() != text ? Answer::Unknown
                                                        : answer(type.str() == text);
    case Test::Integer:
      return answer(type.scalar().isInteger());
    case Test::Signless:
      return answer(type.scalar().isSignless());
    case Test::Float:
      // A dialect may define floats of its own.
      return type.is(TypeKind::Dialect) ? Answer::Unknown : answer(type.scalar().isFloat());
    case Test::Tensor:
      return answer(type.isTensor());
    case Test::MemRef:
      return answer(type.isMemRef());
    case Test::Vector:
      return answer(type.isVector());
    case Test::Function:
      return answer(type.is(TypeKind::Function));
    case Test::Ranked:
      return type.is(TypeKind::Dialect) ? Answer::Unknown : answer(type.isRanked());
    case Test::Strided:
      return type.isMemRef() && !type->dialectLayout.empty() ? Answer::Unknown
                                                             : answer(stridesOf(type).has_value());
    case Test::Element:
      return type.is(TypeKind::Dialect) ? Answer::Unknown : allOf(parts, type.element());
    case Test::DialectType:
      if (!type.is(TypeKind::Dialect)) return Answer::No;
      return type.str().drop_front().split('<').first == text ? Answer::Yes : Answer::Unknown;
    default:
      return combine(*this, type);
  }
}

Answer Constraint::admits(Attr attribute) const {
  if (!attribute) return Answer::Unknown;
  switch (test) {
    case Test::Unit:
      return answer(attribute.is(AttrKind::Unit));
    case Test::Number:
    case Test::Enum:
      return answer(attribute.is(AttrKind::Number));
    case Test::String:
    case Test::SymbolName:
      return answer(attribute.is(AttrKind::String));
    case Test::Symbol:
      return answer(attribute.is(AttrKind::SymbolRef));
    case Test::TypeAttribute:
      return answer(attribute.is(AttrKind::Type));
    case Test::DenseArray:
      return answer(attribute.is(AttrKind::DenseArray));
    case Test::Typed:
      return allOf(parts, attribute.type());
    case Test::DialectAttribute:
      if (!attribute.is(AttrKind::Dialect)) return Answer::No;
      return attribute.dialectName() == text ? Answer::Yes : Answer::Unknown;
    default:
      return combine(*this, attribute);
  }
}

const Constraint* Constraint::find(Test wanted) const {
  if (test == wanted) return this;
  if (test != Test::All) return nullptr;
  for (const Constraint& part : parts) {
    if (const Constraint* found = part.find(wanted)) return found;
  }
  return nullptr;
}

Result<Constraint, std::string> readConstraint(ArrayRef<notation::Term> terms,
                                               const ConstraintNames& names) {
  if (terms.empty()) return Constraint();
  return readTest(terms.size() == 1 ? terms.front() : notation::Term{"all", terms.vec()}, names);
}

}  // namespace oplens::ir
