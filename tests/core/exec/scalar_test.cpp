#include <gtest/gtest.h>

#include "core/exec/scalar/apply.h"
#include "core/exec/stop.h"
#include "core/exec/values/value_syntax.h"
#include "core/exec/values/value_text.h"

namespace oplens::exec {
namespace {

using enum ScalarOp;

struct Case {
  ScalarOp op;
  StringRef from;
  std::vector<StringRef> operands;
  StringRef result;
  StringRef to = from;
  uint32_t immediate = 0;
};

void check(ArrayRef<Case> cases) {
  for (const Case& row : cases) {
    std::vector<Scalar> values;
    std::vector<const Scalar*> operands;
    values.reserve(row.operands.size());
    for (const StringRef text : row.operands) {
      operands.push_back(&values.emplace_back(*parseScalar(text, *ScalarType::parse(row.from))));
    }
    std::string result;
    try {
      result = scalarText(apply({row.op, *ScalarType::parse(row.to), row.immediate}, operands));
    } catch (const Stop& stop) {
      result = stop.message;
    }
    EXPECT_EQ(result, row.result.str())
        << infoOf(row.op).name.str() << " " << row.operands[0].str();
  }
}

TEST(Scalars, TheNaNOfAScaleStaysOne) {
  if (!isSupported(ScalarType::floating(FloatFormat::F8E8M0FNU)))
    GTEST_SKIP() << "APFloat lacks it";
  check({{ExtF, "f8E8M0FNU", {"0xFF"}, "nan", "f32"}});
}

TEST(Scalars, FloatsAreFlushedConvertedAndOrdered) {
  check({{FlushDenormals, "f32", {"-1e-40"}, "-0"},
         {FlushDenormals, "f16", {"0.5"}, "0.5"},
         {ConvertF, "f16", {"259"}, "260", "bf16"},
         {ConvertF, "f16", {"259"}, "258", "bf16", static_cast<uint32_t>(Rounding::TowardZero)},
         {MaximumNumF, "f32", {"nan", "2"}, "2"},
         {MinimumNumF, "f32", {"0", "-0.0"}, "-0"}});
}

TEST(Scalars, IntegersWrapAtAnyWidth) {
  check({{AddI, "i3", {"3", "1"}, "-4"},
         {MulI, "i128", {"18446744073709551616", "-4"}, "-73786976294838206464"},
         {MaxSI, "i1", {"1", "0"}, "0"},
         {MulUIExtended, "i8", {"255", "255"}, "-2", "i8", 1},
         {AddUIExtended, "i8", {"255", "1"}, "1", "i1", 1},
         {SubUIExtended, "i8", {"1", "2"}, "-1"},
         {SubUIExtended, "i8", {"1", "255"}, "1", "i1", 1},
         {SubUIExtended, "i8", {"2", "2"}, "0", "i1", 1},
         {IPowI, "i32", {"-1", "-3"}, "-1"},
         {CtLz, "i7", {"0"}, "7"}});
}

TEST(Scalars, DivisionsRoundTheirOwnWay) {
  check({{DivSI, "i8", {"-7", "2"}, "-3"},
         {FloorDivSI, "i8", {"-7", "2"}, "-4"},
         {CeilDivSI, "i8", {"7", "2"}, "4"},
         {CeilDivUI, "i8", {"255", "2"}, "-128"},
         {RemSI, "i8", {"-7", "2"}, "-1"},
         {RemUI, "i8", {"1", "0"}, "division by zero"},
         {DivSI, "i8", {"-128", "-1"}, "dividing -128 by -1 overflows i8"}});
}

TEST(Scalars, BrokenPromisesGivePoison) {
  check({{ShLI, "i8", {"1", "8"}, "poison"},
         {AddI, "i8", {"127", "1"}, "poison", "i8", kNoSignedWrap},
         {AddI, "i8", {"127", "1"}, "-128", "i8", kNoUnsignedWrap},
         {DivUI, "i8", {"7", "2"}, "poison", "i8", kExact},
         {ExtUI, "i8", {"-1"}, "poison", "i16", kNonNegative},
         {UIToFP, "i8", {"127"}, "127", "f32", kNonNegative},
         {FPToSI, "f32", {"128"}, "poison", "i8"},
         {FPToSI, "f32", {"-128.9"}, "-128", "i8"},
         {FPToUI, "f32", {"-0.9"}, "0", "i8"},
         {FPToUI, "f32", {"nan"}, "poison", "i8"}});
}

TEST(Scalars, FloatsRoundOnceToTheirOwnType) {
  check({{AddF, "f16", {"2048", "1"}, "2048"},
         {AddF, "f8E4M3FN", {"448", "448"}, "nan"},
         {Fma, "f32", {"16777215", "16777215", "-281474943156224"}, "1"},
         {SIToFP, "i32", {"16842753"}, "16908288", "bf16"},
         {SIToFP, "i1", {"1"}, "-1", "f32"},
         {TruncF, "f32", {"2049"}, "2050", "f16", static_cast<uint32_t>(Rounding::Upward)},
         {ExpM1, "f64", {"1e-20"}, "1e-20"},
         {MaximumF, "f32", {"-0", "0"}, "0"},
         {MaximumF, "f32", {"1", "nan"}, "nan"},
         {MinNumF, "f32", {"nan", "1"}, "1"},
         {Round, "f32", {"-2.5"}, "-3"},
         {RoundEven, "f32", {"-0.5"}, "-0"}});
}

TEST(Scalars, ComplexNumbers) {
  check({{ComplexMul, "complex<f32>", {"1+2i", "3-4i"}, "11+2i"},
         {ComplexDiv, "complex<f32>", {"11+2i", "3-4i"}, "1+2i"},
         {ComplexDiv, "complex<f32>", {"1-1i", "0"}, "inf-infi"},
         {ComplexAbs, "complex<f64>", {"3e300+4e300i"}, "5e+300", "f64"},
         {ComplexSqrt, "complex<f32>", {"-4"}, "0+2i"}});
}

// The values are those of MLIR's expansion, but for a scale of 0, which that flushes.
TEST(Casts, AScaleCountsOnlyByItsExponent) {
  check({{ScalingExtF, "f16", {"1.5", "4"}, "6", "f32"},
         {ScalingExtF, "f16", {"-3", "7.9"}, "-12", "f32"},
         {ScalingExtF, "f16", {"7", "-2"}, "14", "f32"},
         {ScalingExtF, "f16", {"2", "1e-7"}, "2.3841858e-07", "f32"},
         {ScalingExtF, "f16", {"2", "inf"}, "nan", "f32"},
         {ScalingExtF, "f16", {"2", "0"}, "1.1754944e-38", "f32"},
         {ScalingTruncF, "f32", {"-3", "7.9"}, "-0.75", "f16"},
         {ScalingTruncF, "f32", {"0.1", "0.3"}, "0.4", "f16"},
         {ScalingTruncF, "f32", {"2", "nan"}, "nan", "f16"}});
}

}  // namespace
}  // namespace oplens::exec
