// The ops of arith, math and complex.

#include <array>

#include "core/ir/parse/forms/hooks.h"
#include "core/ir/verify/check.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

enum class Element : uint8_t { Integer, Float, Complex };

bool isComplexOp(const Check& check) { return check.op.scalarOp >= ScalarOp::ComplexAdd; }

/// A scalar, or the element of a vector or tensor if the op maps over those.
ScalarType elementOf(const Check& check, Type type) {
  return type.isMemRef() || isComplexOp(check) ? type.scalar() : type.element().scalar();
}

/// `arith.addi` for `arith.addf`, and the other way round.
void suggestTwin(Check& check, ScalarType given) {
  const StringRef name = check.op.name;
  const bool wantsFloat = name.ends_with("f");
  if (wantsFloat ? !given.isSignless() && !given.isIndex() : !given.isFloat()) return;
  if (!llvm::is_contained({"add", "sub", "mul"}, name.drop_back().split('.').second)) return;
  check.fault->message +=
      formatted("; did you mean '{0}{1}'?", name.drop_back(), wantsFloat ? 'i' : 'f');
}

bool expectElement(Check& check, const Use& use, Element wanted) {
  const ScalarType given = elementOf(check, use.type);
  const bool fits = wanted == Element::Integer ? given.isSignless() || given.isIndex()
                    : wanted == Element::Float ? given.isFloat()
                                               : given.isComplex() && given.part().isFloat();
  if (fits) return true;
  constexpr std::array<StringRef, 3> kWords{"signless integers", "floats", "complex floats"};
  check.fail(FaultKind::UnsupportedElementType, check.placeOfType(use), "'{0}' takes {1}, not {2}",
             check.op.name, kWords[static_cast<size_t>(wanted)],
             use.type.isMemRef() || isComplexOp(check) ? use.type : use.type.element());
  suggestTwin(check, given);
  return false;
}

/// Both are scalars, or containers of one kind whose sizes may be equal at run time.
bool mayHaveSameShape(Type a, Type b) {
  if (!a.isShaped() || !b.isShaped()) return a.isShaped() == b.isShaped();
  if (a->kind != b->kind) return false;
  return !a.isRanked() || !b.isRanked() || compatibleShapes(a.shape(), b.shape());
}

bool hasSameShape(Type a, Type b) {
  if (!a.isShaped() || !b.isShaped()) return a.isShaped() == b.isShaped();
  return a->kind == b->kind && a->ranked == b->ranked && a.shape() == b.shape() &&
         a->scalable == b->scalable;
}

bool failToAgree(Check& check, const Use& use, Type other, Range otherPlace) {
  return check
      .fail(FaultKind::SameTypeRequired, otherPlace, "'{0}' needs one type, but has {1} and {2}",
            check.op.name, use.type, other)
      .note(use.range, formatted("'{0}' is {1}", check.text(use.range), use.type));
}

bool expectIdentical(Check& check, const Use& first, Type other, Range otherPlace) {
  return first.type == other || failToAgree(check, first, other, otherPlace);
}

bool expectCompatible(Check& check, const Use& first, Type other, Range otherPlace) {
  return first.type == other ||
         (first.type.element() == other.element() && mayHaveSameShape(first.type, other)) ||
         failToAgree(check, first, other, otherPlace);
}

/// The result is the first operand's type; the others need only be compatible with it.
bool checkSameType(Check& check, ArrayRef<Use> operands) {
  const Use& first = operands.front();
  const Type result = check.result().type;
  for (const Use& use : operands.drop_front()) {
    if (!expectCompatible(check, first, use.type, check.placeOfType(use))) return false;
    if (check.has(Feature::OperandsShareEncoding) && use.type != first.type &&
        first.type.isRanked() && use.type.isRanked() && !first.type->encoding.empty() &&
        differForSure(first.type->encoding, use.type->encoding)) {
      return failToAgree(check, first, use.type, check.placeOfType(use));
    }
  }
  const Range place = check.placeOfType(check.result());
  return check.has(Feature::ResultHasOperandType) ? expectIdentical(check, first, result, place)
                                                  : expectCompatible(check, first, result, place);
}

bool checkIdenticalOperands(Check& check) {
  return llvm::all_of(check.operandsFrom(1), [&](const Use& use) {
    return expectIdentical(check, check.operand(0), use.type, check.placeOfType(use));
  });
}

