#include <gmock/gmock.h>

#include "tests/core/exec/running.h"

namespace oplens::exec::test {
namespace {

/// On both engines. `!t` and `!m` are a tensor and a memref of two `i8`.
void expectTrace(StringRef function, const std::string& element, StringRef wanted,
                 const std::vector<std::string>& inputs = {}) {
  const std::string text = "!t = tensor<2xi8> !m = memref<2xi8> " + function.str();
  for (const Engine engine : {Engine::Exact, Engine::Fast}) {
    const Outcome outcome = runIr(text, {.inputs = inputs, .trace = element, .engine = engine});
    EXPECT_EQ(outcome.trace ? outcome.trace->str() : summaryOf(outcome), wanted.str());
  }
}

TEST(Trace, CountsResultsAsTheyAreShown) {
  const StringRef function = R"(func.func @f(%a: !m, %saved: !m, %sum: !m) {
    memref.copy %a, %saved : !m to !m
    linalg.add ins(%a, %a : !m, !m) outs(%sum : !m)
    return })";
  expectTrace(function, "result0[1]", "%saved[1] = 2\n  comes from the input %a[1]\n");
  expectTrace(function, "result1[1]", "%sum[1] = 4\n  %a[1] = 2  %a[1] = 2  -> 4\n");
  expectTrace(function, "result2[1]",
              "cannot trace 'result2': this run made no tensor or memref of that name");
}

TEST(Trace, FollowsTheReturnThatWasTaken) {
  const StringRef function = R"(func.func @f(%c: i1, %a: !t) -> !t {
    %p = linalg.add ins(%a, %a : !t, !t) outs(%a : !t) -> !t
    %q = linalg.mul ins(%a, %a : !t, !t) outs(%a : !t) -> !t
    cf.cond_br %c, ^a, ^b
  ^a:
    return %p : !t
  ^b:
    return %q : !t })";
  expectTrace(function, "result[0]", "result[0] = 6\n  %a[0] = 3  %a[0] = 3  -> 6\n", {"1", "3"});
  expectTrace(function, "result[0]", "result[0] = 9\n  %a[0] = 3  %a[0] = 3  -> 9\n", {"0", "3"});
}

TEST(Trace, SeesWhatOverwroteAnElement) {
  const StringRef function = R"(func.func @f(%a: !m, %out: !m, %x: i8) -> !t {
    %c0 = arith.constant 0 : index
    linalg.add ins(%a, %a : !m, !m) outs(%out : !m)
    %before = bufferization.to_tensor %out : !m to !t
    memref.store %x, %out[%c0] : !m
    %last = memref.subview %out[1] [1] [1] : !m to memref<1xi8, strided<[1], offset: 1>>
    linalg.fill ins(%x : i8) outs(%last : memref<1xi8, strided<[1], offset: 1>>)
    return %before : !t })";
  const std::vector<std::string> inputs{"1,2", "0", "9"};
  expectTrace(function, "%out[0]", "%out[0] = 9\n  comes from memref.store on line 5\n", inputs);
  expectTrace(function, "%out[1]",
              "%out[1] = 9\n  computed as element [0] of linalg.fill on line 7\n  %x = 9  -> 9\n",
              inputs);
  expectTrace(function, "%before[0]", "%before[0] = 2\n  %a[0] = 1  %a[0] = 1  -> 2\n", inputs);
}

TEST(Trace, TellsTheCallsOfOneFunctionApart) {
  const StringRef functions = R"(func.func @twice(%a: !t) -> !t {
    %first = linalg.add ins(%a, %a : !t, !t) outs(%a : !t) -> !t
    return %first : !t }
  func.func @main(%a: !t) -> !t {
    %first = call @twice(%a) : (!t) -> !t
    %second = call @twice(%first) : (!t) -> !t
    %unused = tensor.cast %second : !t to tensor<?xi8>
    return %first : !t })";
  expectTrace(functions, "result[0]", "result[0] = 2\n  %a[0] = 1  %a[0] = 1  -> 2\n");
  expectTrace(functions, "%first[0]", "%first[0] = 2\n  %a[0] = 1  %a[0] = 1  -> 2\n");
  expectTrace(functions, "%unused[0]", "%unused[0] = 4\n  %a[0] = 2  %a[0] = 2  -> 4\n");
}

TEST(Trace, FindsTheTileThatComputedAnElement) {
  expectTrace(R"(!s = tensor<1xi8> func.func @f(%a: !t) -> !t {
    %r = scf.forall (%i) in (2) shared_outs(%o = %a) -> !t {
      %s = tensor.extract_slice %a[%i] [1] [1] : !t to !s
      %d = linalg.add ins(%s, %s : !s, !s) outs(%s : !s) -> !s
      scf.forall.in_parallel { tensor.parallel_insert_slice %d into %o[%i] [1] [1] : !s into !t } }
    return %r : !t })",
              "result[0]", "result[0] = 2\n  %s[0] = 1  %s[0] = 1  -> 2\n");
}

TEST(Trace, LeavesAnElementThatAnOpSkipsToItsEarlierWriter) {
  expectTrace(R"(func.func @f(%a: tensor<1xi8>) -> !t {
    %z = arith.constant dense<7> : !t
    %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (2 * i)>],
        iterator_types = ["parallel"]} ins(%a : tensor<1xi8>) outs(%z : !t) {
    ^bb0(%x: i8, %y: i8):
      linalg.yield %x : i8 } -> !t
    return %r : !t })",
              "%r[1]", "%r[1] = 7\n  comes from arith.constant on line 2\n");
}

TEST(Trace, RunsAgainFromTheSameStateAndPrintsOnce) {
  const Outcome outcome = runIr(R"(!m = memref<2xi8>
  memref.global @g : !m = dense<3>
  func.func @f() {
    vector.print str "once"
    %g = memref.get_global @g : !m
    %freed = memref.alloc() : !m
    linalg.add ins(%g, %g : !m, !m) outs(%freed : !m)
    memref.copy %freed, %g : !m to !m
    memref.dealloc %freed : !m
    return })",
                                {.trace = "%freed[1]"});
  ASSERT_TRUE(outcome.trace) << summaryOf(outcome);
  EXPECT_EQ(outcome.trace->str(), "%freed[1] = 6\n  %g[1] = 3  %g[1] = 3  -> 6\n");
  EXPECT_EQ(outcome.printed, "once");
}

}  // namespace
}  // namespace oplens::exec::test
