// Tells a mistyped directive (`CHEKC:`) apart from a deliberate prefix, a check that is switched
// off, and prose.
#pragma once

#include <string>
#include <vector>

#include "core/ir/file.h"
#include "core/ir/lit/test.h"

namespace oplens::linter {

/// The head of a comment that was meant for lit or FileCheck, and that neither reads.
struct Slip {
  Range range;             ///< With its colon, if it has one.
  std::string correction;  ///< With a colon. Empty if no one directive is surely meant.
  std::string reason;      ///< Set where there is no correction.
};

/// In the order of the text.
std::vector<Slip> findSlips(const ir::File& file, const ir::lit::Test& test);

/// `XXX`, `CHECK-DISABLED`, `xCHECK` and the like.
bool isSwitchedOff(StringRef word);

/// Whether the text opens with two words of a sentence, or is the last word of one.
bool looksLikeProse(StringRef text);
/// Whether the text is plainly IR or a pattern for it, and not a sentence.
bool looksLikeIr(StringRef text);

}  // namespace oplens::linter
