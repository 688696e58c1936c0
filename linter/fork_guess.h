// Recognises a spec that is written in a fork of the format which no configuration declares.
#pragma once

#include <optional>
#include <vector>

#include "core/spec/file.h"

namespace oplens::linter {

struct ForkGuess {
  /// The keys that its `specs` item needs, each as a line of YAML, at the first text that shows it.
  std::vector<Note> declarations;
  /// It has tags of its own, such as `!AcmeOpConfig`.
  bool hasOwnTags = false;

  bool differsOnlyInTags() const { return hasOwnTags && declarations.size() == 1; }
};

/// A file is plainly a fork if an op's tags share a prefix of their own, or if the file has two
/// kinds of structure that the format lacks. A word that is near a known one counts as a typo.
std::optional<ForkGuess> guessFork(const spec::File& file);

}  // namespace oplens::linter
