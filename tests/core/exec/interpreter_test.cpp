#include <gmock/gmock.h>

#include "core/exec/entries.h"
#include "core/ir/file.h"
#include "tests/core/exec/running.h"

namespace oplens::exec::test {
namespace {

constexpr uint64_t kTensorBytes = 4 * 65536;

TEST(Tensors, AWriteLeavesTheOldValueAlone) {
  expectResults(
      R"(func.func @f(%t: tensor<2xi8>, %x: i8) -> (tensor<2xi8>, tensor<2xi8>, tensor<1x2xi8>) {
    %c0 = arith.constant 0 : index
    %e = tensor.expand_shape %t [[0, 1]] output_shape [1, 2] : tensor<2xi8> into tensor<1x2xi8>
    %a = tensor.insert %x into %t[%c0] : tensor<2xi8>
    %b = linalg.add ins(%a, %t : tensor<2xi8>, tensor<2xi8>) outs(%a : tensor<2xi8>) -> tensor<2xi8>
    return %a, %b, %e : tensor<2xi8>, tensor<2xi8>, tensor<1x2xi8> })",
      "2xi8=9,2 2xi8=10,4 1x2xi8=1,2", {.inputs = {"1,2", "9"}});
}

TEST(Tensors, AreRoundedAsTheOpSays) {
  expectResults(
      R"(func.func @f(%a: tensor<2xf16>, %b: tensor<2xf16>) -> (tensor<2xf16>, tensor<2xf16>) {
    %up = arith.addf %a, %b upward : tensor<2xf16>
    %in = math.fma %a, %b, %b toward_zero : tensor<2xf16>
    return %up, %in : tensor<2xf16>, tensor<2xf16> })",
      "2xf16=2050,-2048 2xf16=2048,2047", {.inputs = {"2048,-2048", "1,-1"}});
}

TEST(Tensors, AWinogradTransformSkipsADimWhoseTilesHaveSize1) {
  expectResults(R"(func.func @f(%x: tensor<1x4x2x1xf32>) -> tensor<4x1x1x2x1x1xf32> {
    %e = tensor.empty() : tensor<4x1x1x2x1x1xf32>
    %r = linalg.winograd_input_transform fmr(F_2_3) ins(%x : tensor<1x4x2x1xf32>)
        outs(%e : tensor<4x1x1x2x1x1xf32>) -> tensor<4x1x1x2x1x1xf32>
    return %r : tensor<4x1x1x2x1x1xf32> })",
                "4x1x1x2x1x1xf32=2,20,1,10,5,50,2,20", {.inputs = {"1,10,2,20,3,30,4,40"}});
}

TEST(Tensors, AValueFromOutsideALoopSurvivesEachTurn) {
  expectResults(R"(func.func @f(%n: index, %x: i8) -> tensor<3xi8> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %t = arith.constant dense<0> : tensor<3xi8>
    %u = arith.constant dense<0> : tensor<3xi8>
    %r = scf.for %i = %c0 to %n step %c1 iter_args(%last = %u) -> tensor<3xi8> {
      %s = tensor.insert %x into %t[%i] : tensor<3xi8>
      scf.yield %s : tensor<3xi8>
    }
    return %r : tensor<3xi8> })",
                "3xi8=0,0,7", {.inputs = {"3", "7"}});
}

/// A copy would double the peak, and make the loop quadratic.
void expectNoCopy(StringRef loop) {
  const Outcome outcome = runIr(mainReturning("!t", R"(
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c9 = arith.constant 9 : index
    %x = arith.constant 1 : i32
    %t = tensor.splat %x : !t
    )" + loop.str())
                                    .insert(0, "!t = tensor<65536xi32>\n"));
  ASSERT_FALSE(outcome.stop) << outcome.stop->message;
  EXPECT_LT(outcome.peakBytes, kTensorBytes * 3 / 2) << loop.str();
}

