// One dump of a log against the one before, with all that a panel shows of it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/exec/compare/compare.h"
#include "core/exec/program.h"
#include "core/ir/dump_log.h"

namespace oplens::lsp {

/// A function as one dump has it, on the inputs that the comparison shows.
struct ComparedSide {
  size_t dump = 0;
  const exec::Entry* entry = nullptr;
  unsigned occurrence = 0;  ///< Among the log's entries of that name.
  exec::Request request;
  std::optional<exec::NamedValue> result;
  std::optional<Diagnostic> error;
  std::string printed;
};

struct ComparedFunction {
  exec::Comparison comparison;
  std::array<ComparedSide, 2> sides;  ///< Before, then after.

  StringRef name() const { return sides[1].entry->name; }
  ArrayRef<exec::NamedValue> inputs() const;
  /// The row-major positions at which the results differ, in order.
  ArrayRef<int64_t> differing() const;
};

/// It has its own copy of the text, so the document may change meanwhile. Once made, any thread may
/// read it.
class DumpComparison {
 public:
  /// `dump` is an index into the text's dumps. `host` is used only for progress and cancellation.
  DumpComparison(std::string text, FileSettings settings, size_t dump, const exec::Host& host);
  DumpComparison(const DumpComparison&) = delete;
  DumpComparison& operator=(const DumpComparison&) = delete;

  StringRef text() const { return text_; }
  const ir::DumpLog& log() const { return log_; }
  /// "dump 3: After cse"
  std::string titleOf(size_t dump) const;
  /// The dump's functions that an earlier dump has too.
  ArrayRef<ComparedFunction> functions() const { return functions_; }

  /// A first line that holds the worst verdict, and then each function's.
  std::string report() const;

 private:
  ArrayRef<exec::Entry> entriesIn(size_t dump) const;
  void pairFunctions();

  std::string text_;
  FileSettings settings_;
  size_t dump_;
  ir::DumpLog log_;
  exec::Program program_;
  std::vector<ComparedFunction> functions_;
};

/// How one side computed an element of its result, or why that is not known.
Result<exec::Trace, std::string> traceOf(const ComparedSide& side, ArrayRef<int64_t> index,
                                         const exec::Host& host);

}  // namespace oplens::lsp
