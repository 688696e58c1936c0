#pragma once

#include <string>
#include <vector>

#include "core/file_settings.h"
#include "core/source/diagnostic.h"
#include "linter/rules/spec/examples.h"
#include "tests/support/spec_examples.h"

namespace oplens::test {

inline const FileSettings kYaml{.language = Language::Yaml};

std::vector<std::string> specRulesIn(StringRef text, const FileSettings& settings = kYaml);
/// Each marked range draws that rule, and nothing else is found.
void expectSpecFindings(StringRef rule, StringRef marked, const FileSettings& settings = kYaml);
void expectCleanSpec(StringRef text, const FileSettings& settings = kYaml);
/// The text after the first fix of its first finding; unchanged if there is none.
std::string afterSpecFix(StringRef text, const FileSettings& settings = kYaml);

/// The same data as people write or save it: block, indented, flow and JSON, with and without
/// comments, CRLF and a byte order mark.
std::vector<std::string> restyled(StringRef text);

}  // namespace oplens::test
