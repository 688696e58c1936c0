// What a comparison with MLIR's runner cannot show: poison, undefined behaviour, scalable vectors,
// arguments, and the ops of other releases.
#include <gmock/gmock.h>

#include "core/source/text.h"
#include "tests/core/exec/running.h"

namespace oplens::exec::test {
namespace {

/// `%m` is a `!m` with the elements 0 to 5, and `%v` a `!v` with the lanes 1 to 4.
std::string withOperands(StringRef type, StringRef body) {
  return "!m = memref<2x3xi8> !v = vector<4xi8> !k = vector<4xi1>\n"
         "memref.global @m : !m = dense<[[0, 1, 2], [3, 4, 5]]>\n" +
         mainReturning(type, R"(%m = memref.get_global @m : !m
    %v = arith.constant dense<[1, 2, 3, 4]> : !v
    %pad = arith.constant 9 : i8
    %c0 = index.constant 0  %c1 = index.constant 1  %c2 = index.constant 2  %c9 = index.constant 9
    %two = vector.constant_mask [2] : !k
    )" + body.str());
}

void expectLanes(StringRef type, StringRef body, StringRef lanes, int64_t vscale = 1) {
  expectResults(withOperands(type, body), lanes, {.vscale = vscale});
}

/// The body's marks are the error and its notes.
void expectLaneError(StringRef body, StringRef message) {
  expectStop(withOperands("i8", body.str() + "\n%r = arith.constant 0 : i8"),
             Stop::Kind::UndefinedBehaviour, message);
}

TEST(Vectors, AreArgumentsAndResults) {
  expectResults(
      R"(func.func @f(%a: vector<2x2xf32>, %b: vector<i8>) -> (vector<2x2xf32>, vector<i8>) {
    %r = math.sqrt %a : vector<2x2xf32>
    return %r, %b : vector<2x2xf32>, vector<i8> })",
      "2x2xf32=1,2,3,4 i8=-1", {.inputs = {"1,4,9,16", "-1"}});
  EXPECT_THAT(summaryOf(runIr("func.func @f(%a: vector<[2]xi8>) { return }",
                              {.inputs = {"2xi8=1"}, .vscale = 2})),
              testing::HasSubstr("%a is vector<[2]xi8>, which is 4xi8 here, not 2xi8"));
}

TEST(Vectors, AreElementsOfMemRefs) {
  expectResults(R"(!e = vector<3xi8> !m = memref<?x!e> !s = memref<1x!e, strided<[1], offset: 1>>
  func.func @f(%m: !m) -> (index, vector<2x3xi8>) {
    %c0 = index.constant 0
    %size = memref.dim %m, %c0 : !m
    %last = memref.subview %m[1] [1] [1] : !m to !s
    %pad = memref.load %m[%c0] : !m
    %read = vector.transfer_read %last[%c0], %pad : !s, vector<2x3xi8>
    %sum = arith.addi %pad, %pad : !e
    memref.store %sum, %last[%c0] : !s
    return %size, %read : index, vector<2x3xi8> })",
                "index=2 2x3xi8=3,4,5,0,1,2 2x3xi8=0,1,2,0,2,4", {.inputs = {"2x3xi8=iota"}});
}

TEST(Vectors, AreElementsOfTensorsAndOfLinalgOps) {
  expectResults(R"(!e = vector<2xi8> !t = tensor<2x!e> #id = affine_map<(i) -> (i)>
  func.func @f(%a: !e, %b: !e) -> (!t, tensor<3x!e>) {
    %pair = tensor.from_elements %a, %b : !t
    %empty = tensor.empty() : !t
    %filled = linalg.fill ins(%b : !e) outs(%empty : !t) -> !t
    %product = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
        ins(%pair : !t) outs(%filled : !t) {
    ^bb0(%x: !e, %y: !e):
      %z = arith.muli %x, %y : !e
      linalg.yield %z : !e } -> !t
    %padded = tensor.pad %pair low[1] high[0] {
    ^bb0(%i: index):
      tensor.yield %b : !e } : !t to tensor<3x!e>
    return %product, %padded : !t, tensor<3x!e> })",
                "2x2xi8=3,8,9,16 3x2xi8=3,4,1,2,3,4", {.inputs = {"1,2", "3,4"}});
}

