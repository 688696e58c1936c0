#include <gmock/gmock.h>

#include "tests/core/exec/running.h"

namespace oplens::exec::test {
namespace {

/// The body has `%m`, four elements that are 1, `%x`, and the constants `%c0` to `%c4`.
std::string withBuffer(StringRef body) {
  return R"(func.func @main() -> memref<4xi32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %x = arith.constant 1 : i32
    %m = memref.alloc() : memref<4xi32>
    linalg.fill ins(%x : i32) outs(%m : memref<4xi32>)
)" + body.str() +
         "\n    return %m : memref<4xi32> }";
}

TEST(Races, AReadOfWhatAnotherIterationWrote) {
  expectUndefined(withBuffer(R"(«scf.parallel» (%i) = (%c0) to (%c4) step (%c1) {
      %a = «memref.load» %m[%c0] : memref<4xi32>
      %b = arith.addi %a, %x : i32
      «memref.store» %b, %m[%c0] : memref<4xi32>
    })"),
                  "a race in 'scf.parallel': iteration [1] reads an element that another iteration "
                  "writes");
}

TEST(Races, AWriteOfWhatAnotherIterationReadEvenIfThisOneReadItToo) {
  expectUndefined(withBuffer(R"(«scf.forall» (%i) in (4) {
      %a = «memref.load» %m[%c2] : memref<4xi32>
      «memref.store» %a, %m[%i] : memref<4xi32>
    })"),
                  "iteration [2] writes an element that another iteration reads");
}

TEST(Races, InAnOuterLoopOnly) {
  expectUndefined(withBuffer(R"(«affine.parallel» (%i) = (0) to (2) {
      affine.parallel (%j) = (0) to (2) {
        ««affine.store»» %x, %m[%i + %j] : memref<4xi32>
      }
      %a = affine.load %m[%i] : memref<4xi32>
    })"),
                  "iteration [1] writes an element that another iteration writes");
}

TEST(Races, BetweenTilesThatOverlap) {
  expectUndefined(withBuffer(R"(«scf.forall» (%i) in (2) {
      %s = memref.subview %m[%i] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
      %own = memref.alloca() : memref<2xi32>
      «memref.copy» %s, %own : memref<2xi32, strided<[1], offset: ?>> to memref<2xi32>
      «linalg.fill» ins(%x : i32) outs(%s : memref<2xi32, strided<[1], offset: ?>>)
    })"),
                  "iteration [1] reads an element that another iteration writes");
}

TEST(Races, BetweenSlicesOfASharedOutput) {
  expectUndefined(R"(func.func @f(%t: tensor<2xi32>, %out: tensor<4xi32>) -> tensor<4xi32> {
    %r = «scf.forall» (%i) in (2) shared_outs(%o = %out) -> tensor<4xi32> {
      %s = «tensor.extract_slice» %o[%i] [2] [1] : tensor<4xi32> to tensor<2xi32>
      scf.forall.in_parallel {
        «tensor.parallel_insert_slice» %s into %o[%i] [2] [1] : tensor<2xi32> into tensor<4xi32>
      }
    }
    return %r : tensor<4xi32> })",
                  "iteration [1] reads");
}

TEST(Races, NoneInSharedReadsOwnElementsOrPrivateBuffers) {
  expectResults(withBuffer(R"(%one = memref.alloc() : memref<i32>
    memref.store %x, %one[] : memref<i32>
    scf.for %again = %c0 to %c2 step %c1 {
      scf.forall (%i) in (4) {
        %own = memref.alloca() : memref<i32>
        memref.copy %one, %own : memref<i32> to memref<i32>
        memref.copy %m, %m : memref<4xi32> to memref<4xi32>
        %a = memref.load %own[] : memref<i32>
        %b = memref.load %m[%i] : memref<4xi32>
        %c = arith.addi %a, %b : i32
        memref.store %c, %m[%i] : memref<4xi32>
      }
    })"),
                "4xi32=3");
}

TEST(Races, NoneBetweenAtomicUpdates) {
  expectResults(withBuffer(R"(scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
      %old = memref.atomic_rmw addi %x, %m[%c0] : (i32, memref<4xi32>) -> i32
    })"),
                "4xi32=5,1,1,1");
}

}  // namespace
}  // namespace oplens::exec::test
