#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/project.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;

/// Dumps 2 and 4 are of the caller, and dump 3 changes what it calls.
constexpr const char* kLogOfCalls = R"(in.mlir:1:1: remark: it's starting
// -----// IR Dump After Inliner (inline) //----- //
module {
  func.func private @one() -> i8 {
    %c = arith.constant 1 : i8
    return %c : i8
  }
}


// -----// IR Dump After CSE (cse) //----- //
func.func @f() -> i8 {
  %r = call @one() : () -> i8
  return %r : i8
}

// -----// IR Dump After Bad (bad) //----- //
func.func private @one() -> i8 {
  %c = arith.constant 2 : i8
  return %c : i8
}

// -----// IR Dump After CSE (cse) //----- //
func.func @f() -> i8 {
  %r = call @one() : () -> i8
  return %r : i8
}

in.mlir:3:1: error: it's over
)";

TEST(Logs, RunTakesADumpWithTheFunctionsOfItsTime) {
  const Project project;
  project.write("a.log", kLogOfCalls);
  const auto run = [&](const char* dump) {
    return project.oplens({"run", "a.log", "--dump", dump});
  };
  EXPECT_EQ(run("2").out, "result: i8 = 1\n");
  EXPECT_EQ(run("last").out, "result: i8 = 2\n");
  EXPECT_EQ(run("inline").out, "result: i8 = 1\n");
  EXPECT_THAT(run("cse").err, HasSubstr("choose one by its number: 2, 4"));
  EXPECT_THAT(run("inlin").err, HasSubstr("did you mean 'inline'?"));
  EXPECT_THAT(run("5").err, HasSubstr("from 1 to 4"));
  project.write("a.mlir", "module {}\n");
  EXPECT_THAT(project.oplens({"run", "a.mlir", "--dump", "1"}).err, HasSubstr("has no dumps"));
}

TEST(Logs, CheckSkipsDiagnosticsAndNamesTheDump) {
  const Project project;
  project.write("a.log", kLogOfCalls);
  EXPECT_EQ(project.oplens({"check", "a.log"}).status, 0);
  std::string broken = kLogOfCalls;
  project.write("a.log", broken.replace(broken.find("2 : i8"), 6, "2 : i4"));
  const Finished done = project.oplens({"check", "a.log"});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.out, HasSubstr("a.log:17:1: note: in dump 3: After bad"));
}

}  // namespace
}  // namespace oplens::test
