// Runs the rules for IR. The verifier's one walk of the tree feeds them all.
#pragma once

#include "core/file_settings.h"
#include "core/ir/fresh_names.h"
#include "core/ir/structured.h"
#include "linter/reporter.h"

namespace oplens::linter {

/// An error rule is run once, with the faults. A warning is run for each Linalg op, or op of a
/// registered spec, that has no fault.
struct IrContext {
  const ir::File& file;
  ir::FreshNames& names;
  ArrayRef<ir::Fault> faults;
  const ir::Op* op = nullptr;
  const ir::Instantiated* structured = nullptr;  ///< Set if that op is structured.

  StringRef text(Range range) const { return range.in(file.text()); }
};

void lintIr(const ir::File& file, const FileSettings& settings, Reporter& out);

}  // namespace oplens::linter
