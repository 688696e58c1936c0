#include "core/ir/dialect/constraint.h"

#include <algorithm>
#include <optional>

#include <llvm/Support/MathExtras.h>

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

template <typename Subjects>
Answer allOfEach(ArrayRef<Constraint> parts, const Subjects& subjects) {
  Answer least = Answer::Yes;
  for (const auto& subject : subjects) least = std::min(least, allOf(parts, subject));
  return least;
}

Answer allOfKnown(ArrayRef<Constraint> parts, std::optional<int64_t> number) {
  return number ? allOf(parts, *number) : Answer::Unknown;
}

/// For a test that a dialect's own type or attribute may pass too, by an interface.
Answer answerUnlessDialect(Type type, bool holds) {
  return type.is(TypeKind::Dialect) ? Answer::Unknown : answer(holds);
}

Answer answerUnlessDialect(Attr attribute, bool holds) {
  return attribute.is(AttrKind::Dialect) ? Answer::Unknown : answer(holds);
}

/// Of `#gpu<dim x>`, the name that was read may be only `gpu`.
Answer isNamed(StringRef wanted, StringRef read) {
  return read == wanted.split('.').first ? Answer::Unknown : answer(read == wanted);
}

std::optional<int64_t> lengthOf(Attr attribute) {
  if (attribute.is(AttrKind::Array)) return attribute.items().size();
  if (attribute.is(AttrKind::SymbolRef)) return attribute.asSymbolPath().size();
  const auto integers = attribute.asIntegers();
  return integers ? std::optional<int64_t>(integers->size()) : std::nullopt;
}

/// For the tests that mean the same of every subject.
template <typename Subject>
Answer combine(const Constraint& constraint, Subject subject) {
  switch (constraint.test) {
    case Test::Anything:
    case Test::Built:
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
  if (read.test == Test::Is || read.test == Test::Built) {
    read.scalar = ScalarType::parse(read.text).value_or(ScalarType());
  }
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

bool EnumDefinition::has(int64_t value) const {
  // A case with the top bit set reads as a negative number.
  const auto bitsOf = [mask = llvm::maskTrailingOnes<uint64_t>(std::min(type.width(), 64U))](
                          int64_t number) { return static_cast<uint64_t>(number) & mask; };
  uint64_t flags = 0;
  for (const Case& each : cases) {
    if (bitsOf(each.value) == bitsOf(value)) return true;
    flags |= bitsOf(each.value);
  }
  return !separator.empty() && (bitsOf(value) & ~flags) == 0;
}

Answer Constraint::admits(Type type) const {
  if (!type) return Answer::Unknown;
  const ScalarType own = type.scalar();
  switch (test) {
    case Test::Is:
      if (!scalar.isOpaque()) return answer(own == scalar);
      return type->hasDialectPart && type.str() != text ? Answer::Unknown
                                                        : answer(type.str() == text);
    case Test::Integer:
      return answer(own.isInteger());
    case Test::Signless:
      return answer(own.isSignless());
    case Test::Signed:
      return answer(own.isInteger() && own.signedness() == Signedness::Signed);
    case Test::Unsigned:
      return answer(own.isInteger() && own.signedness() == Signedness::Unsigned);
    case Test::Float:
      return answerUnlessDialect(type, own.isFloat());
    case Test::Complex: {
      if (!own.isComplex()) return Answer::No;
      TypeData part{{.kind = TypeKind::Scalar, .scalar = own.part()}, own.part().str()};
      return allOf(parts, Type(&part));
    }
    case Test::Tuple:
      return type.is(TypeKind::Tuple) ? allOfEach(parts, type->inputs) : Answer::No;
    case Test::Shaped:
      return answerUnlessDialect(type, type.isShaped());
    case Test::Tensor:
      return answer(type.isTensor());
    case Test::MemRef:
      return answer(type.isMemRef());
    case Test::Vector:
      return answer(type.isVector());
    case Test::Function:
      return answer(type.is(TypeKind::Function));
    case Test::Ranked:
      return answerUnlessDialect(type, type.isRanked());
    case Test::Strided:
      return type.isMemRef() && !type->dialectLayout.empty() ? Answer::Unknown
                                                             : answer(stridesOf(type).has_value());
    case Test::Static:
      return answerUnlessDialect(type, type.hasStaticShape());
    case Test::Scalable:
      return answer(llvm::is_contained(type->scalable, true));
    case Test::Shape:
      return answerUnlessDialect(type, type.isRanked() && shapeText(type.shape()) == text);
    case Test::Element:
      return type.is(TypeKind::Dialect) ? Answer::Unknown : allOf(parts, type.element());
    case Test::DialectType:
      if (!type.is(TypeKind::Dialect)) return Answer::No;
      return isNamed(text, type.str().drop_front().split('<').first);
    case Test::Width:
      return own.isInteger() || own.isFloat() ? allOf(parts, int64_t{own.width()})
                                              : Answer::Unknown;
    case Test::Rank:
      return type.isRanked() ? allOf(parts, int64_t{type.rank()}) : Answer::Unknown;
    case Test::Sizes:
      return type.isRanked() ? allOfEach(parts, type.shape()) : Answer::Unknown;
    case Test::Count:
      return type.isRanked() ? allOfKnown(parts, elementCount(type.shape())) : Answer::Unknown;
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
      return answer(attribute.is(AttrKind::Number));
    case Test::Enum: {
      const std::optional<int64_t> value = attribute.asInteger();
      return answerUnlessDialect(attribute, value && enumeration->has(*value));
    }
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
      return attribute.is(AttrKind::Dialect) ? isNamed(text, attribute.dialectName()) : Answer::No;
    case Test::Array:
      return attribute.is(AttrKind::Array) ? allOfEach(parts, attribute.items()) : Answer::No;
    case Test::Dictionary:
      return answer(attribute.is(AttrKind::Dictionary));
    case Test::AffineMap:
      return answer(attribute.is(AttrKind::AffineMap));
    case Test::AffineSet:
      return answer(attribute.is(AttrKind::AffineSet));
    case Test::Dense:
      return answer(attribute.is(AttrKind::Dense));
    case Test::Elements:
      return answerUnlessDialect(attribute, attribute.is(AttrKind::Dense) ||
                                                attribute.is(AttrKind::DenseResource) ||
                                                attribute.is(AttrKind::Sparse));
    case Test::Location:
      return answerUnlessDialect(attribute, attribute.is(AttrKind::Location));
    case Test::Holding:
      return allOf(parts, attribute.asType());
    case Test::Count:
      return allOfKnown(parts, lengthOf(attribute));
    case Test::Value: {
      if (attribute.is(AttrKind::Number)) return allOfKnown(parts, attribute.asInteger());
      const auto integers = attribute.asIntegers();
      return integers ? allOfEach(parts, *integers) : Answer::Unknown;
    }
    default:
      return combine(*this, attribute);
  }
}

Answer Constraint::admits(int64_t value) const {
  switch (test) {
    case Test::Equals:
      return answer(value == number);
    case Test::AtLeast:
      return answer(value >= number);
    case Test::AtMost:
      return answer(value <= number);
    case Test::PowerOfTwo:
      // MLIR tests the bits, so the least number of each width passes.
      return value < 0 ? Answer::Unknown : answer(llvm::isPowerOf2_64(value));
    default:
      return combine(*this, value);
  }
}

const Constraint* Constraint::impliedType() const {
  const Constraint* exact = find(Test::Is);
  return exact != nullptr ? exact : find(Test::Built);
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
