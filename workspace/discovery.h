// Which files on the disk are input.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/source/language.h"
#include "workspace/failure.h"

namespace oplens::workspace {

std::optional<Language> languageOfName(StringRef path);
/// By the name if it tells, else by the text.
Language languageOf(StringRef path, StringRef text);
/// False for the YAML and Python that define no ops.
bool looksLikeInput(Language language, StringRef text);

struct FoundFiles {
  std::vector<std::string> paths;
  std::vector<Failure> failures;
};

bool hasLanguage(StringRef path);

/// Adds the files below a folder whose names are wanted. It skips hidden entries, build
/// trees, links to folders and whatever `isExcluded`.
void walkFolder(StringRef folder, function_ref<bool(StringRef path)> isExcluded, FoundFiles& found,
                function_ref<bool(StringRef path)> isWanted = hasLanguage);

}  // namespace oplens::workspace
