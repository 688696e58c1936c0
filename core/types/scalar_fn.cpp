#include "core/types/scalar_fn.h"

#include <array>

#include "core/types/feature.h"

namespace oplens {
namespace {

using enum Release;
using enum ScalarOp;
using Emitted = Result<ScalarId, std::string>;

constexpr ReleaseSet kAll = ReleaseSet::all();
using features::since;
using features::until;

constexpr ScalarFn unary(llvm::StringLiteral name, ReleaseSet releases,
                         llvm::StringLiteral summary) {
  return {name, FnKind::Unary, FnDomain::Float, releases, "", summary};
}

// LLVM 18 is given what either of its neighbours has.
constexpr std::array kFns{
    unary("exp", kAll, "e to the power of the value."),
    unary("log", kAll, "The natural logarithm."),
    unary("abs", since(V15), "The absolute value."),
    unary("ceil", since(V15), "Rounds up to a whole number."),
    unary("floor", since(V15), "Rounds down to a whole number."),
    unary("negf", since(V15), "Flips the sign."),
    unary("reciprocal", since(V18), "1 divided by the value."),
    unary("round", since(V18), "Rounds to the nearest whole number, halves away from zero."),
    unary("sqrt", since(V18), "The square root."),
    unary("rsqrt", since(V18), "1 divided by the square root."),
    unary("square", since(V18), "The value times itself."),
    unary("tanh", since(V18), "The hyperbolic tangent."),
    unary("erf", since(V18), "The error function."),
    unary("sin", since(V23), "The sine."),
    unary("cos", since(V23), "The cosine."),
    unary("tan", since(V23), "The tangent."),
    unary("acos", since(V23), "The inverse cosine."),
    unary("acosh", since(V23), "The inverse hyperbolic cosine."),
    unary("asin", since(V23), "The inverse sine."),
    unary("asinh", since(V23), "The inverse hyperbolic sine."),
    unary("atan", since(V23), "The inverse tangent."),
    unary("atanh", since(V23), "The inverse hyperbolic tangent."),
    unary("log10", since(V23), "The logarithm to base 10."),
    unary("log1p", since(V23), "The natural logarithm of 1 plus the value."),
    unary("log2", since(V23), "The logarithm to base 2."),
    ScalarFn{"add", FnKind::Binary, FnDomain::Number, kAll, "", "The sum; on i1, or."},
    ScalarFn{"sub", FnKind::Binary, FnDomain::Number, kAll, "", "The difference."},
    ScalarFn{"mul", FnKind::Binary, FnDomain::Number, kAll, "", "The product; on i1, and."},
    ScalarFn{"div", FnKind::Binary, FnDomain::Number, since(V17), "",
             "The quotient. Integers are signed and round towards zero."},
    ScalarFn{"div_unsigned", FnKind::Binary, FnDomain::Integer, since(V17), "",
             "The quotient of integers read as unsigned."},
    ScalarFn{"max_signed", FnKind::Binary, FnDomain::Real, kAll, "max",
             "The larger value. Integers are signed; a NaN wins."},
    ScalarFn{"min_signed", FnKind::Binary, FnDomain::Real, kAll, "min",
             "The smaller value. Integers are signed; a NaN wins."},
    ScalarFn{"max_unsigned", FnKind::Binary, FnDomain::Real, since(V14), "",
             "The larger value, with integers read as unsigned."},
    ScalarFn{"min_unsigned", FnKind::Binary, FnDomain::Real, since(V14), "",
             "The smaller value, with integers read as unsigned."},
    ScalarFn{"powf", FnKind::Binary, FnDomain::Float, since(V18), "",
             "The first value to the power of the second."},
    ScalarFn{"select", FnKind::Ternary, FnDomain::Any, since(V18), "",
             "The second value if the first is true, else the third."},
    ScalarFn{"cast_signed", FnKind::Type, FnDomain::Any, kAll, "cast",
             "Converts, reading and making integers as signed."},
    ScalarFn{"cast_unsigned", FnKind::Type, FnDomain::Any, since(V14), "",
             "Converts, reading and making integers as unsigned."},
};

enum class Class : uint8_t { Float, Integer, Index, Bool, Complex, None };

Class classOf(ScalarType type) {
  if (type.isFloat()) return Class::Float;
  if (type.isBool()) return Class::Bool;
  if (type.isSignless()) return Class::Integer;
  if (type.isIndex()) return Class::Index;
  return type.isComplex() && type.part().isFloat() ? Class::Complex : Class::None;
}

/// The op behind a function, for one class of types in some releases.
struct Lowering {
  StringRef fn;
  Class on;
  ScalarOp op;
  ReleaseSet releases = kAll;
};

constexpr ReleaseSet kTakesIndex = until(V20);

// clang-format off
constexpr auto kLowerings = std::to_array<Lowering>({
    {"add", Class::Float, AddF}, {"add", Class::Integer, AddI},
    {"add", Class::Index, AddI, kTakesIndex}, {"add", Class::Complex, ComplexAdd, since(V15)},
    {"add", Class::Bool, AddI, until(Feb2022)}, {"add", Class::Bool, OrI, since(V15)},

    {"mul", Class::Float, MulF}, {"mul", Class::Integer, MulI},
    {"mul", Class::Index, MulI, kTakesIndex}, {"mul", Class::Complex, ComplexMul, since(V15)},
    {"mul", Class::Bool, MulI, until(Feb2022)}, {"mul", Class::Bool, AndI, since(V15)},

    {"sub", Class::Float, SubF}, {"sub", Class::Integer, SubI},
    {"sub", Class::Index, SubI, kTakesIndex}, {"sub", Class::Complex, ComplexSub, since(V15)},
    {"sub", Class::Bool, SubI, until(V20)},

    {"div", Class::Float, DivF}, {"div", Class::Integer, DivSI},
    {"div", Class::Index, DivSI, kTakesIndex}, {"div", Class::Complex, ComplexDiv},
    {"div", Class::Bool, DivSI, until(V20)},

    {"div_unsigned", Class::Integer, DivUI},
    {"div_unsigned", Class::Index, DivUI, ReleaseSet::between(V18, V19)},
    {"div_unsigned", Class::Bool, DivUI, ReleaseSet::between(V18, V19)},

    {"max_signed", Class::Float, MaximumF}, {"max_signed", Class::Integer, MaxSI},
    {"max_signed", Class::Index, MaxSI, kTakesIndex}, {"max_signed", Class::Bool, MaxSI},
    {"min_signed", Class::Float, MinimumF}, {"min_signed", Class::Integer, MinSI},
    {"min_signed", Class::Index, MinSI, kTakesIndex}, {"min_signed", Class::Bool, MinSI},

    {"max_unsigned", Class::Float, MaximumF, until(V21)}, {"max_unsigned", Class::Integer, MaxUI},
    {"max_unsigned", Class::Index, MaxUI, kTakesIndex},
    {"max_unsigned", Class::Bool, MaxUI, until(V21)},
    {"min_unsigned", Class::Float, MinimumF, until(V21)}, {"min_unsigned", Class::Integer, MinUI},
    {"min_unsigned", Class::Index, MinUI, kTakesIndex},
    {"min_unsigned", Class::Bool, MinUI, until(V21)},

    {"powf", Class::Float, PowF}, {"exp", Class::Float, Exp}, {"log", Class::Float, Log},
    {"abs", Class::Float, AbsF}, {"ceil", Class::Float, Ceil}, {"floor", Class::Float, Floor},
    {"negf", Class::Float, NegF}, {"reciprocal", Class::Float, DivF},
    {"round", Class::Float, Round}, {"sqrt", Class::Float, Sqrt}, {"rsqrt", Class::Float, Rsqrt},
    {"square", Class::Float, MulF}, {"tanh", Class::Float, Tanh}, {"erf", Class::Float, Erf},
    {"sin", Class::Float, Sin}, {"cos", Class::Float, Cos}, {"tan", Class::Float, Tan},
    {"acos", Class::Float, Acos}, {"acosh", Class::Float, Acosh}, {"asin", Class::Float, Asin},
    {"asinh", Class::Float, Asinh}, {"atan", Class::Float, Atan}, {"atanh", Class::Float, Atanh},
    {"log10", Class::Float, Log10}, {"log1p", Class::Float, Log1p}, {"log2", Class::Float, Log2},
});
// clang-format on

/// LLVM 13 has no op for the larger or smaller value: it compares, then selects.
std::optional<ScalarId> emitByComparing(ScalarProgram& program, ScalarOp op,
                                        ArrayRef<ScalarId> operands) {
  const bool larger = op == MaximumF || op == MaxSI;
  if (!larger && op != MinimumF && op != MinSI) return std::nullopt;
  const ScalarType type = program.typeOf(operands[0]);
  const uint32_t predicate =
      type.isFloat() ? static_cast<uint32_t>(larger ? FloatPredicate::Ogt : FloatPredicate::Olt)
                     : static_cast<uint32_t>(larger ? IntPredicate::Sgt : IntPredicate::Slt);
  const ScalarId first =
      program.apply(type.isFloat() ? CmpF : CmpI, ScalarType::i1(), operands, predicate);
  return program.apply(Select, type, {first, operands[0], operands[1]});
}

ScalarId emitLowering(ScalarProgram& program, const Lowering& lowering, ArrayRef<ScalarId> operands,
                      Release release) {
  const ScalarType type = program.typeOf(operands[0]);
  if (lowering.fn == "square") return program.apply(lowering.op, type, {operands[0], operands[0]});
  if (lowering.fn == "reciprocal") {
    const ScalarId one = program.constant(ScalarConstant::ofDouble(1, type));
    return program.apply(lowering.op, type, {one, operands[0]});
  }
  if (!has(release, Feature::MinAndMaxOps)) {
    if (const auto chosen = emitByComparing(program, lowering.op, operands)) return *chosen;
  }
  return program.apply(lowering.op, type, operands);
}

std::string refusalOf(const ScalarFn& fn, ScalarType type, Release release) {
  const StringRef name = fn.nameIn(release);
  if (type.isInteger() && !type.isSignless()) {
    return formatted("'{0}' takes only signless integers, not {1}", name, type);
  }
  if (fn.takes(type) && !type.isOpaque()) {
    return formatted("'{0}' does not take {1} in {2}", name, type, describe(release));
  }
  constexpr std::array kDomains{"any type", "numbers", "integers and floats", "floats", "integers"};
  return formatted("'{0}' takes only {1}, not {2}", name, kDomains[static_cast<size_t>(fn.domain)],
                   type);
}

ScalarType asMeasuredIn(Release release, ScalarType type) {
  const bool isTf32 = type == ScalarType::floating(FloatFormat::TF32);
  return isTf32 && !has(release, Feature::Tf32Has19Bits) ? ScalarType::f32() : type;
}

std::optional<ScalarId> emitRealCast(ScalarProgram& program, bool isUnsigned, ScalarId value,
                                     ScalarType to, Release release) {
  const ScalarType from = program.typeOf(value);
  if (from == to) return value;
  if (to.isIndex()) return std::nullopt;
  const std::array casts{isUnsigned ? ExtUI : ExtSI,
                         isUnsigned ? UIToFP : SIToFP,
                         isUnsigned ? FPToUI : FPToSI,
                         TruncI,
                         ExtF,
                         TruncF,
                         IndexCast};
  for (const ScalarOp cast : casts) {
    if (castConnects(cast, asMeasuredIn(release, from), asMeasuredIn(release, to))) {
      return program.apply(cast, to, {value});
    }
  }
  return std::nullopt;
}

std::optional<ScalarId> emitComplexCast(ScalarProgram& program, bool isUnsigned, ScalarId value,
                                        ScalarType to, Release release) {
  const ScalarType from = program.typeOf(value);
  if (!has(release, Feature::CastsToComplex) || classOf(to) != Class::Complex) return std::nullopt;
  SmallVector<ScalarId, 2> parts{value};
  if (classOf(from) == Class::Complex) {
    parts = {program.apply(ComplexRe, from.part(), {value}),
             program.apply(ComplexIm, from.part(), {value})};
  }
  for (ScalarId& part : parts) {
    const auto cast = emitRealCast(program, isUnsigned, part, to.part(), release);
    if (!cast) return std::nullopt;
    part = *cast;
  }
  if (parts.size() == 1) parts.push_back(program.constant(ScalarConstant::ofDouble(0, to.part())));
  return program.apply(ComplexCreate, to, parts);
}

}  // namespace

StringRef nameOf(FnKind kind) {
  constexpr std::array<StringRef, 5> kNames{"unary", "binary", "ternary", "type", "other"};
  return kNames[static_cast<size_t>(kind)];
}

unsigned arityOf(FnKind kind) {
  if (kind == FnKind::Ternary) return 3;
  return kind == FnKind::Binary ? 2 : 1;
}

StringRef ScalarFn::nameIn(Release release) const {
  return has(release, Feature::SignedFunctionNames) || oldName.empty() ? name : oldName;
}

bool ScalarFn::takes(ScalarType type) const {
  const bool integer = type.isSignless() || type.isIndex();
  switch (domain) {
    case FnDomain::Number:
      return integer || type.isFloat() || type.isComplex();
    case FnDomain::Real:
      return integer || type.isFloat();
    case FnDomain::Float:
      return type.isFloat();
    case FnDomain::Integer:
      return integer;
    case FnDomain::Any:
      break;
  }
  return true;
}

ArrayRef<ScalarFn> allScalarFns() { return kFns; }

const ScalarFn* findScalarFn(StringRef name) {
  for (const ScalarFn& fn : kFns) {
    if (fn.name == name || (!name.empty() && fn.oldName == name)) return &fn;
  }
  return nullptr;
}

const ScalarFn* findScalarFn(StringRef name, FnKind kind, Release release) {
  const ScalarFn* fn = findScalarFn(name);
  const bool fits = fn != nullptr && fn->kind == kind && fn->releases.contains(release) &&
                    fn->nameIn(release) == name;
  return fits ? fn : nullptr;
}

std::vector<StringRef> scalarFnNames(FnKind kind, Release release) {
  std::vector<StringRef> names;
  for (const ScalarFn& fn : kFns) {
    if (fn.kind == kind && fn.releases.contains(release)) names.push_back(fn.nameIn(release));
  }
  return names;
}

Emitted emitFn(ScalarProgram& program, const ScalarFn& fn, ArrayRef<ScalarId> operands,
               Release release) {
  if (fn.kind == FnKind::Type || operands.size() != arityOf(fn.kind)) {
    return formatted("'{0}' cannot be applied to {1} values", fn.name, operands.size());
  }
  const ScalarType type = program.typeOf(operands.back());
  if (operands.size() > 1 && program.typeOf(operands[operands.size() - 2]) != type) {
    return formatted("'{0}' needs values of one type, but gets {1} and {2}", fn.nameIn(release),
                     program.typeOf(operands[operands.size() - 2]), type);
  }
  if (fn.kind == FnKind::Ternary) {
    const ScalarType condition = program.typeOf(operands[0]);
    if (condition.isBool()) return program.apply(Select, type, operands);
    return formatted("the condition of '{0}' must be i1, not {1}", fn.name, condition);
  }
  const Class on = classOf(type);
  for (const Lowering& lowering : kLowerings) {
    if (lowering.on == on && lowering.releases.contains(release) && lowering.fn == fn.name) {
      return emitLowering(program, lowering, operands, release);
    }
  }
  return refusalOf(fn, type, release);
}

Emitted emitCast(ScalarProgram& program, const ScalarFn& fn, ScalarId value, ScalarType to,
                 Release release) {
  const ScalarType from = program.typeOf(value);
  const bool isUnsigned = fn.name == "cast_unsigned";
  const auto emit = to.isComplex() && from != to ? emitComplexCast : emitRealCast;
  if (const std::optional<ScalarId> cast = emit(program, isUnsigned, value, to, release)) {
    return *cast;
  }
  return formatted("no implicit cast takes {0} to {1}", from, to);
}

}  // namespace oplens
