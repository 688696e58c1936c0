// How FileCheck lines, expectations and transform scripts follow a migration.

#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include "core/rewrite/migrate.h"
#include "tests/support/marked_text.h"
#include "tests/support/project.h"

namespace oplens::rewrite {
namespace {

using enum Release;

/// The migrated text, with marks around what is listed.
std::string followed(const std::string& text, Release from, Release to = V22) {
  const Result<Rewritten> result = migrateIr(text, {from}, to);
  if (!result) return "failed: " + result.error().message;
  std::vector<Range> ranges;
  for (const Note& leftover : result->leftovers) ranges.push_back(leftover.range);
  return test::withMarks(result->text, ranges);
}

/// `comments` come before `ir`, and become `marked`.
void expectComments(const std::string& comments, const std::string& marked, Release from,
                    const std::string& ir = "") {
  const std::string text = followed(comments + "// END\n" + ir, from);
  EXPECT_EQ(text.substr(0, text.find("// END")), marked);
}

void expectCheck(const std::string& old, const std::string& marked, Release from,
                 const std::string& ir = "") {
  expectComments("// CHECK: " + old + "\r\n", "// CHECK: " + marked + "\r\n", from, ir);
}

void expectListed(const std::string& marked, Release from, const std::string& ir = "") {
  expectComments(test::MarkedText(marked).text, marked, from, ir);
}

std::string withOps(const std::string& ops) {
  return "!t = tensor<2x2xf32>\nfunc.func @f(%t: !t, %v: f32, %i: i8) {\n" + ops + "return\n}\n";
}

const std::string kMultiply =
    "%m = linalg.elemwise_binary {fun = #linalg.binary_fn<mul>} ins(%t, %t : !t, !t) outs(%t : !t) "
    "-> !t\n";
const std::string kSubtract =
    "%s = linalg.elemwise_binary {fun = #linalg.binary_fn<sub>} ins(%t, %t : !t, !t) outs(%t : !t) "
    "-> !t\n";
const std::string kTransposed =
    "%p = linalg.matmul_transpose_b ins(%t, %t : !t, !t) outs(%t : !t) -> !t\n";
const std::string kMap =
    "%q = linalg.map ins(%t : !t) outs(%t : !t) (%x: f32) { linalg.yield %v : f32 }\n";
const std::string kKind = "linalg.elementwise kind=#linalg.elementwise_kind";

TEST(MigrateChecks, RenamesOps) {
  expectCheck("%[[A:.+]] = tensor.pack %a", "%[[A:.+]] = linalg.pack %a", V19);
  expectCheck("%[[A:.+]] = addf %a", "%[[A:.+]] = arith.addf %a", V13);
  expectCheck("= and %a", "= arith.andi %a", V13);
  expectListed("// CHECK: %0 = and i32 %a\n// CHECK: = select\n// CHECK: = constant @f\n", V13);
  expectCheck("= constant 1", "= arith.constant 1", V13);
  expectListed(
      "// CHECK: addf\n// CHECK-NOT: linalg.conv\n// Not tensor.pack.\n// CHECK: %0 = call @f\n"
      "// COM: CHECK: tensor.pack\n// CHECK: @tensor.pack\n// CHECK: = «constant» {{.*}}\n",
      V13);
  EXPECT_EQ(followed("\"a.b\"() {s = \"CHECK: tensor.pack\"} : () -> ()\n", V19),
            "\"a.b\"() {s = \"CHECK: tensor.pack\"} : () -> ()\n");
}

TEST(MigrateChecks, RewritesFormsThatThePatternShows) {
  expectCheck("linalg.init_tensor {{\\[}}%[[N]], 4] : tensor<?x4xf32>",
              "tensor.empty(%[[N]]) : tensor<?x4xf32>", V15);
  expectCheck("linalg.init_tensor [2, %n]", "tensor.empty(%n) : tensor<2x?x", V15);
  expectCheck("linalg.fill(%a, %[[B]]) : f32, tensor<2xf32> -> x",
              "linalg.fill ins(%a : f32) outs(%[[B]] : tensor<2xf32>) -> x", V14);
  expectCheck("bufferization.to_memref %t : memref<?x4xindex, 3>",
              "bufferization.to_buffer %t : tensor<?x4xindex> to memref<?x4xindex, 3>", V19);
  expectCheck("tensor.expand_shape %a {{\\[}}[0, 1]] : tensor<?xf32> into tensor<2x?xf32>",
              "tensor.expand_shape %a {{\\[}}[0, 1]] output_shape [2, %{{.*}}] : tensor<?xf32> "
              "into tensor<2x?xf32>",
              V17);
  expectCheck("vector.splat %a : vector<[4]xf32>", "vector.broadcast %a : f32 to vector<[4]xf32>",
              V19);
  expectCheck("vector.extract %a[0] : vector<2x4xi8>",
              "vector.extract %a[0] : vector<4xi8> from vector<2x4xi8>", V17);
  expectListed("// CHECK: vector.extract %a[0] : vector<4xi8>\n", V19);
  expectListed("// CHECK: «vector.extract %a{{.*}} : vector<4xi8>»\n", V17);
  expectCheck("memref.atomic_rmw maxf %a", "memref.atomic_rmw maximumf %a", V17);
  const std::string winograd = "// CHECK: linalg.winograd_filter_transform\n// CHECK-SAME: ";
  expectComments(winograd + "m(4) r(3)\n", winograd + "fmr(F_4_3)\n", V19);
}

TEST(MigrateChecks, ListsWhatIsNotSure) {
  expectListed(
      "// CHECK: «linalg.init_tensor» [{{.*}}]\n// CHECK: «linalg.fill(»%a, %b)\n// CHECK-SAME: "
      "f32\n"
      "// CHECK: «scf.reduce(%[[X]]) :» f32\n// CHECK: scf.reduce(%[[X]] : f32)\n"
      "// CHECK: memref<4xf32, «offset:» ?, strides: [1]>\n// CHECK-NOT: «vector.splat»\n"
      "// CHECK: «linalg.elemwise_»{{.*}}\n// CHECK: {{«tensor.pack»|x}}\n"
      "// CHECK: «vector.extractelement» %a\n",
      V14);
}

TEST(MigrateChecks, ListsAFormWhoseTypeIsInAVariable) {
  expectListed(
      "// CHECK: «vector.splat» %a : [[T:vector<4xf32>]]\n"
      "// CHECK: «vector.extract %a[0] : [[T:vector<4x4xf32>]]»\n"
      "// CHECK: «bufferization.to_memref» %a : [[T:memref<4xf32>]]\n",
      V17);
}

TEST(MigrateChecks, KeepsACommentWithTheOpThatItPointsAt) {
  const std::string fill = "%r = linalg.fill ins(%i : i8) outs(%t : !t) -> !t\n";
  const std::string cast = "%i_f32 = arith.sitofp %i : i8 to f32\n";
  const auto between = [&](const std::string& comments) {
    const std::string text = followed(withOps(comments + fill), V19);
    return StringRef(text).split("{\n").second.split("%r =").first.str();
  };
  for (const std::string comment : {"// expected-remark @+1 {{a}}\n", "// oplens: ignore\n"}) {
    EXPECT_EQ(between("// Why.\n" + comment), "// Why.\n" + cast + comment);
  }
  EXPECT_EQ(between("// expected-note @above {{a}}\n"), "// expected-note @above {{a}}\n" + cast);
}

TEST(MigrateChecks, FollowsWhatBecameOfTheOpsOfTheFile) {
  const std::string both = withOps(kMultiply + kSubtract);
  expectCheck("linalg.elemwise_binary {a, fun = #linalg.binary_fn<sub>} ins",
              kKind + "<sub> {a} ins", V19, both);
  expectCheck("linalg.elemwise_binary {{.*}} ins", "linalg.elementwise {{.*}} ins", V19, both);
  expectCheck("linalg.elemwise_binary", kKind + "<mul>", V19, withOps(kMultiply));
  expectListed("// CHECK: «linalg.elemwise_binary»\n", V19, both);
  expectListed("// CHECK-NOT: «linalg.elemwise_binary»\n", V19, withOps(kMultiply));
  expectListed("// CHECK: «linalg.elemwise_binary» ins(%a, %b : f32, tensor<4xf32>)\n", V19,
               withOps(kMultiply));
  expectListed("// CHECK: «linalg.matmul_transpose_b»\n", V19, withOps(kTransposed));
  const std::string operands = " ins(%a : tensor<4xf32>) outs(%b : tensor<4xf32>)";
  expectCheck("linalg.elemwise_unary {fun = #linalg.unary_fn<log>}" + operands,
              kKind + "<log>" + operands, V19);
}

TEST(MigrateChecks, GivesTheBodyOfAMapItsOutput) {
  const std::string start = "// CHECK: linalg.map\n// CHECK-NEXT: ";
  expectComments(start + "(%[[A:.+]]: f32) {\n", start + "(%[[A:.+]]: f32, %{{.*}}: f32) {\n", V19,
                 withOps(kMap));
  expectListed(start + "«(%a: f32)» {\n", V19);
  expectListed(start + "(%a: f32, %b: f32) {\n", V22);
}

TEST(MigrateChecks, ListsLinesThatNewOpsOrMapsDisplace) {
  expectListed(
      "// CHECK: linalg.fill ins(%a : f32)\n// CHECK: «linalg.fill» ins(%a : i8)\n// CHECK: return "
      "«%1»\n"
      "// CHECK-LABEL: @g\n// CHECK: return %1\n",
      V19, withOps("%f = linalg.fill ins(%i : i8) outs(%t : !t) -> !t\n"));
  const std::string apply = "%a = affine.apply affine_map<() -> (1)>()\n";
  const std::string definition = " = affine_map<() -> (1)>\n";
  expectListed("// CHECK: «#map»" + definition, V19, withOps(kTransposed + apply));
  expectListed("// CHECK: #[[M:.+]]" + definition, V19, withOps(kTransposed + apply));
  expectListed("// CHECK: #map" + definition + "// CHECK-NEXT: «module»\n", V19,
               withOps(apply + kTransposed));
}

TEST(MigrateChecks, FollowsExpectationsAndListsRunLines) {
  expectComments("// RUN: acme-opt --op=tensor.pack\n// expected-remark {{'tensor.pack' op}}\n",
                 "// RUN: acme-opt --op=«tensor.pack»\n// expected-remark {{'linalg.pack' op}}\n",
                 V19);
}

TEST(MigrateChecks, ARewrittenTestPassesWithTheNewTools) {
  const std::optional<std::string> old = test::findProgram("mlir-opt-19");
  const std::optional<std::string> now = test::findProgram("mlir-opt-22");
  const std::optional<std::string> fileCheck = test::findProgram("FileCheck-22");
  if (!old || !now || !fileCheck) GTEST_SKIP() << "needs mlir-opt 19 and 22, and FileCheck-22";
  std::string text = withOps(kMultiply + kSubtract + kMap +
                             "%b = bufferization.to_memref %t : memref<2x2xf32>\n"
                             "%u = bufferization.to_tensor %b restrict : memref<2x2xf32>\n"
                             "%w = vector.splat %v : vector<4xf32>\n");
  const std::string printed = test::runProgram({*old}, text).out;
  for (const StringRef line : llvm::split(StringRef(printed).trim(), '\n')) {
    text += "// CHECK{LITERAL}: " + line.str() + "\n";
  }
  const std::string migrated = followed(text, V19);
  const test::Project project;
  const test::Finished checked =
      test::runProgram({*fileCheck, "--match-full-lines", project.write("t.mlir", migrated)},
                       test::runProgram({*now}, migrated).out);
  EXPECT_EQ(checked.status, 0) << migrated << checked.err;
  EXPECT_EQ(followed(migrated, V22), migrated);
}

/// What `names`, in a script beside these ops, becomes.
std::string pickedAfter(const std::string& names, const std::string& ops) {
  const std::string text = followed(withOps(ops) + "%h = transform.structured.match ops{[" + names +
                                        " in %root : () -> ()\n"
                                        "%root = \"a.root\"() : () -> !transform.any_op\n",
                                    V19);
  return StringRef(text).split("ops{[").second.split(" in %root").first.str();
}

TEST(MigrateSchedules, FollowAnOpIfTheyPickTheSameOnes) {
  EXPECT_EQ(pickedAfter(R"("tensor.pack", "a.b"]})", ""), R"("linalg.pack", "a.b"]})");
  EXPECT_EQ(pickedAfter(R"("linalg.matmul_transpose_b"]})", kTransposed), R"("linalg.matmul"]})");
  EXPECT_EQ(followed("!h = !transform.op<\"tensor.unpack\">\n", V19),
            "!h = !transform.op<\"linalg.unpack\">\n");
  const std::string other = "\"a.b\"() {name = \"tensor.pack\"} : () -> ()\n// transform.\n";
  EXPECT_EQ(followed(other, V19), other);
}

TEST(MigrateSchedules, AreListedIfTheyWouldPickOthers) {
  const auto expectLeft = [](const std::string& marked, const std::string& ops) {
    EXPECT_EQ(pickedAfter(test::MarkedText(marked).text, ops), marked);
  };
  const std::string plain = "%n = linalg.matmul ins(%t, %t : !t, !t) outs(%t : !t) -> !t\n";
  expectLeft(R"("«linalg.matmul_transpose_b»"]})", "");
  expectLeft(R"("«linalg.matmul_transpose_b»"]})", kTransposed + plain);
  expectLeft(R"("«linalg.matmul»"]})", kTransposed + plain);
  expectLeft(R"("«linalg.elemwise_binary»"]} attributes {fun = #linalg.binary_fn<mul>})",
             kMultiply);
}

TEST(MigrateSchedules, ListTheChangesKnownInSkimmedDialects) {
  for (const std::string marked :
       {"%h = \"a.b\"() : () -> !t.h\n%a, %b = «transform.structured.fuse» %h {tile_sizes = [2]}\n",
        "module attributes {a.s = «#dlti.target_system_spec»<\"CPU\" : #a.b>} {}\n"}) {
    EXPECT_EQ(followed(test::MarkedText(marked).text, V19), marked);
  }
}

}  // namespace
}  // namespace oplens::rewrite
