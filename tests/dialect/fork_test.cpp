// The ops of a fork, generated into a dialect that has ODS and C++ of its own.
#include <gmock/gmock.h>

#include "tests/dialect/dialect_tools.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;

std::string inFunction(StringRef statements) {
  return "func.func @f(%f: memref<4xf32>, %i: memref<4xi8>) {\n" + statements.str() +
         "\nreturn\n}\n";
}

class GeneratedFork : public DialectTools {
 protected:
  static std::string generalized(StringRef statement) {
    const Finished run =
        runTool("acme-opt", {"--linalg-generalize-named-ops"}, inFunction(statement));
    return run.out + run.err;
  }
};

TEST_F(GeneratedFork, BuildsFormulasAndMapsAsOplensDoes) {
  expectSameGenerics("acme-opt", "tests/dialect/project", inFunction(R"(
      acme.bend ins(%f : memref<4xf32>) outs(%f : memref<4xf32>)
      acme.bend {curve = #acme.unary_fn<relu>} ins(%i : memref<4xi8>) outs(%i : memref<4xi8>)
      acme.bend {curve = #acme.unary_fn<sqrt>} ins(%f : memref<4xf32>) outs(%f : memref<4xf32>)
      acme.wrap_around ins(%f, %f : memref<4xf32>, memref<4xf32>) outs(%f, %f : memref<4xf32>, memref<4xf32>)
      acme.wrap_around {step_size = dense<[1, 2]> : tensor<2xi64>}
          ins(%i, %i : memref<4xi8>, memref<4xi8>) outs(%i, %i : memref<4xi8>, memref<4xi8>))"));
}

TEST_F(GeneratedFork, CallsHooksWithTheAttributesInForce) {
  const StringRef operands = " ins(%f : memref<4xf32>) outs(%i : memref<4xi8>)";
  EXPECT_THAT(generalized("acme.narrow" + operands.str()),
              testing::AllOf(HasSubstr("math.floor"), testing::Not(HasSubstr("arith.negf"))));
  EXPECT_THAT(
      generalized("acme.narrow {mode = #acme.round_mode<ceil>, negate = true}" + operands.str()),
      testing::AllOf(HasSubstr("math.ceil"), HasSubstr("arith.negf")));
  EXPECT_THAT(generalized("acme.bend {curve = #acme.unary_fn<popcount>} ins(%i : memref<4xi8>) "
                          "outs(%i : memref<4xi8>)"),
              HasSubstr("math.ctpop"));
}

TEST_F(GeneratedFork, ReportsAFunctionThatItCannotBuild) {
  const auto bend = [](StringRef curve) {
    return generalized("acme.bend {curve = #acme.unary_fn<" + curve.str() +
                       ">} ins(%f : memref<4xf32>) outs(%f : memref<4xf32>)");
  };
  EXPECT_THAT(bend("popcount"), HasSubstr("'acme.bend' cannot apply 'popcount' to 'f32'"));
  EXPECT_THAT(bend("vague"), HasSubstr("'vague', which has no formula and no C++ hook"));
}

TEST_F(GeneratedFork, HasBuildersThatReportWrongTypes) {
  const std::string built = outputOf("acme-opt", {"--print-built-ops"}, {});
  EXPECT_THAT(
      built,
      HasSubstr("acme.narrow ins(%0 : tensor<4xf32>) outs(%1 : tensor<4xi8>) -> tensor<4xi8>"));
  EXPECT_THAT(built, HasSubstr("acme.narrow {mode = #acme.round_mode<ceil>} ins("));
  EXPECT_THAT(built, HasSubstr("'acme.bend' computes 'f32', but its output holds 'i8'"));
  EXPECT_THAT(built, testing::Not(HasSubstr("acme.bend ins")));
}

}  // namespace
}  // namespace oplens::test
