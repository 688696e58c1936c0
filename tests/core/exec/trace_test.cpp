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
              "cannot trace 'result2': this run made no value of that name");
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
  expectTrace(function, "%out[0]",
              "%out[0] = 9\n  comes from memref.store on line 5\n"
              "  #1  %out[0] = 9  memref.store on line 5  from %x = 9\n",
              inputs);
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
  const std::string firstCall =
      "%first[0] = 2  linalg.add on line 2  from %a[0] = 1 (input %a[0]), %a[0] = 1 (input "
      "%a[0])\n";
  const std::string steps = " = 2\n  %a[0] = 1  %a[0] = 1  -> 2\n\n  #1  " + firstCall;
  expectTrace(functions, "result[0]", "result[0]" + steps);
  expectTrace(functions, "%first[0]", "%first[0]" + steps);
  expectTrace(
      functions, "%unused[0]",
      "%unused[0] = 4\n  %a[0] = 2  %a[0] = 2  -> 4\n\n"
      "  #1  %first[0] = 4  linalg.add on line 2  from %a[0] = 2 (#2), %a[0] = 2 (#2)\n  #2  " +
          firstCall);
}

TEST(Trace, FindsTheTileThatComputedAnElement) {
  expectTrace(R"(!s = tensor<1xi8> func.func @f(%a: !t) -> !t {
    %r = scf.forall (%i) in (2) shared_outs(%o = %a) -> !t {
      %s = tensor.extract_slice %a[%i] [1] [1] : !t to !s
      %d = linalg.add ins(%s, %s : !s, !s) outs(%s : !s) -> !s
      scf.forall.in_parallel { tensor.parallel_insert_slice %d into %o[%i] [1] [1] : !s into !t } }
    return %r : !t })",
              "result[0]",
              "result[0] = 2\n  %s[0] = 1  %s[0] = 1  -> 2\n\n"
              "  #1  %d[0] = 2  linalg.add on line 4  %i = 0  from %s[0] = 1 (input %a[0]), %s[0] "
              "= 1 (input %a[0])\n");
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

TEST(Trace, FollowsAnElementThroughLoopsAndStores) {
  expectTrace(R"(func.func @f(%a: !m, %sum: memref<i8>) {
    affine.for %i = 0 to 2 {
      %x = affine.load %a[%i] : !m
      %old = memref.load %sum[] : memref<i8>
      %new = arith.addi %old, %x : i8
      memref.store %new, %sum[] : memref<i8> }
    return })",
              "%sum", R"(%sum = 17
  comes from memref.store on line 6
  #1  %sum = 17  memref.store on line 6  %i = 1  from %new = 17 (#2)
  #2  %new = 17  arith.addi on line 5    %i = 1  from %old = 13 (#3), %x = 4 (input %a[1])
  #3  %sum = 13  memref.store on line 6  %i = 0  from %new = 13 (#4)
  #4  %new = 13  arith.addi on line 5    %i = 0  from %old = 10 (input %sum), %x = 3 (input %a[0])
)",
              {"3,4", "10"});
}

TEST(Trace, FollowsALaneAndLeavesOutWhatIsMaskedOrDiscarded) {
  expectTrace(R"(!v = vector<3xi8> !k = vector<3xi1> func.func @f(%v: !v, %k: !k) -> i8 {
    %w = arith.constant dense<[7, 8, 9]> : !v
    %s = vector.shuffle %v, %w [4, 1, 0] : !v, !v
    %c = arith.select %k, %s, %w : !k, !v
    %r = vector.mask %k { vector.reduction <add>, %c : !v into i8 } : !k -> i8
    return %r : i8 })",
              "result", R"(result = 9
  comes from vector.reduction on line 5
  #1  %r = 9     vector.reduction on line 5  from %c[2] = 1 (#3), %r = 8 (#2)
  #2  %r = 8     vector.reduction on line 5  from %c[0] = 8 (#4), 0
  #3  %c[2] = 1  arith.select on line 4      from %k[2] = 1, %s[2] = 1 (input %v[0])
  #4  %c[0] = 8  arith.select on line 4      from %k[0] = 1, %s[0] = 8 (%w[1])
)",
              {"1,2,3", "1,0,1"});
}

