#include <map>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MD5.h>

#include "core/source/line_hash.h"
#include "linter/reports/formats.h"
#include "linter/reports/json_writer.h"

namespace oplens::linter {

std::string asGitLabIssues(const ReportedFile& file, ArrayRef<const Diagnostic*> findings) {
  LineHasher lines(file.text());
  std::map<std::string, size_t> seen;
  std::vector<std::string> issues;
  for (const Diagnostic* found : findings) {
    // GitLab calls an issue new if the target branch lacks its fingerprint, so that must not
    // depend on the line's number; and it shows only one issue for each fingerprint.
    std::string key =
        formatted("{0}\n{1}\n{2}\n", file.path(), found->rule, lines.hashAt(found->range.begin));
    const size_t ordinal = seen[key]++;
    key += std::to_string(ordinal);
    issues.push_back(jsonObject([&](llvm::json::OStream& json) {
      json.attribute("description", jsonString(found->message));
      json.attribute("check_name", found->rule);
      json.attribute("fingerprint",
                     llvm::MD5::hash(llvm::arrayRefFromStringRef(key)).digest().str());
      json.attribute("severity", found->severity == Severity::Error ? "major" : "minor");
      json.attributeObject("location", [&] {
        json.attribute("path", jsonString(file.path()));
        json.attributeObject("lines", [&] {
          json.attribute("begin", file.positionOf(found->range.begin).line);
          json.attribute("end", file.positionOf(found->range.end).line);
        });
      });
    }));
  }
  return llvm::join(issues, ",\n");
}

}  // namespace oplens::linter
