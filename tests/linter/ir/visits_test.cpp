// A rule is shown the ops that it says it visits.
#include <gmock/gmock.h>

#include "linter/ir_lint.h"
#include "linter/rules/ir/linalg_ops.h"

namespace oplens::linter {
namespace {

using testing::ElementsAre;

constexpr StringRef kOpsOfEveryKind = R"(module {
  func.func @sound(%x: f32, %m: memref<4xf32>) {
    acme.launch {
      %y = arith.negf %x : f32
    }
    linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
    linalg.softmax dimension(0) ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
    return
  }
  @@
  func.func @faulty(%x: f32) {
    %wrong = arith.addi %x, %x : f32
    %unread = arith.addf %x %x : f32
    %announced = arith.mulf %x, %x : f32  // expected-error {{here}}
  }
})";

void reportName(const OpContext& context, Reporter& out) {
  out.report(context.op.nameRange, context.op.name.str());
}

std::vector<std::string> namesVisited(OpPredicate visits, size_t blanks,
                                      bool visitsUnsound = false) {
  const auto [head, tail] = kOpsOfEveryKind.split("@@");
  const std::string text = head.str() + std::string(blanks, ' ') + tail.str();
  const Rule rule{
      .name = "name", .visits = visits, .visitsUnsound = visitsUnsound, .checkOp = reportName};
  std::vector<std::string> names;
  for (const Diagnostic& found : lintIr(*ir::File::parse(text), {}, &rule)) {
    names.push_back(found.message);
  }
  return names;
}

/// With the blanks that make the file small, or large enough for several threads.
class Visits : public testing::TestWithParam<size_t> {};

TEST_P(Visits, AnyOpIncludesUnknownAndFaultyOnes) {
  EXPECT_THAT(namesVisited(anyOp, GetParam(), /*visitsUnsound=*/true),
              ElementsAre("func.func", "acme.launch", "arith.negf", "linalg.fill", "linalg.softmax",
                          "func.return", "arith.addi"));
}

TEST_P(Visits, SoundOpsAreOfEveryKnownDialect) {
  EXPECT_THAT(namesVisited(anyOp, GetParam()), ElementsAre("func.func", "arith.negf", "linalg.fill",
                                                           "linalg.softmax", "func.return"));
}

TEST_P(Visits, StructuredOpsAreSomeOfLinalgs) {
  EXPECT_THAT(namesVisited(isLinalg, GetParam()), ElementsAre("linalg.fill", "linalg.softmax"));
  EXPECT_THAT(namesVisited(ir::isStructured, GetParam()), ElementsAre("linalg.fill"));
}

INSTANTIATE_TEST_SUITE_P(Sizes, Visits, testing::Values(0, 1 << 20));

}  // namespace
}  // namespace oplens::linter