bool expectResultLikeOperand(Check& check, const Value& result) {
  return expectIdentical(check, check.operand(0), result.type, check.placeOfType(result));
}

bool expectBoolResult(Check& check, const Value& result) {
  const Type operand = check.operand(0).type;
  return (result.type.element().scalar().isBool() && hasSameShape(operand, result.type)) ||
         check.fail(FaultKind::ResultTypeMismatch, check.placeOfType(result),
                    "the result is {0}, but must be i1, in the shape of {1}", result.type, operand);
}

bool checkPredicate(Check& check) {
  const ScalarOp op = check.op.scalarOp;
  if (op != ScalarOp::CmpI && op != ScalarOp::CmpF) return true;
  const std::optional<int64_t> predicate = check.requireInteger("predicate");
  if (!predicate) return false;
  if (static_cast<uint64_t>(*predicate) < predicateNames(op).size()) return true;
  check.fail(FaultKind::BadAttribute, check.placeOfAttr("predicate"), "'{0}' has no predicate {1}",
             check.op.name, *predicate);
  if (*predicate > 0) check.fault->doubt = Doubt::LaterRelease;
  return false;
}

bool expectSameEncoding(Check& check, FaultKind kind) {
  const Type source = check.operand(0).type;
  const Type result = check.result().type;
  return !source.isRanked() || !result.isRanked() ||
         !check.has(Feature::ElementwiseKeepsEncoding) ||
         !differForSure(source->encoding, result->encoding) ||
         check.fail(kind, check.placeOfType(check.result()),
                    "'{0}' cannot change the encoding from {1} to {2}", check.op.name, source,
                    result);
}

bool checkTest(Check& check, Element element) {
  return checkPredicate(check) && expectElement(check, check.operand(0), element) &&
         checkIdenticalOperands(check) && expectBoolResult(check, check.result()) &&
         expectSameEncoding(check, FaultKind::ResultTypeMismatch);
}

bool checkPair(Check& check, Element element) {
  return expectElement(check, check.operand(0), element) && checkIdenticalOperands(check) &&
         expectResultLikeOperand(check, check.op.results[0]);
}

bool checkPower(Check& check, Element base) {
  const Use& exponent = check.operand(1);
  return expectElement(check, check.operand(0), base) &&
         expectElement(check, exponent, Element::Integer) &&
         expectResultLikeOperand(check, check.result()) &&
         (mayHaveSameShape(check.operand(0).type, exponent.type) ||
          check.fail(FaultKind::SameTypeRequired, check.placeOfType(exponent),
                     "the exponent is {0}, but must have the shape of {1}", exponent.type,
                     check.operand(0).type));
}

bool checkSelect(Check& check) {
  const Use& condition = check.operand(0);
  const Use& value = check.operand(1);
  if (!expectIdentical(check, value, check.operand(2).type, check.placeOfType(check.operand(2))) ||
      !expectIdentical(check, value, check.result().type, check.placeOfType(check.result()))) {
    return false;
  }
  const bool isMask = !condition.type.isMemRef() && hasSameShape(condition.type, value.type) &&
                      (!check.has(Feature::ElementwiseKeepsEncoding) ||
                       !differForSure(condition.type->encoding, value.type->encoding));
  return (condition.type.element().scalar().isBool() && (condition.type.isScalar() || isMask)) ||
         check.fail(FaultKind::WrongType, check.placeOfType(condition),
                    "the condition is {0}, but must be i1, alone or in the shape of {1}",
                    condition.type, value.type);
}

/// The one cast of another width direction that would do.
std::optional<ScalarOp> oppositeCast(ScalarOp cast, ScalarType from, ScalarType to) {
  const ScalarOp opposite = cast == ScalarOp::ExtF     ? ScalarOp::TruncF
                            : cast == ScalarOp::TruncF ? ScalarOp::ExtF
                                                       : ScalarOp::TruncI;
  const bool changesWidth = llvm::is_contained(
      {ScalarOp::ExtF, ScalarOp::TruncF, ScalarOp::ExtSI, ScalarOp::ExtUI}, cast);
  if (!changesWidth || !castConnects(opposite, from, to)) return std::nullopt;
  return opposite;
}

