#include <utility>

#include "lsp/handlers/handlers.h"
#include "lsp/protocol/uri.h"

namespace oplens::lsp {
namespace {

constexpr int kErrorSeverity = 1;
constexpr int kWarningSeverity = 2;

Json related(const std::string& uri, Json range, const std::string& message) {
  return {{"location", {{"uri", uri}, {"range", std::move(range)}}}, {"message", message}};
}

/// In a configuration, at its place; in a file that it applies to, on the first line.
Json encodeFailure(const ServerState& state, Document& document,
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
  if (state.client.relatedInformation) {
    const Json start{{"line", place.line}, {"character", 0}};
    encoded["relatedInformation"].push_back(
        related(uriOfPath(failure.path), {{"start", start}, {"end", start}}, failure.message));
  }
  return encoded;
}

}  // namespace

Json encodeFinding(const ServerState& state, Document& document, const Diagnostic& finding) {
  const Positions& positions = document.positions();
  Json encoded{
      {"range", positions.encode(finding.range)},
      {"severity", finding.severity == Severity::Error ? kErrorSeverity : kWarningSeverity},
      {"code", finding.rule.str()},
      {"source", "oplens"}};
  std::string message = finding.message;
  for (const Note& note : finding.notes) {
    if (state.client.relatedInformation) {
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

void publishNextDiagnostics(ServerState& state) {
  Document& document = state.documents.at(state.uncheckedUris.front());
  state.uncheckedUris.pop_front();

  Json diagnostics = Json::array();
  if (document.failure()) {
    diagnostics.push_back(encodeFailure(state, document, *document.failure()));
  }
  for (const Diagnostic& finding : document.findings()) {
    diagnostics.push_back(encodeFinding(state, document, finding));
  }
  Json params{{"uri", document.uri()},
              {"version", *document.source().version},
              {"diagnostics", std::move(diagnostics)}};
  if (document.recordPublication(params)) {
    state.connection.notify("textDocument/publishDiagnostics", std::move(params));
  }

  if (state.uncheckedUris.empty() && std::exchange(state.needsRefresh, false)) {
    for (const std::string& method : state.client.refreshRequests) {
      state.connection.request(method, nullptr);
    }
  }
}

}  // namespace oplens::lsp
