#include "lsp/server/diagnostics.h"

#include <new>
#include <utility>

#include "lsp/protocol/uri.h"

namespace oplens::lsp {
namespace {

constexpr int kErrorSeverity = 1;
constexpr int kWarningSeverity = 2;

/// An empty range.
Json startOfLine(uint32_t line) {
  const Json start{{"line", line}, {"character", 0}};
  return {{"start", start}, {"end", start}};
}

Json related(const std::string& uri, Json range, const std::string& message) {
  return {{"location", {{"uri", uri}, {"range", std::move(range)}}}, {"message", message}};
}

/// In a configuration, at its place; in a file that it applies to, on the first line.
Json encodeFailure(const ClientTraits& client, const Snapshot& document,
                   const workspace::Failure& failure) {
  const Positions& positions = document.positions();
  const Position place = failure.position.value_or(Position());
  Json encoded{{"severity", kErrorSeverity}, {"source", "oplens"}};
  if (failure.path == document.path()) {
    const Range line =
        positions.lines().lineRange(std::min(place.line, positions.lines().lineCount() - 1));
    const Offset begin = positions.lines().offsetOf(place, ColumnUnit::Character);
    encoded["range"] = positions.encode(Range{begin, std::max(begin, line.end)});
    encoded["message"] = failure.message;
    return encoded;
  }
  encoded["range"] = positions.encode(positions.lines().lineRange(0));
  encoded["message"] = "this file is not checked: " + failure.str();
  if (client.relatedInformation) {
    encoded["relatedInformation"].push_back(
        related(uriOfPath(failure.path), startOfLine(place.line), failure.message));
  }
  return encoded;
}

}  // namespace

Json encodeFinding(const ClientTraits& client, const Snapshot& document,
                   const Diagnostic& finding) {
  const Positions& positions = document.positions();
  Json encoded{
      {"range", positions.encode(finding.range)},
      {"severity", finding.severity == Severity::Error ? kErrorSeverity : kWarningSeverity},
      {"code", finding.rule.str()},
      {"source", "oplens"}};
  std::string message = finding.message;
  for (const Note& note : finding.notes) {
    if (client.relatedInformation) {
      encoded["relatedInformation"].push_back(
          related(document.uri(), positions.encode(note.range), note.message));
    } else {
      message += formatted("\nline {0}: {1}", positions.lines().lineOf(note.range.begin) + 1,
                           note.message);
    }
  }
  encoded["message"] = std::move(message);
  return encoded;
}

Json encodeWarning(Position place, const std::string& message) {
  return {{"range", startOfLine(place.line)},
          {"severity", kWarningSeverity},
          {"source", "oplens"},
          {"message", message}};
}

Json encodeDiagnostics(const ClientTraits& client, const Snapshot& document) {
  try {
    Json diagnostics = Json::array();
    if (document.failure()) {
      diagnostics.push_back(encodeFailure(client, document, *document.failure()));
    }
    for (const Diagnostic& finding : document.findings()) {
      diagnostics.push_back(encodeFinding(client, document, finding));
    }
    return diagnostics;
  } catch (const std::bad_alloc&) {
    return Json::array({{{"range", startOfLine(0)},
                         {"severity", kErrorSeverity},
                         {"source", "oplens"},
                         {"message", "this file is not checked: out of memory"}}});
  }
}

}  // namespace oplens::lsp
