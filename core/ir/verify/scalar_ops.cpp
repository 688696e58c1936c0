// The ops of arith, math and complex.

#include <array>

#include "core/ir/verify/check.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

enum class Element : uint8_t { Integer, Float, Complex };

/// Those of the complex dialect take no vectors or tensors.
bool isComplexOp(const Check& check) {
  using enum ScalarSignature;
  return check.op.scalarOp == ScalarOp::ComplexBitcast ||
         llvm::is_contained(
             {Complex, ComplexTest, ComplexAndInteger, ComplexToPart, PartsToComplex},
             infoOf(check.op.scalarOp).signature);
}

/// The one whose type the others follow, whatever its record calls it.
const Use& firstOperand(const Check& check) { return check.op.operands.front(); }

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
  const StringRef words = wanted == Element::Integer ? "signless integers"
                          : wanted == Element::Float ? "floats"
                                                     : "complex floats";
  check.fail(FaultKind::UnsupportedElementType, check.placeOfType(use), "'{0}' takes {1}, not {2}",
             check.op.name, words,
             use.type.isMemRef() || isComplexOp(check) ? use.type : use.type.element());
  suggestTwin(check, given);
  return false;
}

/// The record asks only for compatible types. Later releases want more.
bool checkSameType(Check& check, Element element) {
  const Use& first = firstOperand(check);
  if (!expectElement(check, first, element)) return false;
  for (const Use& use : check.op.operands.drop_front()) {
    if (use.type != first.type && check.has(Feature::OperandsShareEncoding) &&
        first.type.isRanked() && use.type.isRanked() && !first.type->encoding.empty() &&
        differForSure(first.type->encoding, use.type->encoding)) {
      return check.failToAgree("type", first.type, &first, use.type, check.placeOfType(use));
    }
  }
  const Value& result = check.result();
  return result.type == first.type || !check.has(Feature::ResultHasOperandType) ||
         check.failToAgree("type", first.type, &first, result.type, check.placeOfType(result));
}

bool checkPredicate(Check& check) {
  const ScalarOp op = check.op.scalarOp;
  if (op != ScalarOp::CmpI && op != ScalarOp::CmpF) return true;
  const int64_t predicate = check.integer("predicate");
  if (static_cast<uint64_t>(predicate) < predicateNames(op).size()) return true;
  check.fail(FaultKind::BadAttribute, check.placeOfAttr("predicate"), "'{0}' has no predicate {1}",
             check.op.name, predicate);
  if (predicate > 0) check.fault->doubt = Doubt::LaterRelease;
  return false;
}

bool expectSameEncoding(Check& check, FaultKind kind) {
  const Type source = firstOperand(check).type;
  const Type result = check.result().type;
  return !source.isRanked() || !result.isRanked() ||
         !check.has(Feature::ElementwiseKeepsEncoding) ||
         !differForSure(source->encoding, result->encoding) ||
         check.fail(kind, check.placeOfType(check.result()),
                    "'{0}' cannot change the encoding from {1} to {2}", check.op.name, source,
                    result);
}

bool checkTest(Check& check, Element element) {
  return checkPredicate(check) && expectElement(check, firstOperand(check), element) &&

         expectSameEncoding(check, FaultKind::ResultTypeMismatch);
}

bool checkPower(Check& check, Element element) {
  const Use& base = check.op.operand("base");
  const Use& exponent = check.op.operand("power");
  return expectElement(check, base, element) && expectElement(check, exponent, Element::Integer) &&
         (mayHaveSameShape(base.type, exponent.type) ||
          check.fail(FaultKind::SameTypeRequired, check.placeOfType(exponent),
                     "the exponent is {0}, but must have the shape of {1}", exponent.type,
                     base.type));
}

