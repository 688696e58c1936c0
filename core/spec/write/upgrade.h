// What today's format needs and an older source may lack. `convert` and `migrate` fill it in alike.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/spec/definition.h"

namespace oplens::spec {

/// The values for an index attribute with no default. With them, a stride or dilation has no
/// effect.
std::vector<int64_t> neutralIndices(size_t count);

// The notes that tell the user of it.
Note neutralIndicesNote(const Arg& attribute);
/// For an op with no loops, from a generation in which that meant rank 0.
Note anyRankNote(const Definition& definition);

/// Translates a function's name from the schema `from` to `schema`.
StringRef functionNameIn(const Schema& schema, StringRef name, const Schema& from);

}  // namespace oplens::spec
