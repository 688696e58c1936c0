#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "core/types/scalar_fn.h"

namespace oplens {
namespace {

using testing::HasSubstr;

std::string reread(StringRef text) {
  const auto constant = parseScalarConstant(text);
  return constant ? constant->str() : constant.error();
}

/// The ops that a function becomes, or its refusal. A cast's second type is its target.
std::string opsOf(StringRef name, ArrayRef<StringRef> types, Release release = kNewestRelease) {
  const ScalarFn& fn = *findScalarFn(name);
  ScalarProgram program;
  SmallVector<ScalarId> operands;
  for (const StringRef type : types) {
    operands.push_back(program.argument(operands.size(), *ScalarType::parse(type)));
  }
  const auto value = fn.kind == FnKind::Type ? emitCast(program, fn, 0, program.typeOf(1), release)
                                             : emitFn(program, fn, operands, release);
  if (!value) return value.error();
  SmallVector<StringRef> names;
  for (const ScalarInstruction& step : program.instructions) {
    if (step.kind == ScalarInstruction::Kind::Apply) names.push_back(infoOf(step.op).name);
  }
  return llvm::join(names, " ");
}

TEST(ScalarConstants, ReadAsInMlir) {
  EXPECT_EQ(reread("2"), "2 : i64");
  EXPECT_EQ(reread("0.5"), "5.000000e-01 : f64");
  EXPECT_EQ(reread("255 : i8"), "-1 : i8");
  EXPECT_EQ(reread("- 128:i8"), "-128 : i8");
  EXPECT_EQ(reread("1.e999 : f32"), "0x7F800000 : f32");
  EXPECT_EQ(reread("0x3C00 : f16"), "1.000000e+00 : f16");
  EXPECT_EQ(reread("2.3283064365386963e-10"), "2.3283064365386963E-10 : f64");
  EXPECT_EQ(reread("1 : i1"), "true");
}

TEST(ScalarConstants, SayWhyTheyAreInvalid) {
  EXPECT_EQ(reread("300 : i8"), "300 does not fit in i8");
  EXPECT_EQ(reread("-129 : i8"), "-129 does not fit in i8");
  EXPECT_EQ(reread("128 : si8"), "128 does not fit in si8");
  EXPECT_THAT(reread("2 : f32"), HasSubstr("2.0"));
  EXPECT_THAT(reread("0.5 : i64"), HasSubstr("cannot hold"));
  EXPECT_THAT(reread("1e3 : f32"), HasSubstr("not a number"));
  EXPECT_THAT(reread("-0 : i32"), HasSubstr("-0"));
}

TEST(ScalarFns, CastsFollowTheSign) {
  EXPECT_EQ(opsOf("cast_signed", {"i8", "i32"}), "arith.extsi");
  EXPECT_EQ(opsOf("cast_unsigned", {"i8", "f32"}), "arith.uitofp");
  EXPECT_EQ(opsOf("cast_unsigned", {"index", "i32"}), "arith.index_cast");
  EXPECT_EQ(opsOf("cast", {"ui8", "ui8"}), "");
  EXPECT_EQ(opsOf("cast_signed", {"i8", "complex<f32>"}), "arith.sitofp complex.create");
  EXPECT_EQ(opsOf("cast_signed", {"f16", "bf16"}), "no implicit cast takes f16 to bf16");
  EXPECT_EQ(opsOf("cast_signed", {"i32", "index"}), "no implicit cast takes i32 to index");
}

TEST(ScalarFns, DifferByRelease) {
  EXPECT_EQ(opsOf("add", {"i1", "i1"}, Release::V14), "arith.addi");
  EXPECT_EQ(opsOf("add", {"i1", "i1"}), "arith.ori");
  EXPECT_EQ(opsOf("max", {"f32", "f32"}, Release::V13), "arith.cmpf arith.select");
  EXPECT_EQ(opsOf("max_unsigned", {"f32", "f32"}, Release::V21), "arith.maximumf");
  EXPECT_EQ(opsOf("max_unsigned", {"f32", "f32"}), "'max_unsigned' does not take f32 in LLVM 23");
  EXPECT_EQ(findScalarFn("max", FnKind::Binary, Release::V15), nullptr);
}

TEST(ScalarFns, NeverConvert) {
  EXPECT_EQ(opsOf("exp", {"i32"}), "'exp' takes only floats, not i32");
  EXPECT_THAT(opsOf("mul", {"i8", "i32"}), HasSubstr("one type"));
  EXPECT_THAT(opsOf("select", {"i8", "f32", "f32"}), HasSubstr("must be i1"));
}

}  // namespace
}  // namespace oplens
