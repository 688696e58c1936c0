#pragma once

#include <string>

#include "cli/command.h"

namespace oplens::cli {

/// What `oplens --help` prints.
std::string overview(ArrayRef<Command> commands);
/// What `oplens COMMAND --help` prints.
std::string helpFor(const Command& command);

/// Fills paragraphs to the width of a terminal. Lines after the first start at `indent`, and the
/// first is taken to start there too.
std::string wrapped(StringRef text, size_t indent = 0);

}  // namespace oplens::cli