TEST(Tensors, AreUpdatedInPlaceAtTheirLastUse) {
  expectNoCopy(R"(%r = scf.for %i = %c0 to %c9 step %c1 iter_args(%a = %t) -> !t {
    %small = arith.cmpi ult, %i, %c9 : index
    %b = scf.if %small -> !t {
      %s = tensor.extract_slice %a[%i] [2] [1] : !t to tensor<2xi32>
      %n = tensor.insert_slice %s into %a[0] [2] [1] : tensor<2xi32> into !t
      scf.yield %n : !t
    } else {
      scf.yield %a : !t
    }
    scf.yield %b : !t })");
  expectNoCopy(R"(%r = scf.forall (%i) in (9) shared_outs(%a = %t) -> !t {
    %s = tensor.extract_slice %a[%i] [1] [1] : !t to tensor<1xi32>
    scf.forall.in_parallel { tensor.parallel_insert_slice %s into %a[%i] [1] [1] : tensor<1xi32> into !t } })");
  expectNoCopy(R"(cf.br ^head(%c0, %t : index, !t)
  ^head(%i: index, %r: !t):
    %more = arith.cmpi ult, %i, %c9 : index
    cf.cond_br %more, ^body, ^done
  ^body:
    %b = linalg.fill ins(%x : i32) outs(%r : !t) -> !t
    %j = arith.addi %i, %c1 : index
    cf.br ^head(%j, %b : index, !t)
  ^done:)");
}

TEST(Tensors, AskingForTheOldSizeCausesNoCopy) {
  expectNoCopy(R"(%r = scf.for %i = %c0 to %c9 step %c1 iter_args(%a = %t) -> !t {
    %b = tensor.insert %x into %a[%i] : !t
    %any = tensor.cast %a : !t to tensor<?xi32>
    %size = tensor.dim %any, %c0 : tensor<?xi32>
    %rank = tensor.rank %t : !t
    scf.yield %b : !t })");
  expectResults(R"(func.func @f(%t: tensor<?xi8>, %x: i8) -> (tensor<?xi8>, index) {
    %c0 = arith.constant 0 : index
    %new = tensor.insert %x into %t[%c0] : tensor<?xi8>
    cf.br ^next(%t : tensor<?xi8>)
  ^next(%old: tensor<?xi8>):
    %size = tensor.dim %old, %c0 : tensor<?xi8>
    return %new, %size : tensor<?xi8>, index })",
                "3xi8=9,2,3 index=3", {.inputs = {"3xi8=1,2,3", "9"}});
}

TEST(Tensors, DieOnTheBranchesThatDoNotNeedThem) {
  expectNoCopy(R"(cf.br ^loop(%c0, %t : index, !t)
  ^loop(%i: index, %a: !t):
    %r = tensor.insert %x into %a[%i] : !t
    cf.br ^latch
  ^latch:
    %j = arith.addi %i, %c1 : index
    %more = arith.cmpi ult, %j, %c9 : index
    cf.cond_br %more, ^loop(%j, %r : index, !t), ^done
  ^done:)");
  expectNoCopy(R"(%r = scf.for %i = %c0 to %c9 step %c1 iter_args(%a = %t) -> !t {
    %b = scf.execute_region -> !t {
      cf.br ^write
    ^write:
      %n = tensor.insert %x into %a[%i] : !t
      scf.yield %n : !t }
    scf.yield %b : !t })");
}

TEST(Tensors, SurviveALoopOfBranchesThatStillNeedsThem) {
  expectResults(R"(func.func @f(%n: index, %x: i8) -> tensor<3xi8> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %t = arith.constant dense<0> : tensor<3xi8>
    cf.br ^loop(%c0 : index)
  ^loop(%i: index):
    %r = tensor.insert %x into %t[%i] : tensor<3xi8>
    %j = arith.addi %i, %c1 : index
    %more = arith.cmpi ult, %j, %n : index
    cf.cond_br %more, ^loop(%j : index), ^done
  ^done:
    return %r : tensor<3xi8> })",
                "3xi8=0,0,7", {.inputs = {"3", "7"}});
}

TEST(Functions, AnUndefinedResultIsReportedAtTheReturnThatWasTaken) {
  expectStop(R"(func.func @f(%c: i1, %t: tensor<1xi8>) -> tensor<1xi8> {
    %e = «tensor.empty»() : tensor<1xi8>
    cf.cond_br %c, ^a, ^b
  ^a:
    return «%e» : tensor<1xi8>
  ^b:
    return %t : tensor<1xi8> })",
             Stop::Kind::UndefinedBehaviour, "uninitialised", {.inputs = {"1"}});
}

