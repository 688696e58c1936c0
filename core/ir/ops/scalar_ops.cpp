#include "core/ir/ops/rows.h"

namespace oplens::ir::rows {
namespace {

using enum ScalarOp;

constexpr StringRef kOneToOne = "x -> result: x";
constexpr StringRef kTwoToOne = "lhs, rhs: lhs -> result: lhs";
constexpr StringRef kTwoToBool = "lhs, rhs: lhs -> result: bool(lhs)";
constexpr StringRef kThreeToOne = "a, b: a, c: a -> result: a";
constexpr StringRef kScaled = "x, scale -> result";

constexpr Syntax kUnary{kOneToOne, "%x #attrs : !x"};
constexpr Syntax kBinary{kTwoToOne, "%lhs, %rhs #attrs : !lhs"};
constexpr Syntax kWrapping{kTwoToOne, "%lhs, %rhs #overflow<18+> #attrs : !lhs"};
constexpr Syntax kExact{kTwoToOne, "%lhs, %rhs #unit<isExact exact 22+> #attrs : !lhs"};
constexpr Syntax kWithCarry{"lhs, rhs: lhs -> sum: lhs, carry", "%lhs, %rhs #attrs : !lhs, !carry"};
constexpr Syntax kWideProduct{"lhs, rhs: lhs -> low: lhs, high: lhs", kBinary.format};
constexpr Syntax kCompareIntegers{kTwoToBool, "#predicate, %lhs, %rhs #attrs : !lhs"};
constexpr Syntax kSelect{"condition: i1, a, b: a -> result: a",
                         "%condition, %a, %b #attrs : #custom"};

constexpr Syntax kFloatUnary{kOneToOne, "%x #fastmath<16+> #attrs : !x"};
constexpr Syntax kFloatBinary{kTwoToOne, "%lhs, %rhs #fastmath<16+> #attrs : !lhs"};
constexpr Syntax kRounded{kTwoToOne, "%lhs, %rhs #rounding<23+> #fastmath<16+> #attrs : !lhs"};
constexpr Syntax kFma{kThreeToOne, "%a, %b, %c #rounding<23+> #fastmath<16+> #attrs : !a"};
constexpr Syntax kClamp{kThreeToOne, "%a to [%b, %c] #fastmath #attrs : !a"};
constexpr Syntax kFloatPair{"x -> sin: x, cos: x", kFloatUnary.format};
constexpr Syntax kFloatTest{"x -> result: bool(x)", "%x #fastmath<main> #attrs : !x"};
constexpr Syntax kCompareFloats{kTwoToBool, "#predicate, %lhs, %rhs #fastmath<18+> #attrs : !lhs"};
constexpr Syntax kIntegerPower{"base, power -> result: base",
                               "%base, %power #fastmath #attrs : !base, !power"};

constexpr Syntax kFromUnsigned{kCast.signature,
                               "%source #unit<nonNeg nneg 23+> #attrs : !source to !result"};
constexpr Syntax kTruncI{kCast.signature, "%source #overflow<21+> #attrs : !source to !result"};
constexpr Syntax kExtF{kCast.signature, "%source #fastmath<18+> #attrs : !source to !result"};
constexpr Syntax kTruncF{kCast.signature,
                         "%source #rounding<18+> #fastmath<18+> #attrs : !source to !result"};
constexpr Syntax kScalingExtF{kScaled, "%x, %scale #fastmath #attrs : !x, !scale to !result"};
constexpr Syntax kScalingTruncF{kScaled,
                                "%x, %scale #rounding #fastmath #attrs : !x, !scale to !result"};

constexpr Syntax kComplexUnary{kOneToOne, "%x #fastmath<18+> #attrs : !x"};
constexpr Syntax kComplexBinary{kTwoToOne, "%lhs, %rhs #fastmath<18+> #attrs : !lhs"};
constexpr Syntax kComplexTest{kTwoToBool, kBinary.format};
constexpr Syntax kToPart{"x -> result: part(x)", kComplexUnary.format};
constexpr Syntax kFromParts{"real: part(result), imaginary: part(result) -> result",
                            "%real, %imaginary #attrs : !result"};

constexpr ScalarRow kScalarOps[] = {
    {AddI, since(V14), kWrapping, "Adds two integers, wrapping around."},
    {SubI, since(V14), kWrapping, "Subtracts two integers, wrapping around."},
    {MulI, since(V14), kWrapping, "Multiplies two integers, wrapping around."},
    {ShLI, since(V14), kWrapping, "Shifts an integer left."},
    {DivSI, since(V14), kExact, "Divides signed integers, rounding towards zero."},
    {DivUI, since(V14), kExact, "Divides unsigned integers, rounding down."},
    {ShRSI, since(V14), kExact, "Shifts an integer right, copying its sign bit."},
    {ShRUI, since(V14), kExact, "Shifts an integer right, filling with zeros."},
    {CeilDivSI, since(V14), kBinary, "Divides signed integers, rounding up."},
    {CeilDivUI, since(V14), kBinary, "Divides unsigned integers, rounding up."},
    {FloorDivSI, since(V14), kBinary, "Divides signed integers, rounding down."},
    {RemSI, since(V14), kBinary, "The signed remainder, with the sign of the dividend."},
    {RemUI, since(V14), kBinary, "The unsigned remainder."},
    {AndI, since(V14), kBinary, "Bitwise and."},
    {OrI, since(V14), kBinary, "Bitwise or."},
    {XOrI, since(V14), kBinary, "Bitwise exclusive or."},
    {MaxSI, since(V14), kBinary, "The larger of two signed integers."},
    {MaxUI, since(V14), kBinary, "The larger of two unsigned integers."},
    {MinSI, since(V14), kBinary, "The smaller of two signed integers."},
    {MinUI, since(V14), kBinary, "The smaller of two unsigned integers."},
    {AddUIExtended, since(V16), kWithCarry, "The sum of two unsigned integers, and its carry."},
    {SubUIExtended, since(V23), kWithCarry,
     "The difference of two unsigned integers, and its borrow."},
    {MulSIExtended, since(V16), kWideProduct, "The low and high halves of a signed product."},
    {MulUIExtended, since(V16), kWideProduct, "The low and high halves of an unsigned product."},
    {CmpI, since(V14), kCompareIntegers, "Compares two integers."},
    {AddF, since(V14), kRounded, "Adds two floats."},
    {SubF, since(V14), kRounded, "Subtracts two floats."},
    {MulF, since(V14), kRounded, "Multiplies two floats."},
    {DivF, since(V14), kRounded, "Divides two floats."},
    {RemF, since(V14), kFloatBinary, "The remainder of two floats, with the sign of the dividend."},
    {NegF, since(V14), kFloatUnary, "Flips the sign of a float."},
    {MaximumF, since(V18), kFloatBinary, "The larger float, or NaN if either is."},
    {MinimumF, since(V18), kFloatBinary, "The smaller float, or NaN if either is."},
    {MaxNumF, since(V18), kFloatBinary, "The larger float, ignoring a NaN."},
    {MinNumF, since(V18), kFloatBinary, "The smaller float, ignoring a NaN."},
    {MaximumNumF, since(Main), kFloatBinary,
     "The larger float, ignoring a NaN; 0.0 is above -0.0."},
    {MinimumNumF, since(Main), kFloatBinary,
     "The smaller float, ignoring a NaN; -0.0 is below 0.0."},
    {FlushDenormals, since(V23), kFloatUnary, "Replaces a subnormal float by a zero of its sign."},
    {CmpF, since(V14), kCompareFloats, "Compares two floats."},
    {Select, since(Feb2022), kSelect, "Picks one of two values by a condition."},
    {ExtSI, since(V14), kCast, "Widens an integer, copying its sign bit."},
    {ExtUI, since(V14), kFromUnsigned, "Widens an integer with zeros."},
    {SIToFP, since(V14), kCast, "Converts a signed integer to a float."},
    {UIToFP, since(V14), kFromUnsigned, "Converts an unsigned integer to a float."},
    {FPToSI, since(V14), kCast, "Converts a float to a signed integer, rounding towards zero."},
    {FPToUI, since(V14), kCast, "Converts a float to an unsigned integer, rounding towards zero."},
    {IndexCast, since(V14), kCast, "Converts between index and a signed integer."},
    {Bitcast, since(V14), kCast, "Reads the same bits as another type."},
    {IndexCastUI, since(V16), kFromUnsigned, "Converts between index and an unsigned integer."},
    {TruncI, since(V14), kTruncI, "Keeps the low bits of an integer."},
    {ExtF, since(V14), kExtF, "Widens a float."},
    {TruncF, since(V14), kTruncF, "Rounds a float to a narrower type."},
    {ConvertF, since(V23), kTruncF, "Rounds a float to another type of the same width."},
    {ScalingExtF, since(V21), kScalingExtF, "Widens a float and multiplies it by a scale."},
    {ScalingTruncF, since(V21), kScalingTruncF, "Divides a float by a scale and narrows it."},

    {Atan, kAlways, kFloatUnary, "The inverse tangent."},
    {Cos, kAlways, kFloatUnary, "The cosine."},
    {Sin, kAlways, kFloatUnary, "The sine."},
    {Exp, kAlways, kFloatUnary, "e raised to a float."},
    {Exp2, kAlways, kFloatUnary, "2 raised to a float."},
    {ExpM1, kAlways, kFloatUnary, "exp(x) - 1, accurate near zero."},
    {Log, kAlways, kFloatUnary, "The natural logarithm."},
    {Log10, kAlways, kFloatUnary, "The logarithm to base 10."},
    {Log1p, kAlways, kFloatUnary, "log(1 + x), accurate near zero."},
    {Log2, kAlways, kFloatUnary, "The logarithm to base 2."},
    {Rsqrt, kAlways, kFloatUnary, "1 / sqrt(x)."},
    {Sqrt, kAlways, kFloatUnary, "The square root."},
    {Tanh, kAlways, kFloatUnary, "The hyperbolic tangent."},
    {Ceil, since(V14), kFloatUnary, "Rounds a float up to a whole number."},
    {Floor, since(V14), kFloatUnary, "Rounds a float down to a whole number."},
    {Erf, since(V14), kFloatUnary, "The error function."},
    {Round, since(V15), kFloatUnary, "Rounds to the nearest whole number, ties away from zero."},
    {Tan, since(V15), kFloatUnary, "The tangent."},
    {AbsF, since(V16), kFloatUnary, "The absolute value of a float."},
    {Cbrt, since(V16), kFloatUnary, "The cube root."},
    {RoundEven, since(V16), kFloatUnary, "Rounds to the nearest whole number, ties to even."},
    {Trunc, since(V16), kFloatUnary, "Rounds a float towards zero."},
    {Acos, since(V18), kFloatUnary, "The inverse cosine."},
    {Acosh, since(V18), kFloatUnary, "The inverse hyperbolic cosine."},
    {Asin, since(V18), kFloatUnary, "The inverse sine."},
    {Asinh, since(V18), kFloatUnary, "The inverse hyperbolic sine."},
    {Atanh, since(V18), kFloatUnary, "The inverse hyperbolic tangent."},
    {Cosh, since(V18), kFloatUnary, "The hyperbolic cosine."},
    {Sinh, since(V18), kFloatUnary, "The hyperbolic sine."},
    {Erfc, since(V21), kFloatUnary, "1 - erf(x), accurate for large x."},
    {Atan2, kAlways, kFloatBinary, "The angle of the point (rhs, lhs)."},
    {PowF, kAlways, kFloatBinary, "Raises a float to a float power."},
    {CopySign, since(V14), kFloatBinary, "The magnitude of one float with the sign of another."},
    {Fma, since(V14), kFma, "a * b + c, rounded once."},
    {ClampF, since(V22), kClamp, "Limits a float to a range."},
    {SinCos, since(V22), kFloatPair, "The sine and the cosine."},
    {IsFinite, since(V21), kFloatTest, "Whether a float is neither infinite nor NaN."},
    {IsInf, since(V21), kFloatTest, "Whether a float is infinite."},
    {IsNaN, since(V21), kFloatTest, "Whether a float is NaN."},
    {IsNormal, since(V21), kFloatTest, "Whether a float is finite, not zero and not subnormal."},
    {FPowI, since(V16), kIntegerPower, "Raises a float to an integer power."},
    {CtLz, since(V14), kUnary, "Counts leading zero bits."},
    {CtPop, since(V14), kUnary, "Counts set bits."},
    {CtTz, since(V14), kUnary, "Counts trailing zero bits."},
    {AbsI, since(V16), kUnary, "The absolute value of a signed integer."},
    {IPowI, since(V16), kBinary, "Raises a signed integer to an integer power."},

    {ComplexAdd, kAlways, kComplexBinary, "Adds two complex numbers."},
    {ComplexSub, kAlways, kComplexBinary, "Subtracts two complex numbers."},
    {ComplexMul, kAlways, kComplexBinary, "Multiplies two complex numbers."},
    {ComplexDiv, kAlways, kComplexBinary, "Divides two complex numbers."},
    {ComplexPow, since(V15), kComplexBinary, "Raises to a complex power."},
    {ComplexAtan2, since(V15), kComplexBinary, "The complex two-argument inverse tangent."},
    {ComplexNeg, kAlways, kComplexUnary, "Negates both parts."},
    {ComplexSign, kAlways, kComplexUnary, "z / abs(z), or zero."},
    {ComplexExp, kAlways, kComplexUnary, "e raised to a complex number."},
    {ComplexLog, kAlways, kComplexUnary, "The complex natural logarithm."},
    {ComplexLog1p, kAlways, kComplexUnary, "log(1 + z)."},
    {ComplexConj, since(V15), kComplexUnary, "Negates the imaginary part."},
    {ComplexExpM1, since(V15), kComplexUnary, "exp(z) - 1."},
    {ComplexSqrt, since(V15), kComplexUnary, "The complex square root."},
    {ComplexRsqrt, since(V15), kComplexUnary, "1 / sqrt(z)."},
    {ComplexSin, since(V15), kComplexUnary, "The complex sine."},
    {ComplexCos, since(V15), kComplexUnary, "The complex cosine."},
    {ComplexTan, since(V15), kComplexUnary, "The complex tangent."},
    {ComplexTanh, since(V15), kComplexUnary, "The complex hyperbolic tangent."},
    {ComplexPowI, since(V22), kIntegerPower, "Raises a complex number to an integer power."},
    {ComplexAbs, kAlways, kToPart, "The distance from zero."},
    {ComplexRe, kAlways, kToPart, "The real part."},
    {ComplexIm, kAlways, kToPart, "The imaginary part."},
    {ComplexAngle, since(V15), kToPart, "The angle to the real axis."},
    {ComplexEq, kAlways, kComplexTest, "Whether both parts are equal."},
    {ComplexNeq, kAlways, kComplexTest, "Whether either part differs."},
    {ComplexCreate, kAlways, kFromParts, "Makes a complex number from its two parts."},
    {ComplexBitcast, since(V17), kCast,
     "Reads the bits of a complex number as one number, or the reverse."},
};

}  // namespace

ArrayRef<ScalarRow> scalarOps() { return kScalarOps; }

}  // namespace oplens::ir::rows
