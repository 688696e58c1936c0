#include "core/rewrite/migrate_spec.h"

#include <string>

#include <gmock/gmock.h>

#include "core/source/text.h"
#include "tests/support/spec_samples.h"

namespace oplens::rewrite {
namespace {

using test::kPoolYaml;
using test::poolYamlOfLlvm13;
using test::replaced;
using testing::HasSubstr;

Rewritten migrated(StringRef text, Release to = Release::V22) { return migrateSpec(text, {}, to); }

TEST(MigrateSpec, WritesTheTargetsGeneration) {
  const Rewritten result = migrated(poolYamlOfLlvm13());
  EXPECT_EQ(result.text, kPoolYaml.str());
  EXPECT_TRUE(result.leftovers.empty());
  EXPECT_THAT(result.warnings.at(0).message, HasSubstr("'hop' has no default"));
}

TEST(MigrateSpec, GetsThereInStepsToo) {
  const std::string llvm14 = migrated(poolYamlOfLlvm13(), Release::V14).text;
  EXPECT_THAT(llvm14, HasSubstr("type_fn:\n                fn_name: cast\n"));
  const std::string february = migrated(llvm14, Release::Feb2022).text;
  EXPECT_THAT(february, HasSubstr("usage: IndexAttr\n    index_attr_map:"));
  EXPECT_EQ(migrated(february).text, kPoolYaml.str());
}

TEST(MigrateSpec, KeepsCommentsAndLineEnds) {
  std::string old =
      "# Ours.\n" + replaced(poolYamlOfLlvm13(), "fn_name: max", "fn_name: max # signed");
  old = replaced(old, "type_var: I64", "type_var: I64 # in samples");
  std::string expected = "# Ours.\n" + replaced(kPoolYaml, "max_signed", "max_signed  # signed");
  expected = replaced(expected, "    index_attr_map", "    # in samples\n    index_attr_map");
  EXPECT_EQ(migrated(withLineBreaks(old, "\r\n")).text, withLineBreaks(expected, "\r\n"));
}

TEST(MigrateSpec, LeavesTodaysDocumentsByteForByte) {
  std::string today = replaced(replaced(kPoolYaml, "peak_1d", "'other'"), "Peak1DOp", "  OtherOp");
  EXPECT_EQ(migrated(today + "\n\n" + poolYamlOfLlvm13()).text, today + "\n\n" + kPoolYaml.str());
}

TEST(MigrateSpec, ListsWhatItLeaves) {
  const auto leftover = [](const std::string& text, Release to) {
    const Rewritten result = migrated(text, to);
    EXPECT_EQ(result.text, text);
    return result.leftovers.empty() ? "" : result.leftovers.front().message;
  };
  EXPECT_THAT(leftover(replaced(poolYamlOfLlvm13(), "arg: bias", "arg: nope"), Release::V22),
              HasSubstr("nope"));
  EXPECT_THAT(leftover(kPoolYaml.str(), Release::V14), HasSubstr("later format"));
  EXPECT_THAT(leftover(replaced(kPoolYaml, "name: hop", "name: hop_size"), Release::V22),
              HasSubstr("hop_size"));
  EXPECT_THAT(leftover("a: [", Release::V22), testing::Not(testing::IsEmpty()));
}

}  // namespace
}  // namespace oplens::rewrite