TEST(Functions, PrintElementsAsTheTypeInTheirName) {
  const auto printedBy = [](StringRef function, StringRef type, const std::string& input) {
    return runIr(formatted(
                     "func.func private @{0}(memref<2x{1}>)\nfunc.func @f(%m: memref<2x{1}>) {{\n"
                     "call @{0}(%m) : (memref<2x{1}>) -> ()\nreturn }",
                     function, type),
                 {.inputs = {input}})
        .printed;
  };
  EXPECT_THAT(printedBy("printMemrefI8", "i8", "65,-56"), testing::EndsWith("[A,  \xC8]\n"));
  EXPECT_THAT(printedBy("printMemref1dI8", "ui8", "65,66"), testing::EndsWith("[A,  B]\n"));
  EXPECT_THAT(printedBy("printMemrefI32", "ui32", "4294967295,1"), testing::EndsWith("[-1,  1]\n"));
  EXPECT_THAT(printedBy("printMemrefShapeI8", "i8", "0"),
              testing::EndsWith("sizes = [2] strides = [1]\n"));
}

TEST(Functions, ReportTheMemRefsThatTheyWrite) {
  expectResults(R"(func.func @f(%a: memref<2xi8>, %b: memref<2xi8, strided<[3], offset: 2>>) {
    linalg.copy ins(%a : memref<2xi8>) outs(%b : memref<2xi8, strided<[3], offset: 2>>)
    return })",
                "2xi8=4,5", {.inputs = {"4,5"}});
}

TEST(Functions, PrintAsTheRuntimeLibraryDoes) {
  const Outcome outcome = runIr(R"(func.func private @printMemrefF32(memref<*xf32>)
  func.func @f(%m: memref<2x2xf32>, %x: f32) {
    %u = memref.cast %m : memref<2x2xf32> to memref<*xf32>
    call @printMemrefF32(%u) : (memref<*xf32>) -> ()
    vector.print %x : f32
    return })",
                                {.inputs = {"iota", "1234567"}});
  EXPECT_THAT(outcome.printed,
              testing::EndsWith("rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1] "
                                "data = \n[[0,   1], \n [2,   3]]\n1.23457e+06\n"));
}

TEST(Linalg, ANamedOpInGenericFormRunsItsRegion) {
  expectResults(R"(func.func @f(%a: tensor<2xf32>) -> tensor<2xf32> {
    %r = "linalg.add"(%a, %a, %a) <{operandSegmentSizes = array<i32: 2, 1>}> ({
    ^bb0(%x: f32, %y: f32, %z: f32):
      %p = arith.mulf %x, %y : f32
      linalg.yield %p : f32
    }) : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    return %r : tensor<2xf32> })",
                "2xf32=9,16", {.inputs = {"3,4"}});
}

TEST(Linalg, TheFormsOfLlvm13) {
  expectResults(R"(func @f(%w: memref<2x1x1xi32>, %in: memref<1x4x1xi32>, %out: memref<1x3x1xi32>) {
    linalg.conv(%w, %in, %out) {padding = dense<[[1, 1]]> : tensor<1x2xi64>, strides = [2]}
        : memref<2x1x1xi32>, memref<1x4x1xi32>, memref<1x3x1xi32>
    return })",
                "1x3x1xi32=10,32,4", {.inputs = {"1,10", "1,2,3,4", "0"}});
  expectResults(R"(func @f(%in: memref<3xf32>, %w: memref<2xi32>, %out: memref<3xf32>) {
    linalg.pooling_max(%in, %w, %out) {padding = dense<[[1, 0]]> : tensor<1x2xi64>}
        : memref<3xf32>, memref<2xi32>, memref<3xf32>
    return })",
                "3xf32=-1,-1,-2", {.inputs = {"-1,-3,-2", "", "-9"}});
  expectResults(R"(func @f(%a: memref<2x3xi8>, %b: memref<3x2xi8>) {
    linalg.copy(%a, %b) {inputPermutation = affine_map<(i, j) -> (j, i)>} : memref<2x3xi8>, memref<3x2xi8>
    return })",
                "3x2xi8=0,3,1,4,2,5", {.inputs = {"iota"}});
  expectResults(R"(func @f(%t: tensor<4xindex>) -> tensor<4xindex> {
    %c0 = constant 0 : index
    %c2 = constant 2 : index
    %c4 = constant 4 : index
    %r = linalg.tiled_loop (%i) = (%c0) to (%c4) step (%c2) outs (%o = %t: tensor<4xindex>) {
      %n = tensor.insert %i into %o[%i] : tensor<4xindex>
      linalg.yield %n : tensor<4xindex>
    }
    return %r : tensor<4xindex> })",
                "4xindex=0,9,2,9", {.inputs = {"9"}});
}

