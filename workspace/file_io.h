#pragma once

#include <optional>
#include <string>

#include "core/source/limits.h"
#include "core/source/result.h"
#include "workspace/failure.h"

namespace oplens::workspace {

/// Absolute, with no `.` or `..`. Symbolic links stay as they are.
std::string absolutePath(StringRef path);
// These two take such paths.
std::string relativePath(StringRef folder, StringRef path);
bool isWithin(StringRef path, StringRef folder);

Result<std::string, Failure> readFile(StringRef path, size_t maxBytes = kMaxFileBytes);
/// `name` is for messages.
Result<std::string, Failure> readStandardInput(StringRef name);

/// Creates or replaces a file atomically: whatever happens, it holds either all of the old content
/// or all of the new. Its mode, group and (for root) owner stay, a symbolic link is written
/// through, and an interrupt waits until the temporary file is gone. With `expected`, it is left
/// alone if it no longer holds that text.
std::optional<Failure> writeFile(StringRef path, StringRef content,
                                 std::optional<StringRef> expected = std::nullopt);

}  // namespace oplens::workspace