TEST(Vectors, KeepTheirLanesWhenALaterOpWritesInPlace) {
  expectLanes("!v", R"(%flat = vector.shape_cast %v : !v to vector<2x2xi8>
    %changed = vector.insert %pad, %flat[0, 0] : i8 into vector<2x2xi8>
    %sum = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %v) -> !v {
      %b = vector.outerproduct %v, %pad, %a : !v, i8
      scf.yield %b : !v }
    %r = arith.subi %sum, %v : !v)",
              "4xi8=18,36,54,72");
}

TEST(Vectors, HavePoisonByLane) {
  const std::string half =
      "%p = ub.poison : !v\n%h = vector.shuffle %v, %p [0, 1, 4, -1] : !v, !v\n";
  expectLanes("!v", half + "%s = arith.addi %h, %h : !v\n%r = arith.select %two, %s, %v : !k, !v",
              "4xi8=2,4,3,4");
  expectLanes("i8",
              half + "%r = vector.mask %two { vector.reduction <add>, %h : !v into i8 } : !k -> i8",
              "i8=3");
  expectLanes("i16", half + R"(%b = vector.bitcast %h : !v to vector<2xi16>
    %r = vector.extract %b[0] : i16 from vector<2xi16>)",
              "i16=513");
  expectLaneError(R"(%p = «ub.poison» : !v
    %h = vector.insert %pad, %p[0] : i8 into !v
    vector.print «%h» : !v)",
                  "lane [1] of '%h' is poison");
  expectLaneError(R"(%x = «vector.extract» %v[%c9] : i8 from !v
    vector.print «%x» : i8)",
                  "'%x' is poison");
  expectLaneError(R"(%x = «vector.insert» %pad, %v[-1] : i8 into !v
    vector.print «%x» : !v)",
                  "lane [0] of '%x' is poison");
}

TEST(Vectors, KeepPoisonInMemory) {
  expectLaneError(R"(%cell = memref.alloca() : memref<!v>
    %h = «vector.shuffle» %v, %v [0, 1, -1, 2] : !v, !v
    memref.store %h, %cell[] : memref<!v>
    %back = memref.load %cell[] : memref<!v>
    vector.print «%back» : !v)",
                  "lane [2] of '%back' is poison");
}

TEST(Vectors, LoadPoisonPastTheEnd) {
  expectLanes("i8", R"(%x = vector.load %m[%c0, %c1] : !m, !v
    %r = vector.extract %x[1] : i8 from !v)",
              "i8=2");
  expectLaneError(R"(%x = «vector.load» %m[%c0, %c1] : !m, !v
    vector.print «%x» : !v)",
                  "lane [2] of '%x' is poison");
  expectLanes("vector<2x2xi8>", "%r = vector.load %m[%c0, %c1] : !m, vector<2x2xi8>",
              "2x2xi8=1,2,4,5");
}

TEST(Vectors, MayHaveMoreLeadingDimsOfSizeOneThanTheirMemory) {
  expectLanes("vector<1x1x2xi8>", R"(%k = vector.constant_mask [1, 1, 1] : vector<1x1x2xi1>
    %zeros = arith.constant dense<0> : vector<1x1x2xi8>
    %x = vector.maskedload %m[%c0, %c1], %k, %zeros : !m, vector<1x1x2xi1>, vector<1x1x2xi8> into vector<1x1x2xi8>
    %y = vector.expandload %m[%c1, %c1], %k, %zeros : !m, vector<1x1x2xi1>, vector<1x1x2xi8> into vector<1x1x2xi8>
    %r = arith.addi %x, %y : vector<1x1x2xi8>)",
              "1x1x2xi8=5,0");
}

