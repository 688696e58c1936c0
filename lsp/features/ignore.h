#pragma once

#include <optional>

#include "core/file_settings.h"
#include "core/source/diagnostic.h"

namespace oplens::lsp {

/// `//` or `#`.
StringRef commentMarker(Language language);

/// Writes an `oplens: ignore` comment for a finding; nothing if no place for one would silence it.
/// `comments` are those of the text, in order.
std::optional<Edit> ignoreHere(StringRef text, const FileSettings& settings,
                               ArrayRef<Range> comments, const Diagnostic& finding);

}  // namespace oplens::lsp
