#include <gmock/gmock.h>

#include "tests/core/exec/running.h"
#include "tests/support/marked_text.h"

namespace oplens::exec::test {
namespace {

using oplens::test::MarkedText;

TEST(Undefined, AReductionStartsFromItsOutput) {
  expectUndefined(R"(func.func @f(%a: tensor<2xf32>) -> tensor<f32> {
    %e = «tensor.empty»() : tensor<f32>
    %r = linalg.dot ins(%a, %a : tensor<2xf32>, tensor<2xf32>) outs(%e : tensor<f32>) -> tensor<f32>
    return «%r» : tensor<f32> })",
                  "the result is uninitialised");
}

TEST(Undefined, IsTrackedByElement) {
  const char* text = R"(func.func @f(%i: index, %x: i8) -> tensor<1xi8> {
    %e = «tensor.empty»() : tensor<3xi8>
    %c1 = arith.constant 1 : index
    %t = tensor.insert %x into %e[%c1] : tensor<3xi8>
    %u = arith.addi %t, %t : tensor<3xi8>
    %r = tensor.extract_slice %u[%i] [1] [1] : tensor<3xi8> to tensor<1xi8>
    return «%r» : tensor<1xi8> })";
  expectUndefined(text, "result[0] is uninitialised", {"2", "4"});
  expectResults(oplens::test::MarkedText(text).text, "1xi8=8", {.inputs = {"1", "4"}});
}

TEST(Undefined, ASelectDiscardsPoison) {
  const char* text = R"(func.func @f(%x: tensor<2xf32>, %keep: tensor<2xi1>) -> tensor<2xi8> {
    %n = «arith.fptosi» %x : tensor<2xf32> to tensor<2xi8>
    %z = arith.constant dense<0> : tensor<2xi8>
    %r = arith.select %keep, %n, %z : tensor<2xi1>, tensor<2xi8>
    return «%r» : tensor<2xi8> })";
  expectUndefined(text, "result[1] is poison", {"5,1e9", "1,1"});
  expectResults(oplens::test::MarkedText(text).text, "2xi8=5,0", {.inputs = {"5,1e9", "1,0"}});
}

TEST(Undefined, PoisonMustNotDecideABranch) {
  expectUndefined(R"(func.func @f(%x: f32) {
    %b = «arith.fptoui» %x : f32 to i1
    scf.if «%b» {}
    return })",
                  "'%b' is poison", {"2"});
}

TEST(Undefined, AFaultInABodyIsLocatedThere) {
  expectUndefined(R"(func.func @f(%a: memref<4xi32>, %b: memref<4xi32>) {
    linalg.map ins(%b : memref<4xi32>) outs(%a : memref<4xi32>) (%y: i32, %x: i32) {
      %q = «arith.divsi» %x, %y : i32
      linalg.yield %q : i32
    }
    return })",
                  "division by zero", {"8", "1,2,0,4"});
}

TEST(Undefined, Accesses) {
  expectUndefined(R"(func.func @f(%t: tensor<2xf32>, %i: index) -> f32 {
    %r = «tensor.extract» %t[%i] : tensor<2xf32>
    return %r : f32 })",
                  "the index [-1] is out of bounds", {"", "-1"});
  expectUndefined(R"(func.func @f(%a: tensor<3xi8>, %o: tensor<3x3xi8>) -> tensor<3x3xi8> {
    %r = «linalg.generic» {indexing_maps = [affine_map<(i, j) -> (i - j)>, affine_map<(i, j) -> (i, j)>],
        iterator_types = ["parallel", "parallel"]} ins(%a : tensor<3xi8>) outs(%o : tensor<3x3xi8>) {
    ^bb0(%x: i8, %y: i8):
      linalg.yield %x : i8
    } -> tensor<3x3xi8>
    return %r : tensor<3x3xi8> })",
                  "[-2] is out of bounds");
  expectUndefined(R"(func.func @f(«%m»: memref<2xf32>, %i: index) -> f32 {
    %v = memref.reinterpret_cast %m to offset: [0], sizes: [9], strides: [1] : memref<2xf32> to memref<9xf32>
    %r = «memref.load» %v[%i] : memref<9xf32>
    return %r : f32 })",
                  "outside its allocation", {"", "2"});
}

TEST(Undefined, Lifetimes) {
  expectUndefined(R"(func.func @f(%m: memref<f32>) -> f32 {
    «memref.dealloc» %m : memref<f32>
    %r = memref.load «%m»[] : memref<f32>
    return %r : f32 })",
                  "used after its memory was freed");
  expectUndefined(R"(func.func @f(%m: memref<f32>) {
    «memref.dealloc» %m : memref<f32>
    «memref.dealloc» %m : memref<f32>
    return })",
                  "freed twice");
  expectUndefined(R"(func.func @f() -> memref<f32> {
    %m = memref.alloca() : memref<f32>
    return «%m» : memref<f32> «}»)",
                  "has been freed");
  expectUndefined(R"(«memref.global» constant @g : memref<f32> = dense<1.0>
  func.func @f(%x: f32) {
    %m = memref.get_global @g : memref<f32>
    memref.store %x, «%m»[] : memref<f32>
    return })",
                  "is constant");
}

TEST(Undefined, FreeingAViewButNotItsBase) {
  const std::string view = R"(func.func @f() {
    %m = memref.alloc() : memref<4xf32>
    %s = «memref.subview» %m[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
    %c = memref.cast %s : memref<2xf32, strided<[1]>> to memref<?xf32, strided<[1]>>
)";
  expectUndefined(view + "«memref.dealloc» %c : memref<?xf32, strided<[1]>>\nreturn }",
                  "'%c' is a view, and cannot be freed");
  expectResults(MarkedText(view).text + R"(
    %base, %offset, %size, %stride = memref.extract_strided_metadata %c
      : memref<?xf32, strided<[1]>> -> memref<f32>, index, index, index
    memref.dealloc %base : memref<f32>
    return })",
                "");
}

