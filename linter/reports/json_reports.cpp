// Our own JSON and SARIF share a file because the JSON library is slow to compile.
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

#include "core/source/version.h"
#include "linter/reports/formats.h"
#include "linter/rule.h"

namespace oplens::linter {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

Json jsonRange(const ReportedFile& file, Range range) {
  const auto point = [&](Offset offset) {
    const Position position = file.positionOf(offset);
    return Json{{"line", position.line}, {"column", position.column}};
  };
  return {{"start", point(range.begin)}, {"end", point(range.end)}};
}

Json sarifText(StringRef text) { return {{"text", text.str()}}; }

/// Braces are placeholders and brackets are links in a SARIF message.
Json sarifMessage(StringRef text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '{' || c == '}') escaped += c;
    if (c == '[' || c == ']') escaped += '\\';
    escaped += c;
  }
  return sarifText(escaped);
}

Json sarifArtifact(const ReportedFile& file) {
  std::string uri = file.path().starts_with("/") ? "file://" : "";
  for (const char c : file.path()) {
    const bool plain = llvm::isAlnum(c) || StringRef("/-._~").contains(c);
    uri += plain ? std::string(1, c) : "%" + llvm::toHex(StringRef(&c, 1));
  }
  return {{"uri", uri}};
}

Json sarifRegion(const ReportedFile& file, Range range) {
  const Position start = file.positionOf(range.begin);
  const Position end = file.positionOf(range.end);
  return {{"startLine", start.line},
          {"startColumn", start.column},
          {"endLine", end.line},
          {"endColumn", end.column}};
}

Json sarifLocation(const ReportedFile& file, Range range) {
  return {{"physicalLocation",
           {{"artifactLocation", sarifArtifact(file)}, {"region", sarifRegion(file, range)}}}};
}

Json sarifFix(const ReportedFile& file, const Fix& fix) {
  Json change{{"artifactLocation", sarifArtifact(file)}};
  for (const Edit& edit : fix.edits) {
    change["replacements"].push_back({{"deletedRegion", sarifRegion(file, edit.range)},
                                      {"insertedContent", sarifText(edit.text)}});
  }
  return {{"description", sarifMessage(fix.title)},
          {"artifactChanges", Json::array({change})},
          {"properties", {{"safe", fix.safety == Safety::Safe}}}};
}

}  // namespace

std::string asJson(const ReportedFile& file, const Diagnostic& found) {
  Json item{{"file", file.path().str()},
            {"rule", found.rule.str()},
            {"severity", nameOf(found.severity).str()},
            {"message", found.message},
            {"range", jsonRange(file, found.range)},
            {"notes", Json::array()},
            {"fixes", Json::array()}};
  for (const Note& note : found.notes) {
    item["notes"].push_back({{"message", note.message}, {"range", jsonRange(file, note.range)}});
  }
  for (const Fix& fix : found.fixes) {
    Json edits = Json::array();
    for (const Edit& edit : fix.edits) {
      edits.push_back({{"range", jsonRange(file, edit.range)}, {"text", edit.text}});
    }
    item["fixes"].push_back(
        {{"title", fix.title}, {"safe", fix.safety == Safety::Safe}, {"edits", edits}});
  }
  return dump(item);
}

std::string asSarifResult(const ReportedFile& file, const Diagnostic& found) {
  Json result{{"ruleId", found.rule.str()},
              {"level", nameOf(found.severity).str()},
              {"message", sarifMessage(found.message)},
              {"locations", Json::array({sarifLocation(file, found.range)})}};
  for (const auto& [id, note] : llvm::enumerate(found.notes)) {
    Json location = sarifLocation(file, note.range);
    location["id"] = id;
    location["message"] = sarifMessage(note.message);
    result["relatedLocations"].push_back(location);
  }
  for (const Fix& fix : found.fixes) result["fixes"].push_back(sarifFix(file, fix));
  return dump(result);
}

std::string sarifTool() {
  Json driver{{"name", "oplens"}, {"version", kVersion}};
  for (const Rule* rule : allRules()) {
    driver["rules"].push_back(
        {{"id", rule->name.str()},
         {"shortDescription", sarifMessage(rule->summary)},
         {"fullDescription", sarifMessage(rule->why)},
         {"defaultConfiguration", {{"level", nameOf(rule->severity).str()}}}});
  }
  return dump({{"driver", driver}});
}

}  // namespace oplens::linter