TEST(Vectors, StopAtAnInBoundsThatIsFalse) {
  expectLaneError("%x = «vector.transfer_read» %m[%c0, %c1], %pad {in_bounds = «[true]»} : !m, !v",
                  "the index [0, 3] is out of bounds: '%m' has the shape 2x3");
  expectLaneError("«vector.transfer_write» %v, %m[%c1, %c0] {in_bounds = «[true]»} : !v, !m",
                  "the index [1, 3]");
  // It makes no promise for the lanes that a mask leaves out.
  expectLanes("!v",
              "%r = vector.transfer_read %m[%c0, %c1], %pad, %two {in_bounds = [true]} : !m, !v",
              "4xi8=1,2,9,9");
}

TEST(Vectors, StopAtOtherAccessesOutOfBounds) {
  expectLaneError("%x = «vector.transfer_read» %m[%c2, %c0], %pad : !m, !v",
                  "the vector does not pad dim 0");
  expectLaneError(R"(%low = index.constant -1
    %x = «vector.transfer_read» %m[%c0, %low], %pad : !m, !v)",
                  "the index [0, -1]");
  expectLaneError("«vector.store» %v, %m[%c0, %c0] : !m, !v", "the index [0, 3]");
  expectLaneError("%x = «vector.maskedload» %m[%c1, %c2], %two, %v : !m, !k, !v into !v",
                  "the index [1, 3]");
  expectLaneError("«vector.compressstore» %m[%c1, %c2], %two, %v : !m, !k, !v", "the index [1, 3]");
  expectLaneError("%x = «vector.gather» %m[%c1, %c1][%v], %two, %v : !m, !v, !k, !v into !v",
                  "the index [1, 3]");
  expectLanes("!v", R"(%far = index.constant 9223372036854775807
    %r = vector.transfer_read %m[%c0, %far], %pad : !m, !v)",
              "4xi8=9");
}

TEST(Vectors, StopAtOtherUndefinedBehaviour) {
  expectLaneError(R"(%same = arith.constant dense<1> : !v
    «vector.scatter» %m[%c0, %c0][%same], %two, %v : !m, !v, !k, !v)",
                  "two lanes write the element [0, 1]");
  expectLaneError(R"(%p = «ub.poison» : !k
    vector.maskedstore %m[%c0, %c0], «%p», %v : !m, !k, !v)",
                  "lane [0] of the mask is poison");
  expectLaneError(R"(%zeros = arith.subi %v, %v : !v
    %x = «arith.divsi» %v, %zeros : !v)",
                  "division by zero");
  expectLaneError("%p = ub.poison : !m\n%x = memref.load «%p»[%c0, %c0] : !m", "'%p' is poison");
  expectLaneError(R"(%s = vector.broadcast %pad : i8 to vector<[2]xi8>
    %x = «vector.scalable.extract» %s[0] : !v from vector<[2]xi8>)",
                  "do not fit in a dim of size 2");
  expectStop("func.func @f() { «ub.unreachable» }", Stop::Kind::UndefinedBehaviour, "unreachable");
}

TEST(Vectors, RaceByLane) {
  const auto loop = [](StringRef step) {
    return formatted(R"(%pair = vector.broadcast %pad : i8 to vector<2xi8>
      %long = memref.alloca() : memref<11xi8>
      scf.parallel (%i) = (%c0) to (%c9) step ({0}) {{
        vector.store %pair, %long[%i] : memref<11xi8>, vector<2xi8> }
      %r = memref.load %long[%c9] : memref<11xi8>)",
                     step);
  };
  expectLanes("i8", loop("%c2"), "i8=9");
  EXPECT_THAT(summaryOf(runIr(withOperands("i8", loop("%c1")))), testing::HasSubstr("race"));
}