TEST(Linalg, WhatUpstreamCannotLower) {
  expectResults(
      R"(func.func @f(%t: tensor<3xi8>, %n: index, %p: i8, %o: tensor<?x?xi8>) -> tensor<?x?xi8> {
    %r = linalg.pack %t padding_value(%p : i8) inner_dims_pos = [0] inner_tiles = [%n] into %o
        : tensor<3xi8> -> tensor<?x?xi8>
    return %r : tensor<?x?xi8> })",
      "2x2xi8=0,1,2,9", {.inputs = {"iota", "2", "9", "2x2xi8"}});
  expectResults(R"(func.func @f(%m: memref<4xf32>) {
    linalg.softmax dimension(0) ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
    return })",
                "4xf32=0.25", {.inputs = {"500"}});
  expectResults(
      R"(func.func @f(%t: tensor<3x2xi8>, %at: tensor<2x1xindex>) -> (tensor<2x2xi8>, tensor<3x2xi8>) {
    %g = tensor.gather %t[%at] gather_dims([0]) : (tensor<3x2xi8>, tensor<2x1xindex>) -> tensor<2x2xi8>
    %z = arith.constant dense<9> : tensor<3x2xi8>
    %s = tensor.scatter %g into %z[%at] scatter_dims([0]) unique
        : (tensor<2x2xi8>, tensor<3x2xi8>, tensor<2x1xindex>) -> tensor<3x2xi8>
    return %g, %s : tensor<2x2xi8>, tensor<3x2xi8> })",
      "2x2xi8=4,5,0,1 3x2xi8=0,1,9,9,4,5", {.inputs = {"iota", "2,0"}});
}

constexpr llvm::StringLiteral kMatmul =
    R"(func.func @f(%a: tensor<?x?xi8>, %b: tensor<?x?xi8>, %c: tensor<?x?xi32>) -> tensor<?x?xi32> {
    %r = linalg.matmul ins(%a, %b : tensor<?x?xi8>, tensor<?x?xi8>) outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
    return %r : tensor<?x?xi32> })";

TEST(Requests, ATraceShowsEachReadAndTheRunningValue) {
  const Outcome outcome = runIr(kMatmul, {.inputs = {"1x2xi8=-1,2", "2x1xi8=3,4", "1x1xi32=100"},
                                          .attributes = {"cast=cast_unsigned"},
                                          .trace = "result0[0,0]"});
  ASSERT_TRUE(outcome.trace) << summaryOf(outcome);
  EXPECT_EQ(outcome.trace->str(),
            "result[0, 0] = 873\n  starts at 100\n"
            "  k = 0  %a[0, 0] = -1 (cast_unsigned<i32> 255)  %b[0, 0] = 3 (cast_unsigned<i32> 3)  "
            "-> 865\n"
            "  k = 1  %a[0, 1] = 2 (cast_unsigned<i32> 2)     %b[1, 0] = 4 (cast_unsigned<i32> 4)  "
            "-> 873\n");
  EXPECT_EQ(outcome.trace->steps[1].reads[1].input, 1U);
}

TEST(Requests, ASingleOpRunsOnMadeUpOperands) {
  const auto file = ir::File::parse(kMatmul);
  const Outcome outcome = evaluate({file.get(), file->opAt(kMatmul.find("linalg.matmul"))}, {});
  ASSERT_FALSE(outcome.stop) << outcome.stop->message;
  EXPECT_TRUE(outcome.inputs[0].isMadeUp);
  EXPECT_EQ(outcome.attributes.at(0).value, "cast_signed");
  const Outcome again = runIr(kMatmul, recordedRequest({}, outcome));
  EXPECT_EQ(summaryOf(again), summaryOf(outcome));
  EXPECT_THAT(again.mismatches, testing::IsEmpty());
}

