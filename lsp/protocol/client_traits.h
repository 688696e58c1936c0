#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/source/line_index.h"
#include "lsp/features/answers.h"
#include "lsp/protocol/json.h"

namespace oplens::lsp {

/// What a client says it can do, as far as the server's answers depend on it.
struct ClientTraits {
  ClientTraits() = default;
  explicit ClientTraits(const Json& capabilities);

  ColumnUnit columnUnit = ColumnUnit::Utf16;
  bool markdownHover = false;
  bool markdownCompletion = false;
  bool markdownSignature = false;
  bool snippets = false;
  bool newerCompletionKinds = false;
  bool newerSymbolKinds = false;
  bool parameterOffsets = false;
  bool nestedSymbols = false;
  bool prepareRename = false;
  bool relatedInformation = false;
  bool versionedEdits = false;
  /// It knows no `CodeAction`, and takes edits through commands.
  bool actionsAsCommands = false;
  bool watchesFiles = false;
  bool createsProgress = false;
  bool showsDocuments = false;
  bool hasPanel = false;
  bool showsComparisons = false;
  /// It has a command that runs a lit test, and trusts the workspace.
  bool runsTests = false;
  /// It shows one line of a message, and asked for the rest of a result in a file.
  bool resultsAsFile = false;
  std::optional<size_t> maxFolds;
  /// The requests that make it ask again for hints, lenses, tokens and results.
  std::vector<std::string> refreshRequests;
};

/// "utf-8", "utf-16" or "utf-32".
StringRef encodingName(ColumnUnit unit);
/// A `MarkupContent`.
Json markupOf(const Prose& prose, bool asMarkdown);

}  // namespace oplens::lsp
