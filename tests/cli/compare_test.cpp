#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "tests/support/project.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string comparedFunction(StringRef op) {
  return formatted(
      "func.func @\"it's\"(%x: tensor<40xi8>) -> tensor<40xi8> {{\n"
      "  %0 = {0} : tensor<40xi8>\n  return %0 : tensor<40xi8>\n}\n",
      op);
}

class Compare : public testing::Test {
 protected:
  Compare() {
    project.write("twice.mlir", twice + "func.func @idle() {\n  return\n}\n");
    project.write("square.mlir", square + "func.func @idle() {\n  return\n}\n");
    project.write("foreign.mlir", comparedFunction("acme.twice %x"));
  }

  Finished compare(std::vector<std::string> words) const {
    words.insert(words.begin(), {"compare", "--trials", "5"});
    return project.oplens(words);
  }

  /// Runs the report's two commands in a shell, and gives what each prints.
  std::vector<std::string> followCommands(StringRef report) const {
    std::vector<std::string> outputs;
    for (StringRef line : llvm::split(report, '\n')) {
      if (!line.consume_front("  oplens ")) continue;
      const Finished done =
          runProgram({"sh", "-c", "\"$0\" " + line.str(), oplensBinary()}, {}, project.root());
      EXPECT_EQ(done.status, 0) << line.str() << done.err;
      outputs.push_back(StringRef(done.out).split("\n\n").first.rtrim().str());
    }
    return outputs;
  }

  void expectCommandsShowIt(StringRef report) const {
    const std::vector<std::string> outputs = followCommands(report);
    ASSERT_EQ(outputs.size(), 2U) << report.str();
    EXPECT_NE(outputs[0], outputs[1]);
  }

  const Project project;
  const std::string twice = comparedFunction("arith.addi %x, %x");
  const std::string square = comparedFunction("arith.muli %x, %x");
};

TEST_F(Compare, TheExitStatusFollowsTheVerdicts) {
  EXPECT_EQ(compare({"twice.mlir", "twice.mlir"}).status, 0);
  EXPECT_EQ(compare({"twice.mlir", "square.mlir"}).status, 1);
  EXPECT_EQ(compare({"twice.mlir", "square.mlir", "--entry", "idle"}).status, 0);
  EXPECT_EQ(compare({"foreign.mlir", "twice.mlir"}).status, 1);
  project.write("partly.mlir",
                comparedFunction("acme.twice %x") + "func.func @idle() {\nreturn\n}");
  EXPECT_EQ(compare({"twice.mlir", "partly.mlir"}).status, 0);
  EXPECT_EQ(compare({"twice.mlir", "partly.mlir", "--strict"}).status, 1);
}

TEST_F(Compare, ExplainsAWrongCall) {
  const auto expectRefusal = [&](const std::vector<std::string>& words,
                                 const std::string& message) {
    const Finished done = compare(words);
    EXPECT_EQ(done.status, 2);
    EXPECT_THAT(done.err, HasSubstr(message));
  };
  expectRefusal({"twice.mlir"}, "is no log of --mlir-print-ir-after-all");
  expectRefusal({"twice.mlir", "--"}, "a COMMAND must follow");
  expectRefusal({"twice.mlir", "--", "no-such-opt"}, "'no-such-opt' is not on the PATH");
  expectRefusal({"twice.mlir", "--", "true"}, "'true' printed no dumps");
  expectRefusal({"twice.mlir", "--log", "twice.mlir", "--", "true"}, "would overwrite");
  expectRefusal({"twice.mlir", "square.mlir", "--entry", "idel"}, "did you mean 'idle'?");
  expectRefusal({"twice.mlir", "square.mlir", "--input", "1"}, "name it with --entry");
  expectRefusal({"twice.mlir", "square.mlir", "--budget", "soon"}, "a number of seconds");
}

TEST_F(Compare, ItsCommandsShowTheDifference) {
  expectCommandsShowIt(compare({"twice.mlir", "square.mlir"}).out);
  const std::string saved = compare({"twice.mlir", "square.mlir", "--save-inputs", "found"}).out;
  EXPECT_THAT(saved, HasSubstr("--input @found/it_s.0.npy"));
  expectCommandsShowIt(saved);
  EXPECT_THAT(compare({"twice.mlir", "square.mlir", "--format", "json"}).out,
              HasSubstr(R"("inputs":["40xi8=1"])"));
}

TEST_F(Compare, RunsAToolAndBlamesItsPass) {
  const auto dump = [](StringRef title, StringRef code) {
    return formatted("// -----// IR Dump {0} //----- //\n{1}\n", title, code);
  };
  const std::string renumbered = llvm::join(llvm::split(square, "%0"), "%7");
  project.write("dumps", dump("Before A (a)", twice) + dump("After A (a)", twice) +
                             dump("Before B (b)", twice) + dump("After B (b)", renumbered));
  const std::string tool = project.write("opt", "#!/bin/sh\necho \"$@\" >words\ncat dumps >&2\n");
  ASSERT_FALSE(llvm::sys::fs::setPermissions(tool, llvm::sys::fs::owner_all));

  const Finished done = compare({"twice.mlir", "--log", "kept.log", "--", tool, "--b"});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(project.read("words"), testing::StartsWith("--b twice.mlir --mlir-print-ir-"));
  EXPECT_THAT(done.out, HasSubstr("The first wrong pass is 'b'."));
  EXPECT_THAT(done.out, HasSubstr("\n+  %7 = arith.muli"));
  EXPECT_THAT(done.out, Not(HasSubstr("\n+  return")));
  expectCommandsShowIt(done.out);
  EXPECT_THAT(compare({"kept.log", "--format", "json"}).out,
              HasSubstr(R"("dump":{"number":4,"line":19,"pass":"b"})"));
}

TEST_F(Compare, AsksForDumpsOfTheModuleIfFunctionsShareAName) {
  project.write("nested.mlir",
                formatted("module @a {{\n{0}}\nmodule @b {{\n{1}}\n", twice, square));
  const std::string tool = project.write("opt", "#!/bin/sh\necho \"$@\" >words\n");
  ASSERT_FALSE(llvm::sys::fs::setPermissions(tool, llvm::sys::fs::owner_all));
  compare({"nested.mlir", "--", tool, "./nested.mlir"});
  EXPECT_THAT(project.read("words"),
              testing::MatchesRegex("./nested.mlir --mlir.* --mlir-print-ir-module-scope\n"));
}

TEST_F(Compare, GivesUpOnAnEndlessFunction) {
  project.write("spin.mlir", "func.func @spin() {\n  cf.br ^again\n^again:\n  cf.br ^again\n}\n");
  const Finished done = compare({"spin.mlir", "spin.mlir", "--budget", "0.1"});
  EXPECT_EQ(done.out, "@spin: unknown: the time ran out\n");
  EXPECT_EQ(done.status, 1);
}

}  // namespace
}  // namespace oplens::test
