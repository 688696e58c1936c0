// "Save as test": what it writes passes `oplens test`, and fails once the code is changed.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/source/text.h"
#include "tests/lsp/client.h"
#include "tests/lsp/samples.h"
#include "tests/support/project.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A run in the panel of the target at the first occurrence of `needle`.
class PanelRun {
 public:
  PanelRun(std::string text, StringRef needle, Json overrides = Json::object())
      : uri_(StringRef(text).contains("structured_op") ? kSpecUri : kIrUri),
        text_(std::move(text)),
        params_(std::move(overrides)) {
    client_.open(uri_, text_);
    params_["target"] = client_.request(
        "oplens/targetAt",
        {{"textDocument", {{"uri", uri_}}}, {"position", positionOf(text_, needle)}});
    evaluation = client_.request("oplens/evaluate", params_);
  }

  /// Saves it and runs it again, as the panel does. Gives the new text.
  std::string save() {
    const Json edit = client_.request("oplens/saveRun", {{"run", evaluation["run"]}});
    text_ = applied(text_, edit["changes"][uri_]);
    client_.edit(uri_, 2, {{"text", text_}});
    evaluation = client_.request("oplens/evaluate", params_);
    return text_;
  }

  std::string whyNot() const { return evaluation.value("cannotSave", ""); }

  Json evaluation;

 private:
  Client client_{Json{{"experimental", {{"oplensPanel", true}}}}};
  std::string uri_;
  std::string text_;
  Json params_;
};

Finished runTestsOf(const std::string& text) {
  const Project project;
  const bool isSpec = StringRef(text).contains("structured_op");
  return project.oplens({"test", project.write(isSpec ? "ops.yaml" : "ops.mlir", text)});
}

void expectPasses(const std::string& text) {
  const Finished test = runTestsOf(text);
  EXPECT_THAT(test.out, HasSubstr("all passed")) << text << test.err;
}

void expectFails(const std::string& text, const std::string& message) {
  const Finished test = runTestsOf(text);
  EXPECT_EQ(test.status, 1) << text;
  EXPECT_THAT(test.err, HasSubstr(message)) << text;
}

std::string functionWith(StringRef op) {
  return formatted(
      "func.func @f(%a: tensor<2xi8>, %b: tensor<2xi8>, %o: tensor<2xi8>, %m: memref<2xi8>, %k: "
      "i8) {{\n"
      "  {0}\n  return\n}\n",
      op);
}

const std::string kSubtract =
    "%r = linalg.sub ins(%a, %b : tensor<2xi8>, tensor<2xi8>) outs(%o : tensor<2xi8>) -> "
    "tensor<2xi8>";
const Json kUnsignedPick{{"inputs", {"-1"}}, {"attributes", {{"cast", "cast_unsigned"}}}};

TEST(SavedTest, OfAnOpFailsWhenTheOpChanges) {
  const std::string saved = PanelRun(functionWith(kSubtract), "linalg.").save();
  EXPECT_THAT(saved, HasSubstr("{\n  // oplens: run --op next --input %a=2xi8=1,2 --input %b="));
  expectPasses(saved);
  expectFails(replaced(saved, "linalg.sub", "linalg.add"), "result differs");
  expectFails(replaced(saved, "%a, %b :", "%b, %a :"), "result differs");
  expectFails(replaced(saved, "%a, %b :", "%a, %a :"), "linalg.sub does not read %b");
  expectFails(replaced(saved, kSubtract, ""), "but 'func.return' follows");
}

TEST(SavedTest, OfAnOpStillPassesWhenTheOpIsGeneralized) {
  const Project project;
  const std::string saved = PanelRun(functionWith(kSubtract), "linalg.").save();
  const std::string generic = project.oplens({"generalize", project.write("f.mlir", saved)}).out;
  EXPECT_THAT(generic, HasSubstr("linalg.generic"));
  expectPasses(generic);
}

TEST(SavedTest, CoversRegionsOuterValuesAndBuffers) {
  const std::string map = functionWith(
      "%r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], "
      "iterator_types = [\"parallel\"]} ins(%a : tensor<2xi8>) outs(%o : tensor<2xi8>) {\n"
      "  ^bb0(%x: i8, %y: i8):\n    %p = arith.muli %x, %k : i8\n    linalg.yield %p : i8\n"
      "  } -> tensor<2xi8>");
  const std::string saved = PanelRun(map, "linalg.").save();
  expectPasses(saved);
  expectFails(replaced(saved, "muli", "addi"), "result differs");
  expectPasses(
      PanelRun(functionWith(
                   "linalg.add ins(%m, %m : memref<2xi8>, memref<2xi8>) outs(%m : memref<2xi8>)"),
               "linalg.")
          .save());
}

