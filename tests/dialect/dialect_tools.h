// The `opt` tools that tests/dialect/project builds from generated code.
#pragma once

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "tests/support/project.h"

namespace oplens::test {

/// Builds the tools once, or skips the test if MLIR's headers are not installed.
class DialectTools : public testing::Test {
 protected:
  void SetUp() override;

  /// `dsp-opt` or `acme-opt`, with the text on standard input.
  static Finished runTool(StringRef tool, std::vector<std::string> flags, StringRef text = {});
  /// The same, but it must succeed. Gives what it prints.
  static std::string outputOf(StringRef tool, std::vector<std::string> flags, StringRef text);
  /// An oplens command on the text, as if it lay in that folder of the checkout.
  static std::string oplensOn(StringRef folder, std::vector<std::string> arguments, StringRef text);
  /// The tool and oplens must generalize the text's named ops alike.
  static void expectSameGenerics(StringRef tool, StringRef folder, StringRef text);
};

}  // namespace oplens::test
