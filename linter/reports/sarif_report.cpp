#include <llvm/ADT/StringExtras.h>

#include "core/source/version.h"
#include "linter/reports/formats.h"
#include "linter/reports/json_writer.h"
#include "linter/rule.h"

namespace oplens::linter {
namespace {

using llvm::json::OStream;

void writeText(OStream& json, StringRef key, StringRef text) {
  json.attributeObject(key, [&] { json.attribute("text", jsonString(text)); });
}

/// Braces are placeholders and brackets are links in a SARIF message.
void writeMessage(OStream& json, StringRef key, StringRef text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '{' || c == '}') escaped += c;
    if (c == '[' || c == ']') escaped += '\\';
    escaped += c;
  }
  writeText(json, key, escaped);
}

void writeArtifact(OStream& json, const ReportedFile& file) {
  std::string uri = file.path().starts_with("/") ? "file://" : "";
  for (const char c : file.path()) {
    const bool plain = llvm::isAlnum(c) || StringRef("/-._~").contains(c);
    uri += plain ? std::string(1, c) : "%" + llvm::toHex(StringRef(&c, 1));
  }
  json.attributeObject("artifactLocation", [&] { json.attribute("uri", uri); });
}

void writeRegion(OStream& json, StringRef key, const ReportedFile& file, Range range) {
  const Position start = file.positionOf(range.begin);
  const Position end = file.positionOf(range.end);
  json.attributeObject(key, [&] {
    json.attribute("startLine", start.line);
    json.attribute("startColumn", start.column);
    json.attribute("endLine", end.line);
    json.attribute("endColumn", end.column);
  });
}

void writeLocation(OStream& json, const ReportedFile& file, Range range) {
  json.attributeObject("physicalLocation", [&] {
    writeArtifact(json, file);
    writeRegion(json, "region", file, range);
  });
}

void writeFix(OStream& json, const ReportedFile& file, const Fix& fix) {
  writeMessage(json, "description", fix.title);
  json.attributeArray("artifactChanges", [&] {
    json.object([&] {
      writeArtifact(json, file);
      writeObjects(json, "replacements", fix.edits, [&](const Edit& edit) {
        writeRegion(json, "deletedRegion", file, edit.range);
        writeText(json, "insertedContent", edit.text);
      });
    });
  });
  json.attributeObject("properties", [&] { json.attribute("safe", fix.safety == Safety::Safe); });
}

std::string helpFor(const Rule& rule) {
  std::string help = formatted("{0}\n\n{1}\n\n", rule.summary, rule.why);
  if (!rule.fix.empty()) help += formatted("Quick fix: {0}\n\n", rule.fix);
  return help + formatted("`oplens explain {0}` shows an example.", rule.name);
}

void writeRule(OStream& json, const Rule& rule) {
  json.attribute("id", rule.name);
  writeMessage(json, "shortDescription", rule.summary);
  writeMessage(json, "fullDescription", rule.why);
  writeMessage(json, "help", helpFor(rule));
  json.attributeObject("defaultConfiguration",
                       [&] { json.attribute("level", nameOf(rule.severity)); });
}

}  // namespace

std::string asSarifResult(const ReportedFile& file, const Diagnostic& found) {
  return jsonObject([&](OStream& json) {
    json.attribute("ruleId", found.rule);
    json.attribute("level", nameOf(found.severity));
    writeMessage(json, "message", found.message);
    json.attributeArray("locations",
                        [&] { json.object([&] { writeLocation(json, file, found.range); }); });
    if (!found.notes.empty()) {
      unsigned id = 0;
      writeObjects(json, "relatedLocations", found.notes, [&](const Note& note) {
        writeLocation(json, file, note.range);
        json.attribute("id", id++);
        writeMessage(json, "message", note.message);
      });
    }
    if (found.fixes.empty()) return;
    writeObjects(json, "fixes", found.fixes, [&](const Fix& fix) { writeFix(json, file, fix); });
  });
}

std::string sarifTool() {
  return jsonObject([](OStream& json) {
    json.attributeObject("driver", [&] {
      json.attribute("name", "oplens");
      json.attribute("version", kVersion);
      writeObjects(json, "rules", allRules(), [&](const Rule* rule) { writeRule(json, *rule); });
    });
  });
}

}  // namespace oplens::linter