bool failCast(Check& check, ScalarType from, ScalarType to) {
  const Op& op = check.op;
  SmallVector<StringRef, 2> fitting;
  for (auto cast = ScalarOp::ExtSI; cast < ScalarOp::Bitcast;
       cast = static_cast<ScalarOp>(static_cast<unsigned>(cast) + 1)) {
    if (castConnects(cast, from, to)) fitting.push_back(infoOf(cast).name);
  }
  if (castConnects(ScalarOp::ConvertF, from, to) && check.file.dialects()
                                                        .findOp(infoOf(ScalarOp::ConvertF).name)
                                                        ->releases.contains(check.release)) {
    fitting.push_back(infoOf(ScalarOp::ConvertF).name);
  }
  const bool hasTodaysName = op.name == infoOf(op.scalarOp).name;
  const std::string advice = from == to && !from.isOpaque()      ? "; no cast is needed"
                             : fitting.empty() || !hasTodaysName ? ""
                                                                 : "; use " + quotedList(fitting);
  Failed failed =
      check.fail(FaultKind::InvalidCast, op.nameRange, "'{0}' cannot take {1} to {2}{3}", op.name,
                 check.operand(0).type, check.result().type, advice);
  const std::optional<ScalarOp> opposite = oppositeCast(op.scalarOp, from, to);
  // Only `truncf` has a rounding mode, so an op that has attributes is left to its author.
  if (opposite && hasTodaysName && !op.isGenericForm && op.attributes.empty()) {
    const StringRef name = infoOf(*opposite).name;
    failed.fix(Safety::Safe, formatted("Write '{0}'", name), Edit::replace(op.nameRange, name));
  }
  return false;
}

bool checkCast(Check& check) {
  const Op& op = check.op;
  const Type source = check.operand(0).type;
  const Type result = check.result().type;
  const bool takesMemRefs = llvm::is_contained(
      {ScalarOp::IndexCast, ScalarOp::IndexCastUI, ScalarOp::Bitcast}, op.scalarOp);
  const auto element = [&](Type type) {
    return takesMemRefs && (type.isRanked() || !type.isMemRef()) ? type.element().scalar()
                                                                 : elementOf(check, type);
  };
  const ScalarType from = element(source);
  const ScalarType to = element(result);
  if (!castConnects(op.scalarOp, from, to)) return failCast(check, from, to);
  if (op.operands.size() > 1 && !expectElement(check, check.operand(1), Element::Float))
    return false;
  const bool isExact = check.has(Feature::CastKeepsDynamicDims) && source.isTensor() &&
                       source.isRanked() && result.isRanked();
  if (!mayHaveSameShape(source, result) || source.isRanked() != result.isRanked() ||
      (isExact && source.shape() != result.shape())) {
    return check.fail(FaultKind::InvalidCast, check.placeOfType(check.result()),
                      "'{0}' cannot change the shape from {1} to {2}", op.name, source, result);
  }
  return expectSameEncoding(check, FaultKind::InvalidCast);
}

bool checkParts(Check& check, ScalarType complex, ArrayRef<Type> parts, Range place) {
  for (const Type part : parts) {
    if (complex.isComplex() && part.scalar() == complex.part()) continue;
    return check.fail(FaultKind::SameTypeRequired, place, "{0} is not the part type of {1}", part,
                      complex);
  }
  return true;
}

bool checkElementwise(Check& check, Element element) {
  return expectElement(check, check.operand(0), element) && checkSameType(check, check.op.operands);
}

/// The attribute behind `fastmath<...>` or `overflow<...>` may be given by name too.
bool checkFlags(Check& check, const NamedAttr& attribute) {
  const bool isFastMath = attribute.name == "fastmath";
  if (!isFastMath && attribute.name != "overflowFlags") return true;
  const StringRef wanted = isFastMath ? "arith.fastmath" : "arith.overflow";
  if (!attribute.value || attribute.value.dialectName() == wanted) return true;
  // On an op that has no such flags, it is just extra data.
  return !releasesReading(*check.op.definition, attribute.name).contains(check.release) ||
         check.fail(FaultKind::BadAttribute, check.placeOfAttr(attribute.name),
                    "'{0}' must be an #{1}<...>", attribute.name, wanted);
}

