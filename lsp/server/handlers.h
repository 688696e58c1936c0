// One function for each method of the protocol. They turn JSON into questions for a document's
// `Analysis`, and its answers into JSON.
#pragma once

#include <array>

#include "lsp/server/server_state.h"

namespace oplens::lsp {

using NotificationHandler = void(ServerState& state, const Json& params);
using RequestHandler = Json(ServerState& state, const Json& params);
/// Runs on the main loop, to take what the job will need.
using JobHandler = Job(ServerState& state, const Json& params);
/// Runs on the thread that lints.
using FindingsHandler = Json(const ClientTraits& client, const Snapshot& document,
                             const Json& params);

/// The extensions of files that can change the settings of other files.
inline constexpr std::array<StringRef, 6> kWatchedExtensions{"yaml", "yml", "py",
                                                             "tc",   "td",  "formula"};

inline constexpr const char* kEvaluateCommand = "oplens.evaluate";
inline constexpr const char* kCompareCommand = "oplens.compare";
inline constexpr const char* kApplyEditCommand = "oplens.applyEdit";
inline constexpr const char* kFixAllKind = "source.fixAll.oplens";

// lifecycle.cpp
RequestHandler initialize;
NotificationHandler initialized, didChangeFolders, cancelProgress;

// synchronization.cpp
NotificationHandler didOpen, didChange, didLoseMessage, didClose, didChangeWatchedFiles,
    didChangeDisk;

// information.cpp
RequestHandler hover, completion, signatureHelp, inlayHints;

// navigation.cpp
RequestHandler definition, highlights, prepareRename;
JobHandler references, rename;

// symbols.cpp
RequestHandler documentSymbols;
JobHandler workspaceSymbols;

// structure.cpp
RequestHandler foldingRanges, selectionRanges, semanticTokens;
Json semanticTokensLegend();

// actions.cpp
FindingsHandler codeActions;
RequestHandler formatting;
JobHandler executeCommand;

// evaluate.cpp
RequestHandler codeLenses, targetAt, window, setCell, saveRun;
JobHandler evaluate;
/// Shows the result as a message.
Job evaluateAsText(ServerState& state, const Json& target);
/// A `CodeAction` for each target around the offset.
Json evaluateActions(const ClientTraits& client, const Snapshot& document, Offset offset);

// compare.cpp
JobHandler compare, comparedTrace;
RequestHandler comparedWindow;
/// Shows the verdicts as a message.
Job compareAsText(ServerState& state, const Json& target);
Json compareLenses(const ClientTraits& client, const Snapshot& document);
/// A `CodeAction` for the dump around the offset, or null.
Json compareAction(const ClientTraits& client, const Snapshot& document, Offset offset);

// lit_tests.cpp
RequestHandler testOutput;
Json testLenses(const ClientTraits& client, const Snapshot& document);

}  // namespace oplens::lsp
