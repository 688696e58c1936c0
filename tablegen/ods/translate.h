// From the records of ODS, MLIR's way to define dialects in TableGen, to those of
// docs/definitions.md.
#pragma once

#include <llvm/TableGen/Record.h>

#include "tablegen/reading.h"

namespace oplens::tablegen::ods {

/// `offsetOf` finds a record's place in `text`. A format that does not compile is left out, and
/// reported as a `Trouble`.
Reading translate(const llvm::RecordKeeper& records, StringRef text,
                  function_ref<Offset(llvm::SMLoc)> offsetOf);

}  // namespace oplens::tablegen::ods
