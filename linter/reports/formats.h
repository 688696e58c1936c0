// What `report.cpp` chooses between. Each function of a finding gives one item of its format.
#pragma once

#include <string>

#include "linter/reports/report.h"

namespace oplens::linter {

std::string asText(const ReportedFile& file, const Diagnostic& found, bool color);
std::string asGitHubAnnotation(const ReportedFile& file, const Diagnostic& found);
std::string asJson(const ReportedFile& file, const Diagnostic& found);
std::string asSarifResult(const ReportedFile& file, const Diagnostic& found);
/// All the items of a file at once, since no two may have the same fingerprint.
std::string asGitLabIssues(const ReportedFile& file, ArrayRef<const Diagnostic*> findings);

/// The SARIF `tool` object, which describes every rule.
std::string sarifTool();

}  // namespace oplens::linter
