#include "core/spec/lower.h"

#include <gmock/gmock.h>

#include "core/op/formula.h"
#include "core/spec/file.h"
#include "tests/support/spec_examples.h"

namespace oplens::spec {
namespace {

using test::edited;
using testing::HasSubstr;

const std::string kToday = test::kSpecGenerations[4].op();

/// The formula, or why there is none.
std::string lowered(StringRef text) {
  const File file = File::read(text, {.language = Language::Yaml});
  const auto op = lower(file.definitions().front());
  return op ? op::formulaOf(**op) : op.error().message;
}

TEST(Lower, GivesOneOpForEveryGeneration) {
  for (const test::SpecGeneration& generation : test::kSpecGenerations) {
    EXPECT_EQ(lowered(generation.op()),
              "total(src: T[K]) -> (dst: U[])\n  dst[] += cast_signed<U>(src[k])");
  }
}

TEST(Lower, TellsGenerationsApartByDocument) {
  std::string text;
  for (const test::SpecGeneration& generation : test::kSpecGenerations) {
    text += "---\n" + generation.op();
  }
  const File file = File::read(text, {.language = Language::Yaml});
  for (const auto [op, generation] : llvm::zip_equal(file.definitions(), test::kSpecGenerations)) {
    EXPECT_EQ(nameOf(op.schema->generation()), generation.name);
  }
}

TEST(Lower, KeepsTheAuthorsNamesAndAvoidsTheOpsOwn) {
  EXPECT_THAT(lowered(edited(kToday, {{"(d0)[s0] -> (d0)", "(at)[len] -> (at)"}})),
              HasSubstr("T[len]) -> (dst: U[])\n  dst[] += cast_signed<U>(src[at])"));
  EXPECT_THAT(lowered(edited(kToday, {{"name: src", "name: K"}, {"arg: src", "arg: K"}})),
              HasSubstr("K: T[P]"));
}

TEST(Lower, ToleratesOnlyFaultsThatLeaveOneMeaning) {
  const std::string wrongRank = edited(kToday, {{"()[s0] -> (s0)", "()[s0] -> (s0, s0)"}});
  EXPECT_THAT(lowered(wrongRank), HasSubstr("src[k]"));
  EXPECT_THAT(lowered(edited(kToday, {{"TotalOp", "Total-Op"}})), HasSubstr("src[k]"));
  EXPECT_THAT(lowered(edited(kToday, {{"arg: src", "arg: other"}})), HasSubstr("no tensor"));
  // The wrong rank hides that the loop has no size.
  EXPECT_THAT(lowered(edited(wrongRank, {{"-> (d0)", "-> (d0 * 2)"}})), HasSubstr("rank 2"));
}

}  // namespace
}  // namespace oplens::spec
