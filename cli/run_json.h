#pragma once

#include <llvm/Support/raw_ostream.h>

#include "core/exec/outcome.h"

namespace oplens::cli {

/// `run --format json`. It is streamed, because a tensor may have millions of elements.
void writeOutcomeJson(llvm::raw_ostream& out, const exec::Outcome& outcome);
/// One item of `run --all --format json`: the same with a `name`, or that and an `error`.
void writeNamedOutcomeJson(llvm::raw_ostream& out, StringRef name, const exec::Outcome& outcome);

}  // namespace oplens::cli
