#pragma once

#include <vector>

#include "linter/announcements.h"
#include "linter/reporter.h"

namespace oplens::linter {

struct Visited {
  std::vector<ir::Fault> faults;  ///< All of the file's, in the order of the text.
  Findings findings;
};

/// Verifies the file and, in the same walk, calls each rule's `checkOp` for the ops that it visits,
/// except those at which a test expects an error. The functions of a large file are spread over the
/// cores.
Visited visitOps(const ir::File& file, ArrayRef<const Rule*> rules, const Announcements& announced);

}  // namespace oplens::linter
