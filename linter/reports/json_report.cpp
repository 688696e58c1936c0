#include "linter/reports/formats.h"
#include "linter/reports/json_writer.h"

namespace oplens::linter {
namespace {

void writeRange(llvm::json::OStream& json, const ReportedFile& file, Range range) {
  const auto writePoint = [&](StringRef key, Offset offset) {
    const Position position = file.positionOf(offset);
    json.attributeObject(key, [&] {
      json.attribute("line", position.line);
      json.attribute("column", position.column);
    });
  };
  json.attributeObject("range", [&] {
    writePoint("start", range.begin);
    writePoint("end", range.end);
  });
}

}  // namespace

std::string asJson(const ReportedFile& file, const Diagnostic& found) {
  return jsonObject([&](llvm::json::OStream& json) {
    json.attribute("file", jsonString(file.path()));
    json.attribute("rule", found.rule);
    json.attribute("severity", nameOf(found.severity));
    json.attribute("message", jsonString(found.message));
    writeRange(json, file, found.range);
    writeObjects(json, "notes", found.notes, [&](const Note& note) {
      json.attribute("message", jsonString(note.message));
      writeRange(json, file, note.range);
    });
    writeObjects(json, "fixes", found.fixes, [&](const Fix& fix) {
      json.attribute("title", jsonString(fix.title));
      json.attribute("safe", fix.safety == Safety::Safe);
      writeObjects(json, "edits", fix.edits, [&](const Edit& edit) {
        writeRange(json, file, edit.range);
        json.attribute("text", jsonString(edit.text));
      });
    });
  });
}

}  // namespace oplens::linter