bool checkScalar(Check& check) {
  const Op& op = check.op;
  const auto isForeign = [](const auto& value) {
    return value.type.element().is(TypeKind::Dialect);
  };
  if (llvm::any_of(op.operands, isForeign) || llvm::any_of(op.results, isForeign)) return false;
  for (const NamedAttr& attribute : op.attributes) {
    if (!checkFlags(check, attribute)) return false;
  }
  switch (infoOf(op.scalarOp).signature) {
    case ScalarSignature::Integer:
      return checkElementwise(check, Element::Integer);
    case ScalarSignature::Float:
      return checkElementwise(check, Element::Float);
    case ScalarSignature::Complex:
      return checkElementwise(check, Element::Complex);
    case ScalarSignature::IntegerTest:
      return checkTest(check, Element::Integer);
    case ScalarSignature::FloatTest:
      return checkTest(check, Element::Float);
    case ScalarSignature::ComplexTest:
      return checkTest(check, Element::Complex);
    case ScalarSignature::IntegerPair:
      return checkPair(check, Element::Integer) && expectResultLikeOperand(check, op.results[1]);
    case ScalarSignature::IntegerWithCarry:
      return checkPair(check, Element::Integer) && expectBoolResult(check, op.results[1]);
    case ScalarSignature::FloatPair:
      return checkPair(check, Element::Float) && expectResultLikeOperand(check, op.results[1]);
    case ScalarSignature::FloatAndInteger:
      return checkPower(check, Element::Float);
    case ScalarSignature::ComplexAndInteger:
      return checkPower(check, Element::Complex);
    case ScalarSignature::ComplexToPart:
      return expectElement(check, check.operand(0), Element::Complex) &&
             checkParts(check, check.operand(0).type.scalar(), check.result().type,
                        check.placeOfType(check.result()));
    case ScalarSignature::PartsToComplex:
      return expectElement(check, check.operand(0), Element::Float) &&
             checkParts(check, check.result().type.scalar(), typesOf(op.operands),
                        check.placeOfType(check.result()));
    case ScalarSignature::Select:
      return checkSelect(check);
    case ScalarSignature::Cast:
      return checkCast(check);
  }
  return true;
}

bool checkComplexConstant(Check& check, Attr value) {
  const ScalarType type = check.result().type.scalar();
  const ArrayRef<Attr> parts = value.items();
  const auto isPart = [&](Attr part) {
    return part.is(AttrKind::Number) && part.type().scalar() == type.part();
  };
  return (type.isComplex() && parts.size() == 2 && llvm::all_of(parts, isPart)) ||
         check.fail(FaultKind::BadConstant, check.placeOfAttr("value"),
                    "a constant of {0} is a list of two numbers of its part type",
                    check.result().type);
}

bool checkConstant(Check& check) {
  const Attr value = check.op.attr("value");
  const Type type = check.result().type;
  const Range place = check.placeOfAttr("value");
  if (!value) return check.fail(FaultKind::BadConstant, place, "the constant has no 'value'");
  if (value.is(AttrKind::Dialect) || type.is(TypeKind::Dialect)) return false;
  if (check.op.name == "complex.constant") return checkComplexConstant(check, value);
  // `std.constant` also made functions, units and complex numbers.
  if (!value.type() && check.has(Feature::StdDialect)) return false;
  if (!value.type() || value.is(AttrKind::DenseArray) || value.is(AttrKind::String)) {
    return check.fail(FaultKind::BadConstant, place,
                      "a constant is an integer, a float or elements such as dense<...>");
  }
  if (value.type() != type) {
    return check.fail(FaultKind::BadConstant, place, "the value is {0}, but the result is {1}",
                      value.type(), type);
  }
  if (type.element().isVector() && check.has(Feature::DenseVectorsNeedHex) &&
      value.is(AttrKind::Dense) && elementCount(type.shape()) != 0 && !type->hasDialectPart &&
      !StringRef(value.str()).contains('"')) {
    return check.fail(FaultKind::BadConstant, place, "a number is no element of {0}", type);
  }
  if (type.scalar().isInteger() && !type.scalar().isSignless()) {
    return check.fail(FaultKind::BadConstant, place,
                      "an integer constant is signless: {0}, not {1}",
                      ScalarType::integer(type.scalar().width()), type);
  }
  return true;
}

constexpr std::array kScalarChecks{
    OpCheck{OpKind::Scalar, checkScalar},
    OpCheck{OpKind::Constant, checkConstant},
};

}  // namespace

ArrayRef<OpCheck> scalarChecks() { return kScalarChecks; }

}  // namespace oplens::ir
