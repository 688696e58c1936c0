#include "cli/comparing/report.h"
#include "linter/reports/json_writer.h"
#include "linter/reports/report.h"

namespace oplens::cli {
namespace {

using exec::History;
using linter::jsonString;

linter::ReportedFile reported(ComparedFile file) {
  return {file.input.path, file.input.text, file.input.settings.language};
}

void writeStrings(llvm::json::OStream& json, StringRef key, ArrayRef<std::string> items) {
  json.attributeArray(key, [&] {
    for (const std::string& item : items) json.value(jsonString(item));
  });
}

void writeVerdict(llvm::json::OStream& json, const exec::Comparison& result) {
  json.attribute("verdict", nameOf(result.verdict));
  json.attribute("reason", jsonString(result.reason));
}

void writeComparison(llvm::json::OStream& json, const exec::Comparison& result,
                     const linter::ReportedFile& before, const linter::ReportedFile& after) {
  writeVerdict(json, result);
  json.attribute("trials", result.trials);
  if (result.isProved) json.attribute("proved", true);
  if (result.verdict == exec::Verdict::Close) json.attribute("largestError", result.largestError);
  if (result.verdict == exec::Verdict::Differs) {
    const exec::Counterexample& example = *result.counterexample;
    writeStrings(json, "inputs", example.before.inputs);
    if (example.after.inputs != example.before.inputs) {
      writeStrings(json, "afterInputs", example.after.inputs);
    }
    if (example.after.vscale != 1) json.attribute("vscale", example.after.vscale);
    if (!example.before.attributes.empty()) {
      writeStrings(json, "attributes", example.before.attributes);
    }
  }
  if (result.notes.empty()) return;
  const linter::ReportedFile& file = result.side == exec::Side::Before ? before : after;
  linter::writeObjects(json, "notes", result.notes, [&](const Note& note) {
    const Position position = file.positionOf(note.range.begin);
    json.attribute("file", jsonString(file.path()));
    json.attribute("line", position.line);
    json.attribute("column", position.column);
    json.attribute("message", jsonString(note.message));
  });
}

}  // namespace

std::string pairsJson(ArrayRef<exec::EntryPair> pairs, ComparedFile before, ComparedFile after) {
  const linter::ReportedFile first = reported(before);
  const linter::ReportedFile second = reported(after);
  return linter::jsonObject([&](llvm::json::OStream& json) {
           linter::writeObjects(json, "functions", pairs, [&](const exec::EntryPair& pair) {
             json.attribute("name", jsonString(pair.before->name));
             json.attribute("line", first.positionOf(pair.before->nameRange.begin).line);
             writeComparison(json, pair.comparison, first, second);
           });
         }) +
         "\n";
}

std::string historiesJson(ArrayRef<History> histories, const ir::DumpLog& dumps, ComparedFile log) {
  const linter::ReportedFile file = reported(log);
  const auto writePlace = [&](llvm::json::OStream& json, const History::Stage& stage) {
    const ir::Dump& dump = dumps.dumps()[stage.dump];
    json.attribute("number", stage.dump + 1);
    json.attribute("line", file.positionOf(dump.header.begin).line);
    json.attribute("pass", jsonString(stage.pass.empty() ? dump.title() : stage.pass));
  };
  const auto writeHistory = [&](llvm::json::OStream& json, const History& history) {
    json.attribute("name", jsonString(history.name));
    writeComparison(json, history.summary, file, file);
    const History* blamed = &history;
    while (blamed->firstWrong && blamed->wrongCallee) blamed = &histories[*blamed->wrongCallee];
    if (blamed->firstWrong) {
      json.attributeObject("dump", [&] { writePlace(json, blamed->stages[*blamed->firstWrong]); });
      json.attributeObject("lastRightDump",
                           [&] { writePlace(json, blamed->stages[blamed->lastRight]); });
    }
    const auto isChanged = [](const History::Stage& stage) { return stage.reference.has_value(); };
    linter::writeObjects(json, "changes", llvm::make_filter_range(history.stages, isChanged),
                         [&](const History::Stage& stage) {
                           writePlace(json, stage);
                           writeVerdict(json, stage.comparison);
                         });
  };
  return linter::jsonObject([&](llvm::json::OStream& json) {
           linter::writeObjects(json, "functions", histories,
                                [&](const History& history) { writeHistory(json, history); });
         }) +
         "\n";
}

}  // namespace oplens::cli