bool checkSelect(Check& check) {
  const Use& condition = check.op.operand("condition");
  const Value& value = check.result();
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
  using enum ScalarOp;
  for (const ScalarOp cast : {ExtSI, ExtUI, TruncI, ExtF, TruncF, SIToFP, UIToFP, FPToSI, FPToUI,
                              IndexCast, IndexCastUI}) {
    if (castConnects(cast, from, to)) fitting.push_back(infoOf(cast).name);
  }
  const StringRef convert = infoOf(ConvertF).name;
  if (castConnects(ConvertF, from, to) &&
      check.file.dialects().findOp(convert)->releases.contains(check.release)) {
    fitting.push_back(convert);
  }
  const bool hasTodaysName = op.name == infoOf(op.scalarOp).name;
  const std::string advice = from == to && !from.isOpaque()      ? "; no cast is needed"
                             : fitting.empty() || !hasTodaysName ? ""
                                                                 : "; use " + quotedList(fitting);
  Failed failed =
      check.fail(FaultKind::InvalidCast, op.nameRange, "'{0}' cannot take {1} to {2}{3}", op.name,
                 firstOperand(check).type, check.result().type, advice);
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
  const Type source = firstOperand(check).type;
  const Type result = check.result().type;
  const bool takesMemRefs = llvm::is_contained(
      {ScalarOp::IndexCast, ScalarOp::IndexCastUI, ScalarOp::Bitcast}, op.scalarOp);
  const auto element = [&](Type type) {
    return takesMemRefs && (type.isRanked() || !type.isMemRef()) ? type.element().scalar()
                                                                 : elementOf(check, type);
  };
  const ScalarType from = element(source);
  const ScalarType to = element(result);
  // The casts of the index dialect take signed and unsigned integers too.
  if (from.isIndex() != to.isIndex() && dialectOf(op.name) == "index") {
    return true;
  }
  if (!castConnects(op.scalarOp, from, to)) return failCast(check, from, to);
  if (op.operands.size() > 1 && !expectElement(check, op.operand("scale"), Element::Float))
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

bool checkScalar(Check& check) {
  const Op& op = check.op;
  const auto isForeign = [](const auto& value) {
    return value.type.element().is(TypeKind::Dialect);
  };
  if (llvm::any_of(op.operands, isForeign) || llvm::any_of(op.results, isForeign)) return false;
  switch (infoOf(op.scalarOp).signature) {
    case ScalarSignature::Integer:
      return checkSameType(check, Element::Integer);
    case ScalarSignature::Float:
      return checkSameType(check, Element::Float);
    case ScalarSignature::Complex:
      return checkSameType(check, Element::Complex);
    case ScalarSignature::IntegerTest:
      return checkTest(check, Element::Integer);
    case ScalarSignature::FloatTest:
      return checkTest(check, Element::Float);
    case ScalarSignature::ComplexTest:
      return checkTest(check, Element::Complex);
    case ScalarSignature::IntegerPair:
    case ScalarSignature::IntegerWithCarry:
      return expectElement(check, firstOperand(check), Element::Integer);
    case ScalarSignature::FloatPair:
    case ScalarSignature::PartsToComplex:
      return expectElement(check, firstOperand(check), Element::Float);
    case ScalarSignature::FloatAndInteger:
      return checkPower(check, Element::Float);
    case ScalarSignature::ComplexAndInteger:
      return checkPower(check, Element::Complex);
    case ScalarSignature::ComplexToPart:
      return expectElement(check, firstOperand(check), Element::Complex);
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

bool hasOneValue(Attr elements) {
  std::optional<llvm::APInt> first;
  bool isUniform = true;
  elements.forEachElement([&](const llvm::APInt& bits) {
    if (!first) first = bits;
    isUniform &= bits == *first;
  });
  return isUniform;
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
  if (type.isVector() && !type->scalable.empty() && value.is(AttrKind::Dense) &&
      check.has(Feature::ScalableDimsAreCompared) && !hasOneValue(value)) {
    return check.fail(FaultKind::BadConstant, place,
                      "{0} has no fixed length, so its constant must be one value for all lanes",
                      type);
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