TEST(Undefined, ALoopThatCountsDown) {
  expectUndefined(R"(func.func @f(%from: index, %to: index, %step: index) {
    scf.for %i = %from to %to step «%step» {}
    return })",
                  "must be positive", {"3", "0", "-1"});
  expectUndefined(R"(func.func @f(%from: index, %to: index, %step: index) {
    «scf.parallel» (%i) = (%from) to (%to) step (%step) {}
    return })",
                  "must be positive", {"3", "0", "-1"});
}

TEST(Undefined, ADisjointIndexOutsideItsBasis) {
  const StringRef marked = R"(func.func @f(%i: index, %j: index) -> index {
    %r = «affine.linearize_index» disjoint [%i, %j] by (2, 3) : index
    return «%r» : index })";
  expectUndefined(marked, "is poison", {"0", "3"});
  expectUndefined(marked, "is poison", {"1", "-1"});
  expectUndefined(marked, "is poison", {"2", "0"});
  expectResults(MarkedText(marked).text, "index=-1", {.inputs = {"-1", "2"}});
}

TEST(Undefined, AWriteToABufferThatIsPromisedToBeOnlyRead) {
  expectUndefined(R"(func.func @f(%t: tensor<2xf32>, %x: f32) {
    %m = «bufferization.to_buffer» %t read_only : tensor<2xf32> to memref<2xf32>
    %v = memref.cast %m : memref<2xf32> to memref<?xf32>
    linalg.fill ins(%x : f32) outs(«%v» : memref<?xf32>)
    return })",
                  "'%v' is read-only");
}

TEST(Undefined, ShapesThatDisagreeAtRunTime) {
  expectUndefined(R"(func.func @f(%t: tensor<?xf32>) -> tensor<2xf32> {
    %r = «tensor.cast» %t : tensor<?xf32> to tensor<2xf32>
    return %r : tensor<2xf32> })",
                  "this is 3xf32", {"3xf32=0"});
  const Outcome outcome =
      runIr(R"(func.func @f(%a: memref<?x?xf32>, %b: memref<?xf32>, %c: memref<?xf32>) {
    linalg.matvec ins(%a, %b : memref<?x?xf32>, memref<?xf32>) outs(%c : memref<?xf32>)
    return })",
            {.inputs = {"2x8xf32", "6xf32", "2xf32"}});
  ASSERT_TRUE(outcome.stop);
  EXPECT_EQ(outcome.stop->kind, Stop::Kind::UndefinedBehaviour);
  EXPECT_THAT(outcome.stop->message, testing::HasSubstr("is 8 in A but 6 in"));
}

TEST(Stops, WhatHasNoMeaningHere) {
  expectStop("func.func @f() {\n «acme.launch» 3\n return }", Stop::Kind::Unsupported,
             "cannot evaluate 'acme.launch'");
  expectStop("func.func private @g()\nfunc.func @f() {\n «call» @g() : () -> ()\n return }",
             Stop::Kind::Unsupported, "'@g', which has no body");
  expectStop("func.func @f(%b: i1) {\n «cf.assert» %b, \"oh\"\n return }",
             Stop::Kind::AssertionFailed, "assertion failed: oh", {.inputs = {"false"}});
  expectStop("func.func @f() -> f32 {\n return «%x» : f32 }", Stop::Kind::Invalid, "%x");
}

TEST(Stops, Limits) {
  expectStop(
      mainReturning("tensor<99999x99999xf32>", "%r = «tensor.empty»() : tensor<99999x99999xf32>"),
      Stop::Kind::Limit, "needs 37.3 GiB, which passes the memory limit of 2 GiB");
}

TEST(Stops, EndlessRecursion) {
  expectStop("«func.func» @f() {\n call @f() : () -> ()\n return }", Stop::Kind::Limit,
             "nest more than");
}

TEST(Stops, AMaskCountsAsMemory) {
  const char* text = R"(func.func @f(%i: index, %x: i8) -> i8 {
    %m = «memref.alloc»() : memref<60000xi8>
    memref.store %x, %m[%i] : memref<60000xi8>
    %r = memref.load %m[%i] : memref<60000xi8>
    return %r : i8 })";
  expectStop(text, Stop::Kind::Limit, "tracking the undefined elements", {.memoryLimit = 100'000});
  expectResults(oplens::test::MarkedText(text).text, "i8=2", {.memoryLimit = 130'000});
}

TEST(Stops, ACountedLoopReportsItsShare) {
  std::atomic<bool> cancelled = false;
  double share = -1;
  const auto report = [&](StringRef, double done) {
    share = done;
    cancelled = true;
  };
  runIr(
      "func.func @f(%from: index, %to: index) {\n scf.for %i = %from to %to step %from {}\n return "
      "}",
      {.inputs = {"1", "1000000000000"}}, {.progress = report, .cancelled = &cancelled});
  EXPECT_THAT(share, testing::AllOf(testing::Gt(0), testing::Lt(1)));
}

TEST(Stops, AnEndlessLoopReportsProgressAndCanBeCancelled) {
  std::atomic<bool> cancelled = false;
  const Host host{.progress = [&](StringRef, double) { cancelled = true; },
                  .cancelled = &cancelled};
  const Outcome outcome = runIr("func.func @f() {\n cf.br ^a\n^a:\n cf.br ^a }", {}, host);
  ASSERT_TRUE(outcome.stop);
  EXPECT_EQ(outcome.stop->kind, Stop::Kind::Cancelled);
}

}  // namespace
}  // namespace oplens::exec::test
