#pragma once

#include <string>

#include "core/source/basics.h"

namespace oplens::cli {

struct PipelineLog {
  /// The tool's standard error, which has the dumps, and then its output.
  std::string text;
  bool hasFailed = false;
};

/// Runs an `mlir-opt`-like tool on the file, with the flags that make it dump the IR around each
/// pass. The file goes last, unless the command names it. Throws `UsageError` if the tool cannot be
/// started, and `workspace::Failure`.
/// With `dumpsModule`, each dump is of the whole module.
PipelineLog runPipeline(ArrayRef<std::string> command, StringRef file, bool dumpsModule);

/// A new and empty file in the folder for temporary ones. Throws `workspace::Failure`.
std::string temporaryLogPath();

}  // namespace oplens::cli
