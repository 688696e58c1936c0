// What a file really holds, which its name alone does not tell.
#pragma once

#include <optional>

#include "core/file_settings.h"
#include "core/source/result.h"
#include "workspace/failure.h"

namespace oplens::workspace {

bool isBytecode(StringRef bytes);
bool isTableGen(StringRef path);
/// "UTF-16" or "UTF-32", by the first bytes; empty if the text is neither.
StringRef wideEncodingOf(StringRef bytes);
/// Names the encoding of a text that is not UTF-8.
std::optional<Problem> encodingProblem(StringRef bytes);

/// Why a file is not read in the language: it is bytecode, TableGen, binary, or not UTF-8.
/// The range is empty if the problem is the whole file.
std::optional<Problem> whyUnreadable(StringRef path, StringRef bytes, Language language);
/// That problem, for a caller that prints no findings.
Failure unreadableFile(StringRef path, StringRef bytes, const Problem& problem);

/// Whether the text parses in the settings' language and holds something that only that language
/// has. Parsing alone is no proof: `console.log(a, b)` is a valid op of an unknown dialect.
bool isEvidentlyIn(const FileSettings& settings, StringRef text);

}  // namespace oplens::workspace
