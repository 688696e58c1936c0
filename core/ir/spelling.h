#pragma once

#include <cstdint>

#include "core/source/range.h"
#include "core/types/release.h"

namespace oplens::ir {

struct Op;

enum class SpellingKind : uint8_t {
#define OPLENS_SPELLING(id, words) id,
#include "core/ir/spellings.def"
};

/// A piece of text that only some releases read. For the names of ops, see `OpDefinition`.
struct Spelling {
  SpellingKind kind = SpellingKind::Form;
  ReleaseSet releases;
  Range range;
  const Op* op = nullptr;  ///< The innermost op that holds it; null outside any.
};

}  // namespace oplens::ir
