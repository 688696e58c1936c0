// What `compare` prints.
#pragma once

#include <optional>
#include <string>

#include "cli/runnable_file.h"
#include "core/exec/compare/programs.h"

namespace oplens::cli {

struct ComparedFile {
  const Input& input;
  const exec::Program& program;
};

struct ReportStyle {
  bool hasColor = false;
  /// Whether `--llvm` was given, and as what; the commands that show a difference need it too.
  std::optional<std::string> llvm;
};

std::string pairsText(ArrayRef<exec::EntryPair> pairs, ComparedFile before, ComparedFile after,
                      const ReportStyle& style);
std::string historiesText(ArrayRef<exec::History> histories, const ir::DumpLog& dumps,
                          ComparedFile log, const ReportStyle& style);

std::string pairsJson(ArrayRef<exec::EntryPair> pairs, ComparedFile before, ComparedFile after);
std::string historiesJson(ArrayRef<exec::History> histories, const ir::DumpLog& dumps,
                          ComparedFile log);

}  // namespace oplens::cli
