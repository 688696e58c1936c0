// One function for each method of the protocol. They turn JSON into questions for a document's
// `Analysis`, and its answers into JSON.
#pragma once

#include "lsp/session.h"

namespace oplens::lsp {

using NotificationHandler = void(Session& session, const Json& params);
using RequestHandler = Json(Session& session, const Json& params);
/// Runs on the main loop, to take what the job will need.
using JobHandler = Job(Session& session, const Json& params);

enum class MessageType : uint8_t { Error = 1, Warning, Info };

inline constexpr const char* kEvaluateCommand = "oplens.evaluate";
inline constexpr const char* kFixAllKind = "source.fixAll.oplens";

// lifecycle.cpp
RequestHandler initialize;
NotificationHandler initialized, didChangeFolders, cancelProgress;

// synchronization.cpp
NotificationHandler didOpen, didChange, didSave, didClose, didChangeDisk;

// diagnostics.cpp
/// For the first of the session's unchecked documents.
void publishNextDiagnostics(Session& session);
Json encodeFinding(const Session& session, Document& document, const Diagnostic& finding);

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
RequestHandler codeActions, formatting;

// evaluate.cpp
RequestHandler codeLenses, targetAt, window, setCell, saveRun;
JobHandler executeCommand, evaluate;
/// A `CodeAction` for each target around the offset.
Json evaluateActions(Session& session, Document& document, Offset offset);

}  // namespace oplens::lsp
