#include <map>
#include <utility>

#include "core/source/text.h"
#include "lsp/server/handlers.h"

namespace oplens::lsp {
namespace {

struct Fold {
  uint32_t lastLine = 0;
  bool isComment = false;
};

/// By first line, since editors show one fold a line.
using Folds = std::map<uint32_t, Fold>;

void addSyntaxFold(StringRef text, const LineIndex& lines, Range range, Folds& folds) {
  const auto end = static_cast<Offset>(range.begin + range.in(text).rtrim().size());
  const uint32_t first = lines.lineOf(range.begin);
  uint32_t last = lines.lineOf(end);
  // The line of a closing brace stays in sight: it may go on with `else` or a type.
  if (last > first && lines.lineRange(last).in(text).ltrim().starts_with("}")) --last;
  if (last > first) folds[first].lastLine = std::max(folds[first].lastLine, last);
}

void addCommentFolds(StringRef text, const LineIndex& lines, ArrayRef<Range> comments,
                     Folds& folds) {
  std::optional<uint32_t> previous;
  uint32_t first = 0;
  for (const Range comment : comments) {
    if (!startsItsLine(text, comment.begin)) continue;
    const uint32_t line = lines.lineOf(comment.begin);
    // The header of a dump opens a fold of its own.
    if (folds.contains(line)) continue;
    if (previous && *previous + 1 == line) {
      folds[first] = {line, true};
    } else {
      first = line;
    }
    previous = line;
  }
}

/// Drops the most deeply nested first, so that the end of a file keeps its outer folds.
void limitFolds(Folds& folds, size_t limit) {
  std::vector<std::pair<size_t, uint32_t>> depthsAndLines;
  std::vector<uint32_t> openUntil;
  for (const auto& [firstLine, fold] : folds) {
    while (!openUntil.empty() && openUntil.back() < firstLine) openUntil.pop_back();
    depthsAndLines.emplace_back(openUntil.size(), firstLine);
    openUntil.push_back(fold.lastLine);
  }
  llvm::sort(depthsAndLines);
  for (; folds.size() > limit; depthsAndLines.pop_back()) folds.erase(depthsAndLines.back().second);
}

Json selectionAt(const Snapshot& document, Offset offset) {
  std::vector<Range> ranges = document.analysis().enclosing(offset);
  llvm::stable_sort(ranges, [](Range a, Range b) { return a.size() > b.size(); });
  Range outer = Range::at(0, document.text().size());
  Json selection{{"range", document.positions().encode(outer)}};
  for (const Range range : ranges) {
    if (range == outer || !outer.contains(range) || !range.touches(offset)) continue;
    selection = {{"range", document.positions().encode(range)}, {"parent", std::move(selection)}};
    outer = range;
  }
  return selection;
}

}  // namespace

Json foldingRanges(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  const LineIndex& lines = document.positions().lines();
  Folds folds;
  for (const Range range : document.analysis().folds()) {
    addSyntaxFold(document.text(), lines, range, folds);
  }
  addCommentFolds(document.text(), lines, document.analysis().comments(), folds);
  if (state.client.maxFolds) limitFolds(folds, *state.client.maxFolds);
  Json encoded = Json::array();
  for (const auto& [firstLine, fold] : folds) {
    encoded.push_back({{"startLine", firstLine}, {"endLine", fold.lastLine}});
    if (fold.isComment) encoded.back()["kind"] = "comment";
  }
  return encoded;
}

Json selectionRanges(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  Json selections = Json::array();
  for (const Json& position : arrayAt(params, "positions")) {
    selections.push_back(selectionAt(document, document.positions().offsetAt(position, "")));
  }
  return selections;
}

Json semanticTokensLegend() {
  // In the order of `TokenKind`.
  return {{"tokenTypes",
           {"function", "parameter", "variable", "property", "enumMember", "type", "typeParameter",
            "macro", "keyword", "label", "string", "regexp", "operator", "comment"}},
          {"tokenModifiers", Json::array({"declaration"})}};
}

Json semanticTokens(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  const Positions& positions = document.positions();
  const Range range =
      params.contains("range") ? positions.rangeAt(params) : Range::at(0, document.text().size());
  std::vector<SemanticToken> tokens = document.analysis().tokens(range);
  llvm::stable_sort(tokens, [](const SemanticToken& a, const SemanticToken& b) {
    return a.range.begin < b.range.begin;
  });

  std::vector<uint32_t> data;
  Position previous;
  Offset covered = 0;
  for (const SemanticToken& token : tokens) {
    if (token.range.empty() || token.range.begin < covered || !range.touches(token.range)) continue;
    const Position start = positions.positionOf(token.range.begin);
    const Position end = positions.positionOf(token.range.end);
    if (start.line != end.line) continue;
    data.insert(data.end(), {start.line - previous.line,
                             start.column - (start.line == previous.line ? previous.column : 0),
                             end.column - start.column, static_cast<uint32_t>(token.kind),
                             token.isDeclaration ? 1U : 0U});
    previous = start;
    covered = token.range.end;
  }
  return {{"data", data}};
}

}  // namespace oplens::lsp
