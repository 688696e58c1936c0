// The few checks that the tests of IR rules are written in. Texts mark findings with « and ».
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/file_settings.h"
#include "core/source/diagnostic.h"

namespace oplens::test {

using Target = std::optional<Release>;

/// `func.func @f(ARGUMENTS) { BODY return }`.
std::string inFunction(StringRef arguments, StringRef body);

std::vector<Diagnostic> lintIr(StringRef text, Target target = kNewestRelease);
/// "error: ... [rule]" for each finding, one a line.
std::string findingsIn(StringRef text, Target target = kNewestRelease);

void expectCleanIr(StringRef text, Target target = kNewestRelease);
/// The marked ranges are the only findings, all of this rule.
void expectIrFindings(StringRef rule, StringRef marked, Target target = kNewestRelease);
/// The same, and with all fixes applied the text becomes `fixed` and draws nothing.
void expectIrFix(StringRef rule, StringRef marked, StringRef fixed, Target target = kNewestRelease);

}  // namespace oplens::test
