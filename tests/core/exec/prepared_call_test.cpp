#include "core/exec/prepared_call.h"

#include <gmock/gmock.h>

#include "core/exec/program.h"
#include "core/exec/values/value_syntax.h"
#include "core/exec/values/value_text.h"
#include "tests/core/exec/running.h"

namespace oplens::exec::test {
namespace {

View valueFrom(StringRef text) {
  const ValueSpec spec = *ValueSpec::split(text);
  const View view = *View::allocate(std::make_shared<MemoryBudget>(), *spec.element,
                                    spec.shape.value_or(Indices()));
  EXPECT_EQ(fillFrom(view, *spec.content, 0), std::nullopt);
  return view;
}

class PreparedCalls : public testing::TestWithParam<Engine> {
 protected:
  PreparedCall prepare(StringRef text, bool keepsUndefined = false) {
    program_.emplace(text, settings_);
    return {program_->entries().front().subject,
            {.engine = GetParam(), .keepsUndefined = keepsUndefined}};
  }

 private:
  const FileSettings settings_{.language = Language::Ir};
  std::optional<Program> program_;
};

INSTANTIATE_TEST_SUITE_P(OnBothEngines, PreparedCalls,
                         testing::Values(Engine::Exact, Engine::Fast));

TEST_P(PreparedCalls, SeeNothingOfEarlierOnes) {
  PreparedCall call = prepare(R"(
    memref.global "private" @total : memref<i32> = dense<100>
    func.func @add(%cell: memref<i32>) -> i32 {
      %total = memref.get_global @total : memref<i32>
      %a = memref.load %total[] : memref<i32>
      %b = memref.load %cell[] : memref<i32>
      %sum = arith.addi %a, %b : i32
      memref.store %sum, %total[] : memref<i32>
      memref.store %a, %cell[] : memref<i32>
      return %sum : i32
    })");
  const View five = valueFrom("i32=5");
  for (int again = 0; again < 2; ++again) {
    const Outcome outcome = call.call(five);
    EXPECT_EQ(summaryOf(outcome), "i32=105 i32=100");
    EXPECT_EQ(outcome.results.back().argument, 0U);
  }
  EXPECT_EQ(summaryOf(call.call(valueFrom("f32=5"))), "%cell is memref<i32>, not f32");
  EXPECT_EQ(summaryOf(call.call({})), "@add takes 1 input, not 0");
}

TEST_P(PreparedCalls, EndAtTheirLimitsAndGoOnAfterwards) {
  PreparedCall call = prepare(R"(
    func.func @last(%n: index) -> index {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %c0) -> index {
        %next = arith.xori %sum, %i : index
        scf.yield %next : index
      }
      return %r : index
    })");
  const View endless = valueFrom("index=0x4000000000000000");
  EXPECT_EQ(summaryOf(call.call(endless, {.steps = 1000})), "it takes more than 1000 steps");
  EXPECT_EQ(summaryOf(call.call(endless, {.deadline = std::chrono::steady_clock::now()})),
            "cancelled");
  EXPECT_EQ(summaryOf(call.call(valueFrom("index=3"), {.steps = 1000})), "index=3");
}

TEST_P(PreparedCalls, KeepUndefinedElements) {
  PreparedCall call = prepare(R"(
    func.func @narrow(%x: tensor<2xf32>) -> tensor<2xi8> {
      %r = arith.fptosi %x : tensor<2xf32> to tensor<2xi8>
      return %r : tensor<2xi8>
    })",
                              /*keepsUndefined=*/true);
  const Outcome outcome = call.call(valueFrom("2xf32=7,300"));
  ASSERT_FALSE(outcome.stop);
  EXPECT_EQ(scalarText(outcome.results[0].data.load(0)), "7");
  EXPECT_EQ(outcome.results[0].data.load(1).undefined.cause, Cause::CastOutOfRange);
}

TEST(Repetitions, AreWrittenAndReadBack) {
  const View view = valueFrom("16xi8=7*0,1,1,7*-3");
  EXPECT_EQ(valueText(view), "16xi8=0,0,0,0,0,0,0,1,1,-3,-3,-3,-3,-3,-3,-3");
  EXPECT_EQ(shortValueText(view), "16xi8=7*0,1,1,7*-3");
  EXPECT_EQ(fillFrom(view, "15*0", 0), "16xi8 takes 16 elements or a single one, but there are 15");
  EXPECT_EQ(fillFrom(view, "x*0", 0), "'x*0' is no repetition such as 40*0");
}

}  // namespace
}  // namespace oplens::exec::test
