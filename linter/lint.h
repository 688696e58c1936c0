// The linter's entry, for the command line and the server alike.
#pragma once

#include <cstdint>
#include <vector>

#include "core/file_settings.h"
#include "core/source/diagnostic.h"

namespace oplens::ir {
class File;
}
namespace oplens::spec {
class File;
}

namespace oplens::linter {

/// Freeing a tree takes a tenth as long as checking it, which a program about to end can save.
enum class Memory : uint8_t { Freed, LeftToExit };

/// The findings for a text in the settings' language, sorted by position.
std::vector<Diagnostic> lint(StringRef text, const FileSettings& settings,
                             Memory memory = Memory::Freed);

// For callers that keep the parsed file. It must have been read with the same settings.
std::vector<Diagnostic> lint(const ir::File& file, const FileSettings& settings);
std::vector<Diagnostic> lint(const spec::File& file, const FileSettings& settings);

inline constexpr size_t kMaxFindingsShown = 500;

/// Cuts the list to `kMaxFindingsShown`, errors first so that no warning hides one, and adds a
/// finding that counts the rest.
void limitFindings(std::vector<Diagnostic>& findings);

/// The rule that reports text which does not parse.
StringRef syntaxRuleOf(Language language);

}  // namespace oplens::linter
