// Finds and reads `.td` files, and stamps all that the result depends on.
#pragma once

#include <string>
#include <vector>

#include "tablegen/merge.h"
#include "workspace/dialects/cache.h"
#include "workspace/glob.h"

namespace oplens::workspace {

std::vector<std::string> tableGenFilesMatching(const Glob& glob, Stamps& stamps);
tablegen::Sources::Reader stampingReader(Stamps& stamps);

/// Has TableGen read those units whose text the cache lacks.
Result<tablegen::Learned, Failure> learnUnits(ArrayRef<tablegen::Unit> units,
                                              tablegen::RecordFilter keeps, const Cache& cache);

}  // namespace oplens::workspace
