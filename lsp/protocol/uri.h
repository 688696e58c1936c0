#pragma once

#include <optional>
#include <string>

#include "core/source/basics.h"

namespace oplens::lsp {

/// Nothing unless it names a file of this machine.
std::optional<std::string> pathOfUri(StringRef uri);
/// `path` is absolute.
std::string uriOfPath(StringRef path);

}  // namespace oplens::lsp