TEST(Requests, ASingleOpRunsOnTheResultsOfUnknownOps) {
  const StringRef text = R"(func.func @f() {
    %m = acme.buffer
    %k = acme.number
    linalg.map outs(%m : memref<2xi8>) (%x: i8) {
      %y = arith.addi %x, %k : i8
      linalg.yield %y : i8 }
    %t = acme.tensor
    %u = acme.tensor
    %r = linalg.matmul ins(%t, %u : tensor<?x?xi8>, tensor<?x?xi8>) outs(%t : tensor<?x?xi8>) -> tensor<?x?xi8>
    return })";
  const auto file = ir::File::parse(text);
  const auto run = [&](StringRef name, const Request& request) {
    return summaryOf(evaluate({file.get(), file->opAt(text.find(name))}, request));
  };
  EXPECT_EQ(run("linalg.map", {.inputs = {"1,2", "5"}}), "2xi8=6,7");
  EXPECT_EQ(run("linalg.matmul", {.inputs = {"1", "2"}}), "4x4xi8=9");
}

TEST(Requests, MadeUpSizesSuitTheOpsThatTakeThem) {
  EXPECT_THAT(summaryOf(runIr(kMatmul, {.inputs = {"1x9xi8=0", "", "5"}})),
              testing::MatchesRegex("1x.xi32=5"));
  const Outcome outcome =
      runIr(R"(func.func @f(%i: memref<?xf32>, %k: memref<?xf32>, %o: memref<?xf32>) {
    linalg.conv_1d ins(%i, %k : memref<?xf32>, memref<?xf32>) outs(%o : memref<?xf32>)
    return })");
  EXPECT_EQ(outcome.results.size(), 1U) << summaryOf(outcome);
}

TEST(Requests, AnEditorRunsASoundFunctionBesideABrokenOne) {
  const auto file = ir::File::parse(R"(func.func @sound(%x: i8) -> i8 { return %x : i8 }
    func.func @caller() { call @broken() : () -> ()
      return }
    func.func @broken() { %y = arith.addi %none, %none : i8
      return })");
  std::vector<Entry> entries = entriesOf(*file);
  EXPECT_TRUE(evaluate(entries[0].subject, {}).stop);
  for (Entry& entry : entries) entry.subject.toleratesErrorsElsewhere = true;
  EXPECT_EQ(summaryOf(evaluate(entries[0].subject, {})), "i8=1");
  EXPECT_THAT(summaryOf(evaluate(entries[1].subject, {})), testing::HasSubstr("%none"));
}

TEST(Requests, MistakesAreNamed) {
  const auto refusal = [](const Request& request) { return summaryOf(runIr(kMatmul, request)); };
  EXPECT_EQ(refusal({.inputs = {"2xi8=1"}}), "input 1: %a is tensor<?x?xi8>, not 2xi8");
  EXPECT_EQ(refusal({.inputs = {"", "", "", ""}}), "@f takes 3 inputs, not 4");
  EXPECT_EQ(refusal({.attributes = {"cats=add"}}),
            "unknown attribute 'cats'; did you mean 'cast'?");
  EXPECT_EQ(refusal({.trace = "result[9,9]"}), "cannot trace result[9, 9]: result is 4x4xi32");
}

TEST(RunComments, BelongToTheFunctionThatHoldsOrFollowsThem) {
  const StringRef text = R"(// oplens: run --input "1, 2" \
    //   --tolerance=1e-3
    func.func @a() {
      // oplens: run
      return }
    // oplens: run --entry a
    // oplens: run --inptu 1
    // oplens: running late
    // oplens: run
    func.func @b() { return })";
  const auto file = ir::File::parse(text);
  const std::vector<Entry> entries = entriesOf(*file);
  const std::vector<RunComment> comments = runComments(text, file->comments(), entries);
  std::vector<std::string> found;
  found.reserve(comments.size());
  for (const RunComment& comment : comments) {
    found.push_back(comment.problem ? comment.problem->message : comment.entry->name);
  }
  EXPECT_THAT(found, testing::ElementsAre("a", "a", "a",
                                          "unknown option 'inptu'; did you mean 'input'?", "b"));
  EXPECT_EQ(runCommentText(comments[0].request), "oplens: run --input \"1, 2\" --tolerance 0.001");
}

}  // namespace
}  // namespace oplens::exec::test
