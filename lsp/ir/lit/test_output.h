// What lit, FileCheck and `--verify-diagnostics` printed about a test, as places in it.
#pragma once

#include <string>
#include <vector>

#include "core/ir/lit/test.h"
#include "core/source/diagnostic.h"

namespace oplens::lsp {

struct TestOutput {
  /// lit's own word, such as `PASS` or `UNSUPPORTED`; empty if it printed none.
  std::string verdict;
  /// Where the last command failed: each error that it located in the file, or else its `RUN` line.
  /// It means nothing if the test passed, since a command may be meant to fail.
  std::vector<Note> failures;
};

/// `fileName` is the test's, without its folder.
TestOutput readTestOutput(StringRef output, StringRef fileName, StringRef text,
                          const ir::lit::Test& test);

}  // namespace oplens::lsp