TEST(Trace, NamesTheIterationsOfBranchesAndOfCallers) {
  const Outcome outcome = runIr(R"(func.func @twice(%x: i8) -> i8 {
    %y = arith.addi %x, %x : i8
    return %y : i8 }
  func.func @main(%a: i8) -> i8 {
    %c0 = index.constant 0  %c1 = index.constant 1
    cf.br ^head(%c0, %a : index, i8)
  ^head(%i: index, %x: i8):
    %more = index.cmp sle(%i, %c1)
    cf.cond_br %more, ^body, ^exit
  ^body:
    %y = call @twice(%x) : (i8) -> i8
    %next = index.add %i, %c1
    cf.br ^head(%next, %y : index, i8)
  ^exit:
    %r = arith.subi %x, %a : i8
    return %r : i8 })",
                                {.inputs = {"5"}, .trace = "%r"});
  ASSERT_TRUE(outcome.trace) << summaryOf(outcome);
  EXPECT_EQ(outcome.trace->str(), R"(%r = 15
  comes from arith.subi on line 15
  #1  %r = 15  arith.subi on line 15          from %x = 20 (#2), %a = 5
  #2  %y = 20  arith.addi on line 2   %i = 1  from %x = 10 (#3), %x = 10 (#3)
  #3  %y = 10  arith.addi on line 2   %i = 0  from %x = 5 (input %a), %x = 5 (input %a)
)");
}

TEST(Trace, GoesIntoARegionThatLoads) {
  expectTrace(R"(func.func @f(%a: !t) -> !t {
    %c1 = index.constant 1
    %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%a : !t) {
    ^bb0(%old: i8):
      %last = tensor.extract %a[%c1] : !t
      %new = arith.muli %old, %last : i8
      linalg.yield %new : i8 } -> !t
    return %r : !t })",
              "%r[0]", R"(%r[0] = 12
  starts at 3
  -> 12

  #1  %r[0] = 12  linalg.generic on line 3  from %new = 12 (#2)
  #2  %new = 12   arith.muli on line 6      from %old = 3 (input %a[0]), %last = 4 (input %a[1])
)",
              {"3,4"});
}

TEST(Trace, RunsAgainForWhatItCouldNotKeepAndEndsALongChain) {
  // More lanes than a run keeps lie between the steps of the sum.
  const Outcome far = runIr(R"(!v = vector<70000xi8> func.func @f(%a: i8, %v: !v) -> i8 {
    %first = arith.addi %a, %a : i8
    %other = arith.addi %v, %v : !v
    %second = arith.muli %first, %a : i8
    return %second : i8 })",
                            {.inputs = {"3", "1"}, .trace = "result"});
  ASSERT_TRUE(far.trace) << summaryOf(far);
  ASSERT_EQ(far.trace->chain.size(), 2U);
  EXPECT_EQ(far.trace->chain[1].element, "%first");
  EXPECT_FALSE(far.trace->isChainCut);

  const Outcome deep = runIr(R"(func.func @f(%a: i32) -> i32 {
    %r = affine.for %i = 0 to 300 iter_args(%x = %a) -> i32 {
      %y = arith.addi %x, %a : i32
      affine.yield %y : i32 }
    return %r : i32 })",
                             {.inputs = {"1"}, .trace = "result"});
  ASSERT_TRUE(deep.trace) << summaryOf(deep);
  EXPECT_EQ(deep.trace->chain.size(), Trace::kMaxLinks);
  EXPECT_EQ(deep.trace->chain.back().value, "46");
  EXPECT_THAT(deep.trace->str(),
              testing::EndsWith("\n  and over 224 more; --format json has those\n"));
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