TEST(Vectors, GrowWithVscale) {
  expectLanes("index", "%r = vector.vscale", "index=3", 3);
  expectLanes("vector<[2]xindex>", "%r = vector.step : vector<[2]xindex>", "6xindex=0,1,2,3,4,5",
              3);
  expectLanes("vector<2x[1]xi1>", "%r = vector.constant_mask [1, 1] : vector<2x[1]xi1>",
              "2x2xi1=1,1,0,0", 2);
  expectLanes("vector<[2]xi8>", "%r = vector.transfer_read %m[%c1, %c0], %pad : !m, vector<[2]xi8>",
              "4xi8=3,4,5,9", 2);
  expectLanes("vector<[2]xi8>", "%r = arith.constant dense<[3, 3]> : vector<[2]xi8>", "4xi8=3", 2);
  const StringRef parts = R"(%zeros = arith.constant dense<0> : vector<[4]xi8>
    %fixed = vector.scalable.insert %v, %zeros[4] : !v into vector<[4]xi8>
    %r = vector.scalable.extract %fixed[2] : vector<[2]xi8> from vector<[4]xi8>)";
  expectLanes("vector<[2]xi8>", parts, "4xi8=1,2,3,4", 2);
  expectLanes("vector<1x[1]xi8>", R"(%a = vector.broadcast %pad : i8 to vector<1x[1]xi8>
    %r = vector.extract_strided_slice %a {offsets = [0], sizes = [1], strides = [1]}
        : vector<1x[1]xi8> to vector<1x[1]xi8>)",
              "1x4xi8=9", 4);
}

TEST(Vectors, SumFromTheAccumulatorInLoopOrder) {
  // In f16, 2048 + 1 is 2048, but 1 + 1 + 2048 is 2050.
  expectLanes("f16", R"(%ones = arith.constant dense<1.0> : vector<2xf16>
    %big = arith.constant 2048.0 : f16
    %r = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>,
        affine_map<(k) -> ()>], iterator_types = ["reduction"]} %ones, %ones, %big
        : vector<2xf16>, vector<2xf16> into f16)",
              "f16=2048");
}

TEST(Vectors, ReduceUnderAMaskFromTheIdentity) {
  for (const StringRef type : {"f32", "f8E4M3FN"}) {
    expectLanes(type,
                formatted(R"(%x = arith.constant dense<[-3.0, -2.0, 5.0, 6.0]> : vector<4x{0}>
      %r = vector.mask %two {{ vector.reduction <maximumf>, %x : vector<4x{0}> into {0} } : !k -> {0})",
                          type),
                type.str() + "=-2");
  }
}

TEST(Vectors, TakeMaskedLanesFromAPassthru) {
  expectLanes("!v", R"(%all = vector.constant_mask [4] : !k
    %zeros = arith.constant dense<0> : !v
    %r = vector.mask %two, %v {
      vector.gather %m[%c1, %c2][%zeros], %all, %zeros : !m, !v, !k, !v into !v } : !k -> !v)",
              "4xi8=5,5,3,4");
  // The mask of a transfer is in the order of the source.
  expectLanes("vector<2x2xi8>", R"(%row = vector.constant_mask [1, 2] : vector<2x2xi1>
    %other = arith.constant dense<7> : vector<2x2xi8>
    %r = vector.mask %row, %other { vector.transfer_read %m[%c0, %c1], %pad
        {permutation_map = affine_map<(i, j) -> (j, i)>} : !m, vector<2x2xi8>
    } : vector<2x2xi1> -> vector<2x2xi8>)",
              "2x2xi8=1,7,2,7");
  expectLanes("!v", "%r = vector.mask %two { vector.yield %v : !v } : !k -> !v", "4xi8=1,2,3,4");
}

TEST(Vectors, RunTheOpsOfEarlierReleases) {
  expectLanes("!v", R"(%x = vector.extractelement %v[%c2 : index] : !v
    %s = vector.splat %x : !v
    %r = vector.insertelement %pad, %s[%c1 : index] : !v)",
              "4xi8=3,9,3,3");
  const std::string six = "%a = arith.constant dense<[1, 2, 3, 4, 5, 6]> : vector<6xi8>\n";
  expectLanes("vector<6xi8>",
              six +
                  "%r = vector.flat_transpose %a {rows = 2 : i32, columns = 3 : i32} : "
                  "vector<6xi8> -> vector<6xi8>",
              "6xi8=1,3,5,2,4,6");
  expectLanes("vector<6xi8>", six + R"(%r = vector.matrix_multiply %a, %v
    {lhs_rows = 3 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32} : (vector<6xi8>, !v) -> vector<6xi8>)",
              "6xi8=9,12,15,19,26,33");
}

}  // namespace
}  // namespace oplens::exec::test
