#include <gmock/gmock.h>

#include "tests/support/project.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;

constexpr const char* kOld = "%0 = linalg.init_tensor [4] : tensor<4xf32>\r\n";
constexpr const char* kNew = "%0 = tensor.empty() : tensor<4xf32>\r\n";

TEST(MigrateCommand, RewritesInPlaceOrShowsAPatch) {
  const Project project;
  project.write("a.mlir", kOld);
  const Finished diff = project.oplens({"migrate", "--to", "22", "--diff"});
  EXPECT_EQ(diff.status, 1);
  EXPECT_THAT(diff.out, HasSubstr("+%0 = tensor.empty()"));
  EXPECT_EQ(project.read("a.mlir"), kOld);
  const Finished run = project.oplens({"migrate", "--to", "22"});
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.err, "Migrated 1 of 1 file to LLVM 22.\n");
  EXPECT_EQ(project.read("a.mlir"), kNew);
}

TEST(MigrateCommand, WorksAfterTheConfigurationWasRaised) {
  const Project project;
  project.write(".oplens.yaml", "llvm: 22\n");
  EXPECT_EQ(project.oplens({"migrate", "--to", "22", "-"}, kOld).out, kNew);
}

TEST(MigrateCommand, AsksToRaiseAnOlderConfiguration) {
  const Project project;
  project.write(".oplens.yaml", "llvm: 15\n");
  project.write("a.mlir", kOld);
  EXPECT_THAT(project.oplens({"migrate", "--to", "22"}).err, HasSubstr("Now set 'llvm: 22'"));
}

TEST(MigrateCommand, WritesWhatItCanAndFailsForTheRest) {
  const Project project;
  const std::string check = "// CHECK: linalg.init_tensor [4{{.*}}f32\r\n";
  project.write("a.mlir", kOld + check);
  const Finished run = project.oplens({"migrate", "--to", "22", "a.mlir"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("a.mlir:2:11: error: this FileCheck line expects"));
  EXPECT_EQ(project.read("a.mlir"), kNew + check);
}

TEST(MigrateCommand, NeedsALaterRelease) {
  EXPECT_EQ(Project().oplens({"migrate"}).status, 2);
  EXPECT_EQ(Project().oplens({"migrate", "--llvm", "22", "--to", "19"}).status, 2);
}

TEST(GeneralizeCommand, TakesTheOpsOfARegisteredSpec) {
  const Project project;
  project.write(".oplens.yaml", "specs:\n  - {files: ops.py, dialect: acme}\n");
  project.write("ops.py",
                "@linalg_structured_op\n"
                "def twice(X=TensorDef(T, S.N), Y=TensorDef(U, S.N, output=True)):\n"
                "    Y[D.n] = TypeFn.cast_signed(U, X[D.n]) + TypeFn.cast_signed(U, X[D.n])\n");
  const std::string text =
      "func.func @f(%a: memref<4xi8>, %b: memref<4xf32>) {\n"
      "  acme.twice ins(%a : memref<4xi8>) outs(%b : memref<4xf32>)\n  return\n}\n";
  project.write("a.mlir", text);
  const Finished run = project.oplens({"generalize", "a.mlir"});
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("%x_f32 = arith.sitofp %x : i8 to f32"));
  EXPECT_EQ(project.read("a.mlir"), text);
}

}  // namespace
}  // namespace oplens::test
