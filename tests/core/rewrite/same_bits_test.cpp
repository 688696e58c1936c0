#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "core/exec/evaluate.h"
#include "core/exec/values/value_text.h"
#include "core/rewrite/generalize.h"
#include "core/rewrite/migrate.h"
#include "tests/core/rewrite/programs.h"
#include "tests/support/project.h"

namespace oplens::rewrite {
namespace {

/// Each result in the digits that fix its bits.
std::vector<std::string> resultsOf(StringRef text, Release release) {
  const auto file = ir::File::parse(text, {release});
  const ir::Op* function = file->units()[0].body->ops[0];
  exec::Request request{.engine = exec::Engine::Exact};
  for (const ir::Value& argument : function->regions[0].blocks[0]->arguments) {
    const Type type = argument.type;
    request.inputs.push_back(formatted("{0}{1}{2}=random", shapeText(type.shape()),
                                       type.isShaped() ? "x" : "", type.element()));
  }
  const exec::Outcome outcome = exec::evaluate({file.get(), function}, request);
  EXPECT_FALSE(outcome.stop) << outcome.stop->message << "\n" << text.str();
  std::vector<std::string> results;
  for (const exec::NamedValue& result : outcome.results) {
    results.push_back(exec::valueText(result.data));
  }
  EXPECT_FALSE(results.empty());
  return results;
}

std::string whole(const Result<Rewritten>& result) {
  if (!result) return "failed: " + result.error().message;
  for (const Note& leftover : result->leftovers) ADD_FAILURE() << leftover.message;
  return result->text;
}

TEST(SameBits, AfterGeneralizing) {
  for (const Program& program : kPrograms) {
    const std::string text = whole(generalize(program.text, {program.release}));
    EXPECT_THAT(text, testing::HasSubstr("linalg.generic"));
    EXPECT_EQ(resultsOf(text, program.release), resultsOf(program.text, program.release)) << text;
  }
}

TEST(SameBits, AfterMigratingToEachLaterRelease) {
  for (const Program& program : kPrograms) {
    const std::vector<std::string> want = resultsOf(program.text, program.release);
    for (const Release to : ReleaseSet::since(program.release).members()) {
      if (to == Release::Feb2022) continue;
      const std::string text = whole(migrateIr(program.text, {program.release}, to));
      EXPECT_EQ(resultsOf(text, to), want) << describe(to) << "\n" << text;
      EXPECT_EQ(whole(migrateIr(text, {to}, to)), text) << describe(to);
    }
  }
}

TEST(Upstream, AcceptsTheMigratedAndGeneralizedPrograms) {
  const std::optional<std::string> opt = test::findProgram("mlir-opt-22");
  if (!opt) GTEST_SKIP() << "mlir-opt-22 is not installed";
  std::string all;
  for (const Program& program : kPrograms) {
    const std::string text = whole(migrateIr(program.text, {program.release}, Release::V22));
    all += text + "// -----\n" + whole(generalize(text, {Release::V22})) + "// -----\n";
  }
  const test::Finished run = test::runProgram({*opt, "--split-input-file"}, all);
  EXPECT_EQ(run.status, 0) << run.err;
}

}  // namespace
}  // namespace oplens::rewrite