TEST(SavedTest, DoesNotPassToANeighbour) {
  const std::string saved =
      PanelRun(kMatmul + replaced(kMatmul, "product", "twin"), "@product").save();
  expectPasses(saved);
  expectFails(replaced(saved, kMatmul, ""), "unknown function 'product'");
}

TEST(SavedTest, NeverOverridesAnAttributeOfIr) {
  const std::string unsignedOp = "matmul {cast = #linalg.type_fn<cast_unsigned>}";
  for (const char* needle : {"@product", "linalg."}) {
    EXPECT_THAT(PanelRun(kMatmul, needle, kUnsignedPick).whyNot(),
                HasSubstr("the source does not say cast = cast_unsigned"));
    const std::string saved =
        PanelRun(replaced(kMatmul, "matmul", unsignedOp), needle, kUnsignedPick).save();
    expectPasses(saved);
    expectFails(replaced(saved, "<cast_unsigned>", "<cast_signed>"), "result differs");
  }
}

TEST(SavedTest, OfASpecSetsAnAttributeOnlyAgainstItsDefault) {
  const auto savedWith = [](const char* cast) {
    const Json overrides{{"inputs", {"1xi8=-1", "i32"}}, {"attributes", {{"promote", cast}}}};
    return PanelRun(replaced(kWiden, "widen", "first") + kWiden, "widen", overrides).save();
  };
  EXPECT_THAT(savedWith("cast_unsigned"), HasSubstr("--attr promote=cast_unsigned"));
  expectPasses(savedWith("cast_unsigned"));
  EXPECT_THAT(savedWith("cast_signed"), Not(HasSubstr("--attr")));
}

TEST(SavedTest, SaysWhyARunCannotBeOne) {
  EXPECT_THAT(PanelRun("// oplens: run --op linalg.add\n" + kMatmul, "oplens").whyNot(),
              HasSubstr("the built-in linalg.add"));
  EXPECT_THAT(PanelRun(functionWith(""), "@f").whyNot(), HasSubstr("nothing is returned"));
  EXPECT_THAT(PanelRun(replaced(kMatmul, "{\n", "{"), "linalg.").whyNot(),
              HasSubstr("start its line"));
  const std::string large =
      "func.func @f(%x: tensor<999x999xi8>) -> tensor<999x999xi8> {\n"
      "  return %x : tensor<999x999xi8>\n}\n";
  EXPECT_THAT(PanelRun(large, "@f").whyNot(), HasSubstr("too large"));
  expectPasses(PanelRun(large, "@f", {{"inputs", {"3"}}}).save());
}

TEST(SavedTest, IsWrittenOnce) {
  for (const auto& [text, needle] :
       {std::pair(kMatmul, "@product"), {kMatmul, "linalg."}, {kWiden, "widen"}}) {
    PanelRun run(text, needle);
    expectPasses(run.save());
    EXPECT_THAT(run.whyNot(), HasSubstr("already a test")) << needle;
  }
}

TEST(SavedTest, FromACommentGoesBelowIt) {
  const std::string comment = "# oplens: run --input 1xi8=5 --input i32\n";
  for (const StringRef lineBreak : {"\n", "\r\n"}) {
    const std::string text =
        withLineBreaks(replaced(kWiden, "metadata:", comment + "metadata:"), lineBreak);
    PanelRun run(text, "oplens", {{"inputs", {"6"}}});
    const std::string added =
        "# oplens: run --input 1xi8=6 --input i32 --expect 1xi32=6\nmetadata:";
    EXPECT_THAT(run.save(), HasSubstr(withLineBreaks(comment + added, lineBreak)));
    EXPECT_EQ(run.evaluation["range"]["start"]["line"], 1);
  }
}

TEST(SavedTest, UpdatesACommentThatNoLongerHolds) {
  const std::string saved = PanelRun(functionWith(kSubtract), "linalg.").save();
  PanelRun run(replaced(saved, "linalg.sub", "linalg.add"), "oplens");
  EXPECT_EQ(run.evaluation["updatesComment"], true);
  EXPECT_EQ(runTestsOf(run.save()).out, "Ran 1 test in 1 file: all passed.\n");
}

TEST(SavedTest, ExplainsSlipsInANextOpComment) {
  const auto withFlags = [](const std::string& flags) {
    return functionWith("// oplens: run --op next " + flags + "\n  " + kSubtract);
  };
  expectFails(withFlags("--input 2xi8=1"), "as in --input %x=2xi8=1");
  expectFails(withFlags("--input %a=1 --input %a=2"), "%a is given twice");
  expectFails(functionWith(kSubtract) + "// oplens: run --op next\n", "but none follows");
  expectFails(kWiden + "# oplens: run --op next\n", "but none follows");
}

}  // namespace
}  // namespace oplens::test
