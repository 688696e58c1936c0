#include "core/rewrite/migrate.h"

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "core/rewrite/quick_fix.h"
#include "tests/support/marked_text.h"

namespace oplens::rewrite {
namespace {

using testing::HasSubstr;
using enum Release;

std::string migrated(StringRef text, std::optional<Release> from, Release to) {
  const Result<Rewritten> result = migrateIr(text, {from}, to);
  if (!result) return "failed: " + result.error().message;
  return result->leftovers.empty() ? result->text
                                   : "left: " + result->leftovers[0].message + "\n" + result->text;
}

/// A function around the ops, with values of the types that the tests need.
std::string inFunction(StringRef ops, Release release) {
  return formatted(
      "{0} @f(%t: tensor<2x2xf32>, %b: tensor<2x2xi8>, %d: tensor<?xf32>, %m: memref<2x2xf32>,\n"
      "    %v: f32, %i: i8, %n: index, %p: i1) {{\n  {1}\n  return\n}\n",
      release < V15 ? "func" : "func.func", ops);
}

/// In the texts, `$T` is `tensor<2x2xf32>` and `$M` is `memref<2x2xf32>`.
std::string expanded(std::string text) {
  for (size_t at = text.find('$'); at != std::string::npos; at = text.find('$')) {
    text.replace(at, 2, text[at + 1] == 'T' ? "tensor<2x2xf32>" : "memref<2x2xf32>");
  }
  return text;
}

void expectOps(Release from, const std::string& before, Release to, const std::string& after) {
  EXPECT_EQ(migrated(inFunction(expanded(before), from), from, to),
            inFunction(expanded(after), to));
}

void expectLeftovers(StringRef marked, Release from, Release to) {
  const test::MarkedText input(marked);
  const Result<Rewritten> result = migrateIr(input.text, {from}, to);
  ASSERT_TRUE(result) << result.error().message;
  std::vector<Range> ranges;
  for (const Note& leftover : result->leftovers) ranges.push_back(leftover.range);
  EXPECT_EQ(test::withMarks(result->text, ranges), marked);
}

/// The ops are written for `from` but checked as `target`; applies the first fault's fix.
void expectFix(Release from, const std::string& before, Release target, const std::string& after) {
  const std::string text = inFunction(expanded(before), target);
  const auto file = ir::File::parse(text, {target});
  ASSERT_FALSE(file->faults().empty());
  EXPECT_TRUE(file->faults()[0].acceptedBy.contains(from));
  const std::optional<Fix> fix = ReleaseFixes(*file).fixAt(file->faults()[0].range, target);
  ASSERT_TRUE(fix) << before;
  EXPECT_EQ(applyEdits(text, fix->edits), inFunction(expanded(after), target));
}

TEST(Migrate, RenamesOpsAsFarAsTheTargetNeeds) {
  const std::string old = "%0 = absf %v : f32\n  %1 = select %p, %0, %v : f32";
  expectOps(V13, old, V14, "%0 = math.abs %v : f32\n  %1 = select %p, %0, %v : f32");
  expectOps(V13, old, V22, "%0 = math.absf %v : f32\n  %1 = arith.select %p, %0, %v : f32");
  expectOps(V17, "%0 = \"arith.maxf\"(%v, %v) : (f32, f32) -> f32", V19,
            "%0 = \"arith.maximumf\"(%v, %v) : (f32, f32) -> f32");
}

TEST(Migrate, ChoosesAmongTheSuccessorsOfOneOp) {
  expectOps(V13, "%0 = rank %m : $M\n  %1 = rank %t : $T\n  %2 = constant 1 : i8", V22,
            "%0 = memref.rank %m : $M\n  %1 = tensor.rank %t : $T\n  %2 = arith.constant 1 : i8");
  expectOps(V14, "%0 = splat %v : vector<4xf32>\n  %1 = splat %v : $T", V22,
            "%0 = vector.broadcast %v : f32 to vector<4xf32>\n  %1 = tensor.splat %v : $T");
}

TEST(Migrate, AddsADialectOnlyWhereItIsNoLongerImplied) {
  EXPECT_EQ(migrated("func @g(%p: i1) {\n call @g(%p) : (i1) -> ()\n"
                     " scf.if %p { call @g(%p) : (i1) -> () }\n return\n}",
                     V14, V15),
            "func.func @g(%p: i1) {\n call @g(%p) : (i1) -> ()\n"
            " scf.if %p { func.call @g(%p) : (i1) -> () }\n return\n}");
}

TEST(Migrate, RespellsCallStyleOpsAndKeepsTheirComments) {
  expectOps(V13, "linalg.fill(%v, // Why.\n %m) {tag} : f32, $M\n  linalg.copy(%m, %m) : $M, $M",
            V15,
            "// Why.\n  linalg.fill {tag} ins(%v : f32) outs(%m : $M)\n"
            "  linalg.copy ins(%m : $M) outs(%m : $M)");
  EXPECT_THAT(migrated(inFunction(expanded("linalg.copy(%m, %m) {inputPermutation = "
                                           "affine_map<(i, j) -> (j, i)>} : $M, $M"),
                                  V13),
                       V13, V22),
              HasSubstr("(d0, d1) -> (d1, d0)"));
}

TEST(Migrate, RespellsTensorAndBufferOps) {
  expectOps(V15, "%0 = linalg.init_tensor [%n, 4] : tensor<?x4xf32>", V16,
            "%0 = tensor.empty(%n) : tensor<?x4xf32>");
  expectOps(
      V13, "%0 = memref.tensor_load %m : $M\n  %1 = memref.buffer_cast %0 : $M", V22,
      "%0 = bufferization.to_tensor %m : $M to $T\n  %1 = bufferization.to_buffer %0 : $T to $M");
  expectOps(V17, "memref.tensor_store %t, %m : $M", V19,
            "bufferization.materialize_in_destination %t in writable %m : ($T, $M) -> ()");
}

TEST(Migrate, ComputesTheOutputShapeOfAnExpansion) {
  expectOps(V17, "%0 = tensor.expand_shape %d [[0, 1]] : tensor<?xf32> into tensor<4x?xf32>", V19,
            "%c0 = arith.constant 0 : index\n  %dim = tensor.dim %d, %c0 : tensor<?xf32>\n"
            "  %c4 = arith.constant 4 : index\n  %size = arith.divui %dim, %c4 : index\n"
            "  %0 = tensor.expand_shape %d [[0, 1]] output_shape [4, %size] : tensor<?xf32> into "
            "tensor<4x?xf32>");
}

TEST(Migrate, MergesReductionsIntoTheTerminator) {
  const std::string loop =
      "%0:2 = scf.parallel (%k) = (%n) to (%n) step (%n) init (%v, %v) -> (f32, f32) {\n";
  const std::string body = "{ ^bb0(%l: f32, %r: f32): scf.reduce.return %l : f32 }";
  expectOps(V17,
            loop + "    scf.reduce(%v) : f32 " + body + "\n    %w = arith.negf %v : f32\n" +
                "    scf.reduce(%w) : f32 " + body + "\n  }",
            V19,
            loop + "    %w = arith.negf %v : f32\n    scf.reduce(%v, %w : f32, f32) " + body +
                ", " + body + "\n  }");
}

TEST(Migrate, RespellsTypesAndAttributes) {
  EXPECT_EQ(migrated("!t = type vector<[4x2]xf32>\n", V14, V17), "!t = vector<[4]x[2]xf32>\n");
  EXPECT_EQ(migrated("#a = [:i32 1, 2]\n", V15, V16), "#a = array<i32: 1, 2>\n");
  EXPECT_EQ(migrated("\"builtin.func\"() ({}) {sym_name = \"f\", sym_visibility = \"private\", "
                     "type = () -> ()} : () -> ()",
                     V14, V15),
            "\"func.func\"() ({}) {sym_name = \"f\", sym_visibility = \"private\", function_type = "
            "() -> ()} : () -> ()");
}

TEST(Migrate, KeepsEqualLayoutsEqual) {
  EXPECT_EQ(migrated("#map = affine_map<(d0)[s0] -> (d0 * 2 + s0)>\n"
                     "!a = tuple<memref<4xf32, offset: ?, strides: [2]>, memref<4xf32, #map>>\n"
                     "!b = memref<4xf32, offset: 0, strides: [1]>\n",
                     V15, V16),
            "#map = strided<[2], offset: ?>\n"
            "!a = tuple<memref<4xf32, strided<[2], offset: ?>>, memref<4xf32, #map>>\n"
            "!b = memref<4xf32>\n");
}

TEST(Migrate, KeepsAnAliasAMapIfItIsUsedAsOne) {
  for (const std::string use : {"#b = [#map]\n", "#b = #my.tiling<by #map>\n"}) {
    const std::string map = "#map = affine_map<(d0) -> (d0 * 2)>\n" + use;
    EXPECT_EQ(
        migrated(map + "!a = tuple<memref<4xf32, offset: 0, strides: [2]>, memref<4xf32, #map>>\n",
                 V15, V16),
        map + "!a = tuple<memref<4xf32, strided<[2]>>, memref<4xf32, strided<[2]>>>\n");
  }
}

TEST(Migrate, MakesTheChangesOf18) {
  expectOps(V17, "%0 = arith.maxf %v, %v : f32", V18, "%0 = arith.maximumf %v, %v : f32");
  expectOps(V17, "memref.tensor_store %t, %m : $M", V18,
            "bufferization.materialize_in_destination %t in writable %m : ($T, $M) -> ()");
  const std::string loop =
      "%0 = scf.parallel (%k) = (%n) to (%n) step (%n) init (%v) -> f32 {\n    ";
  const std::string region = " { ^bb0(%x: f32, %y: f32): scf.reduce.return %x : f32 }\n  }";
  expectOps(V17, loop + "scf.reduce(%v) : f32" + region, V18,
            loop + "scf.reduce(%v : f32)" + region);
}

TEST(Migrate, MovesInherentAttributesOutOfTheDictionary) {
  const auto expectMoved = [](const std::string& before, const std::string& after) {
    expectOps(V23, before, Main, after);
    expectFix(V23, before, Main, after);
    expectOps(V22, before, V23, before);
  };
  expectMoved("%0 = memref.alloc() {alignment = 64 : i64} : $M",
              "%0 = memref.alloc() alignment = 64 : $M");
  expectMoved("%0 = memref.load %m[%n, %n] {nontemporal = true, tag, alignment = 8} : $M",
              "%0 = memref.load %m[%n, %n] alignment(8) nontemporal(true) {tag} : $M");
  expectMoved("%0 = arith.addf %v, %v {fastmath = #arith.fastmath<nnan, nsz>} : f32",
              "%0 = arith.addf %v, %v fastmath<nnan, nsz> : f32");
  expectMoved("%0 = arith.truncf %v fastmath<fast> {roundingmode = 1 : i32} : f32 to f16",
              "%0 = arith.truncf %v downward fastmath<fast> : f32 to f16");
  expectMoved("%0 = arith.addi %i, %i {overflowFlags = #arith.overflow<nsw>, fastmath} : i8",
              "%0 = arith.addi %i, %i overflow<nsw> {fastmath} : i8");
  expectMoved("%0 = bufferization.to_tensor %m writable {restrict} : $M to $T",
              "%0 = bufferization.to_tensor %m restrict writable : $M to $T");
  expectMoved(
      "bufferization.materialize_in_destination %t in restrict %m {writable} : ($T, $M) -> ()",
      "bufferization.materialize_in_destination %t in restrict writable %m : ($T, $M) -> ()");
  expectMoved("%0 = bufferization.alloc_tensor() {tag, memory_space = 1} : $T",
              "%0 = bufferization.alloc_tensor() <{memory_space = 1}> {tag} : $T");
  expectMoved("%0 = affine.linearize_index [%n, %n] by (2, 2) {disjoint} : index",
              "%0 = affine.linearize_index disjoint [%n, %n] by (2, 2) : index");
  const std::string pad = " low[0] high[0] { ^bb0(%k: index): tensor.yield %v : f32 }";
  expectMoved("%0 = tensor.pad %d" + pad + " {nofold} : tensor<?xf32> to tensor<?xf32>",
              "%0 = tensor.pad %d nofold" + pad + " : tensor<?xf32> to tensor<?xf32>");
  expectMoved("cf.cond_br %p, ^a, ^a {branch_weights = array<i32: 1, 9>}\n^a:",
              "cf.cond_br %p weights([1, 9]), ^a, ^a\n^a:");
  EXPECT_EQ(migrated("memref.global @g : memref<f32> = dense<1.0> {\n  constant, // Read only.\n"
                     "  alignment = 64, sym_visibility = \"private\"}\n",
                     V22, Main),
            "// Read only.\n"
            "memref.global \"private\" constant @g : memref<f32> = dense<1.0> alignment = 64\n");
}

TEST(Migrate, ListsACheckLineThatExpectsAnInherentAttributeInTheDictionary) {
  const std::string check = "// CHECK: «memref.alloc() {alignment =» 64 : i64}\n";
  expectLeftovers(check + "// CHECK: \"memref.alloc\"() <{alignment = 64 : i64}>\n", V23, Main);
}

TEST(Migrate, LeavesAnInherentAttributeThatNoClauseCanHold) {
  expectLeftovers("%x = arith.constant 1 : i8\n%r = arith.divsi %x, %x {«isExact = 3»} : i8\n", V23,
                  Main);
}

TEST(Migrate, KeepsTheKindOfAnAtomicOp) {
  const auto custom = [](const std::string& kind) {
    return "%0 = memref.atomic_rmw " + kind + " %v, %m[%n, %n] : (f32, $M) -> f32";
  };
  expectOps(V17, custom("maxf"), V18, custom("maximumf"));
  expectOps(V14, custom("\"minf\""), V22, custom("\"minimumf\""));
  expectFix(V17, custom("minf"), V22, custom("minimumf"));

  const auto generic = [](int kind) {
    return formatted(
        "%0 = \"memref.atomic_rmw\"(%v, %m, %n, %n) {{kind = {0} : i64} : "
        "(f32, $M, index, index) -> f32",
        kind);
  };
  expectOps(V17, generic(9), V21, generic(9));
  expectOps(V17, generic(9), V22, generic(12));
}

TEST(Migrate, ReplacesTheVectorOpsThatAreGone) {
  const std::string splat = "%s = vector.splat %v : vector<4xf32>\n  ";
  const std::string broadcast = "%s = vector.broadcast %v : f32 to vector<4xf32>\n  ";
  expectOps(V19, splat + "%e = vector.extractelement %s[%n : index] : vector<4xf32>", V22,
            broadcast + "%e = vector.extract %s[%n] : f32 from vector<4xf32>");
  expectOps(V19, splat + "%e = vector.insertelement %v, %s[%i : i8] {a} : vector<4xf32>", V22,
            broadcast +
                "%lane = arith.index_castui %i : i8 to index\n"
                "  %e = vector.insert %v, %s [%lane] {a} : f32 into vector<4xf32>");
  expectOps(V19,
            "%s = \"vector.splat\"(%v) : (f32) -> vector<f32>\n"
            "  %e = \"vector.extractelement\"(%s) : (vector<f32>) -> f32",
            V22,
            "%s = \"vector.broadcast\"(%v) : (f32) -> vector<f32>\n"
            "  %e = vector.extract %s[] : f32 from vector<f32>");
  expectOps(V17, splat + "%e = vector.extract %s[1] : vector<4xf32>", V19,
            splat + "%e = vector.extract %s[1] : f32 from vector<4xf32>");
}

TEST(Migrate, RewritesGenericFormsThatChanged) {
  const auto loopWith = [](const std::string& lower, const std::string& upper) {
    return "\"affine.for\"(%n) ({ ^bb0(%at: index): affine.yield }) {" + lower +
           " = affine_map<() -> (0)>, step = 1 : index, " + upper +
           " = affine_map<()[n] -> (n)>} : (index) -> ()";
  };
  expectOps(V16, loopWith("lower_bound", "upper_bound"), V19,
            loopWith("operandSegmentSizes = array<i32: 0, 1, 0>, lowerBoundMap", "upperBoundMap"));
  const auto switchWith = [](const std::string& sizes) {
    return "\"cf.switch\"(%i)[^next, ^next] {case_values = dense<1> : vector<1xi8>, " + sizes +
           "} : (i8) -> ()\n^next:";
  };
  expectOps(V15,
            switchWith("case_operand_segments = dense<0> : tensor<1xi32>, "
                       "operand_segment_sizes = dense<[1, 0, 0]> : vector<3xi32>"),
            V22,
            switchWith("case_operand_segments = array<i32: 0>, "
                       "operandSegmentSizes = array<i32: 1, 0, 0>"));
  expectOps(V14, "%0 = \"std.splat\"(%v) : (f32) -> vector<2xf32>", V15,
            "%0 = \"vector.broadcast\"(%v) : (f32) -> vector<2xf32>");
  expectOps(V20, "\"memref.assume_alignment\"(%m) <{alignment = 16 : i32}> : ($M) -> ()", V21,
            "memref.assume_alignment %m, 16 : $M");
  expectOps(V19,
            "%0:2 = \"affine.delinearize_index\"(%n, %n, %n) : (index, index, index) -> "
            "(index, index)",
            V20, "%0:2 = affine.delinearize_index %n into (%n, %n) : index, index");
  expectOps(V15,
            "\"my.op\"(%v) {operand_segment_sizes = dense<[1, 0]> : vector<2xi32>} : (f32) -> ()",
            V22, "\"my.op\"(%v) {operandSegmentSizes = array<i32: 1, 0>} : (f32) -> ()");
}

TEST(Migrate, RespellsAGenericInGenericForm) {
  const auto generic = [](const std::string& attributes) {
    return "\"linalg.generic\"(%m, %m) ({ ^bb0(%x: f32, %y: f32): linalg.yield %x : f32 }) "
           "{indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, 0)>], " +
           attributes + "} : ($M, $M) -> ()";
  };
  expectOps(
      V15,
      generic("iterator_types = [\"parallel\", \"window\"], operand_segment_sizes = dense<1> : "
              "vector<2xi32>"),
      V22,
      generic(
          "iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<reduction>], "
          "operandSegmentSizes = array<i32: 1, 1>"));
}

TEST(Migrate, RespellsWhatOnlyTheGenericFormShows) {
  expectOps(V14,
            R"(%0 = "linalg.init_tensor"(%n) {static_sizes = [-1]} : (index) -> tensor<?xf32>)",
            V22, "%0 = tensor.empty(%n) : tensor<?xf32>");
  expectOps(
      V14,
      R"("linalg.fill"(%v, %m) ({ ^bb0(%x: f32, %y: f32): linalg.yield %x : f32 }) : (f32, $M) -> ())",
      V22, "linalg.fill ins(%v : f32) outs(%m : $M)");
  expectOps(
      V17,
      R"(%0 = "tensor.expand_shape"(%t) {reassociation = [[0], [1, 2]]} : ($T) -> tensor<2x2x1xf32>)",
      V22,
      "%0 = tensor.expand_shape %t [[0], [1, 2]] output_shape [2, 2, 1] : $T into "
      "tensor<2x2x1xf32>");
  const std::string slice =
      R"(%0 = "tensor.extract_slice"(%d, %n) {operand_segment_sizes = dense<[1, 0, 1, 0]> : vector<4xi32>, )"
      "static_offsets = [0], static_sizes = [-1], static_strides = [1]} : (tensor<?xf32>, index) "
      "-> tensor<?xf32>";
  EXPECT_THAT(migrated(inFunction(slice, V15), V15, V22),
              AllOf(testing::StartsWith("func.func"), HasSubstr("static_offsets = array<i64: 0>"),
                    HasSubstr("static_sizes = array<i64: -9223372036854775808>")));
}

TEST(Migrate, FindsTheNamedOpThatMeansTheSame) {
  const std::string bytes = " ins(%b, %b : tensor<2x2xi8>, tensor<2x2xi8>) outs(%t : $T) -> $T";
  expectOps(V17, "%0 = linalg.matmul_unsigned" + bytes, V19,
            "%0 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}" + bytes);
  expectOps(V21, "%0 = linalg.matmul_transpose_a {tag}" + bytes, V22,
            "%0 = linalg.matmul indexing_maps = [\n    affine_map<(m, n, k) -> (k, m)>,\n"
            "    affine_map<(m, n, k) -> (k, n)>,\n    affine_map<(m, n, k) -> (m, n)>\n  ] {tag}" +
                bytes);
  const std::string floats = " ins(%t, %t : $T, $T) outs(%t : $T) -> $T";
  expectOps(V20, "%0 = linalg.elemwise_binary {fun = #linalg.binary_fn<mul>}" + floats, V21,
            "%0 = linalg.elementwise kind=#linalg.elementwise_kind<mul>" + floats);
  expectOps(V22, "%0 = linalg.max" + floats, Main, "%0 = linalg.elementwise <max_signed>" + floats);
  expectOps(V22, "%0 = linalg.elementwise kind=#linalg.elementwise_kind<add>" + floats, Main,
            "%0 = linalg.elementwise <add>" + floats);
}

TEST(Migrate, ConvertsTheValueOfAFillThatNoLongerDoes) {
  const std::string before = "linalg.fill ins(%i : i8) outs(%m : $M)";
  const std::string after =
      "%i_f32 = arith.sitofp %i : i8 to f32\n  linalg.fill ins(%i_f32 : f32) outs(%m : $M)";
  expectOps(V19, before, V21, before);
  expectOps(V19, before, V22, after);
  EXPECT_EQ(migrated(inFunction(expanded(before), V22), std::nullopt, V22),
            inFunction(expanded(after), V22));
}

TEST(Migrate, WritesAGenericWhereNoNamedOpConverts) {
  const std::string op = "%0 = linalg.elemwise_unary ins(%b : tensor<2x2xi8>) outs(%t : $T) -> $T";
  EXPECT_THAT(migrated(inFunction(expanded(op), V20), V20, V21),
              AllOf(HasSubstr("linalg.generic"), HasSubstr("arith.sitofp"), HasSubstr("math.exp")));
}

TEST(Migrate, WritesAGenericForAWindowOpOfAnyRank) {
  const auto after = [](const std::string& op) {
    return migrated(inFunction(expanded(op), V13), V13, V22);
  };
  EXPECT_THAT(
      after("linalg.pooling_min(%m, %m, %m) {padding = dense<1> : tensor<2x2xi64>} : $M, $M, $M"),
      testing::StartsWith("left: not migrated"));
  EXPECT_THAT(after("%a = memref.alloc(%n, %n) : memref<?x?xf32>\n"
                    "linalg.pooling_min(%a, %m, %m) {strides = [2, 1]} : memref<?x?xf32>, $M, $M"),
              AllOf(HasSubstr("(o0, o1, k0, k1) -> (o0 * 2 + k0, o1 + k1)"),
                    HasSubstr("arith.cmpf olt, %output, %input")));
  EXPECT_THAT(
      after("%a = memref.alloc(%n, %n, %n) : memref<?x?x?xf32>\n"
            "linalg.conv(%a, %a, %a) {dilations = [3]} : memref<?x?x?xf32>, memref<?x?x?xf32>, "
            "memref<?x?x?xf32>"),
      AllOf(HasSubstr("(n, o0, f, c, k0) -> (k0, c, f)"), HasSubstr("-> (n, o0 + k0 * 3, c)")));
}

TEST(Migrate, InfersTheReleaseOfEachUnit) {
  EXPECT_EQ(migrated("func private @f()\n// -----\n%0 = linalg.init_tensor [1] : tensor<1xi1>\n",
                     std::nullopt, V22),
            "func.func private @f()\n// -----\n%0 = tensor.empty() : tensor<1xi1>\n");
}

TEST(Migrate, ListsWhatHasNoReplacement) {
  expectLeftovers(
      "%n = \"a.b\"() : () -> index\n%0 = «linalg.range» %n : %n : %n : !linalg.range\n", V13, V22);
}

TEST(Migrate, ListsFileCheckLinesThatNameAReplacedOp) {
  const auto leftovers = [](StringRef type) {
    const std::string text = formatted(
        "// CHECK: linalg.dot\nfunc @f(%a: memref<4x{0}>, %c: memref<{0}>) {{\n"
        "  linalg.dot ins(%a, %a : memref<4x{0}>, memref<4x{0}>) outs(%c : memref<{0}>)\n  "
        "return\n}\n",
        type);
    return migrateIr(text, {V14}, V22)->leftovers.size();
  };
  EXPECT_EQ(leftovers("i1"), 1U);  // Its sum wrapped, so it becomes a generic.
  EXPECT_EQ(leftovers("f32"), 0U);
}

TEST(ReleaseFixes, GoEitherWay) {
  expectFix(V14, "linalg.fill(%v, %m) : f32, $M", V22, "linalg.fill ins(%v : f32) outs(%m : $M)");
  expectFix(V22, "linalg.fill ins(%v : f32) outs(%m : $M)", V14, "linalg.fill(%v, %m) : f32, $M");
  expectFix(V22, "%0 = tensor.empty(%n) : tensor<4x?xf32>", V15,
            "%0 = linalg.init_tensor [4, %n] : tensor<4x?xf32>");
  expectFix(V22, "%0 = arith.addf %v, %v : f32", V13, "%0 = addf %v, %v : f32");
  expectFix(V15, "%0 = memref.alloc() : memref<4xf32, offset: 1, strides: [2]>", V22,
            "%0 = memref.alloc() : memref<4xf32, strided<[2], offset: 1>>");
}

}  // namespace
}  // namespace oplens::rewrite
