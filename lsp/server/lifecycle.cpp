#include <llvm/ADT/StringExtras.h>

#include "core/source/version.h"
#include "lsp/protocol/uri.h"
#include "lsp/server/generated_code.h"
#include "lsp/server/handlers.h"

namespace oplens::lsp {
namespace {

void addFolder(ServerState& state, const Json& uri) {
  if (!uri.is_string()) return;
  const std::optional<std::string> path = pathOfUri(uri.get_ref<const std::string&>());
  if (path && !llvm::is_contained(state.folders, *path)) state.folders.push_back(*path);
}

Json capabilitiesFor(const ClientTraits& client) {
  constexpr int kIncrementalSync = 2;
  Json actions{{"codeActionKinds", {"quickfix", "refactor.rewrite", kFixAllKind}}};
  Json commands = Json::array({kEvaluateCommand, kShowGeneratedCommand, kCompareCommand});
  if (client.actionsAsCommands) {
    actions = true;
    commands.push_back(kApplyEditCommand);
  }
  const Json anyFile{
      {"filters", Json::array({{{"scheme", "file"}, {"pattern", {{"glob", "**"}}}}})}};
  return {
      {"positionEncoding", encodingName(client.columnUnit).str()},
      {"textDocumentSync", {{"openClose", true}, {"change", kIncrementalSync}, {"save", true}}},
      {"hoverProvider", true},
      {"completionProvider",
       {{"triggerCharacters", {".", "%", "#", "!", "@", "^", "<", "{", " ", "["}}}},
      {"signatureHelpProvider",
       {{"triggerCharacters", {"(", ","}}, {"retriggerCharacters", {" ", ":"}}}},
      {"inlayHintProvider", true},
      {"definitionProvider", true},
      {"referencesProvider", {{"workDoneProgress", true}}},
      {"documentHighlightProvider", true},
      {"renameProvider", client.prepareRename ? Json{{"prepareProvider", true}} : Json(true)},
      {"documentSymbolProvider", true},
      {"workspaceSymbolProvider", {{"workDoneProgress", true}}},
      {"foldingRangeProvider", true},
      {"selectionRangeProvider", true},
      {"semanticTokensProvider",
       {{"legend", semanticTokensLegend()}, {"full", true}, {"range", true}}},
      {"codeActionProvider", actions},
      {"documentFormattingProvider", true},
      {"documentRangeFormattingProvider", true},
      {"codeLensProvider", {{"resolveProvider", false}}},
      {"executeCommandProvider", {{"commands", commands}, {"workDoneProgress", true}}},
      {"workspace",
       {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}},
        {"fileOperations", {{"didRename", anyFile}, {"didDelete", anyFile}}}}},
  };
}

}  // namespace

Json initialize(ServerState& state, const Json& params) {
  if (!params.is_object()) throw RequestError(ErrorCode::InvalidParams, "'params' is missing");
  state.client = ClientTraits(lookUp(params, "capabilities"));
  state.client.resultsAsFile = isTrue(params, "initializationOptions.resultsAsFile");
  for (const Json& folder : optionalArrayAt(params, "workspaceFolders")) {
    addFolder(state, lookUp(folder, "uri"));
  }
  if (state.folders.empty()) addFolder(state, lookUp(params, "rootUri"));
  return {{"capabilities", capabilitiesFor(state.client)},
          {"serverInfo", {{"name", "oplens"}, {"version", kVersion}}}};
}

void initialized(ServerState& state, const Json& /*params*/) {
  if (!state.client.watchesFiles) return;
  constexpr int kCreatedOrDeleted = 1 | 4;
  const Json watchers = Json::array({
      {{"globPattern", "**/.oplens.yaml"}},
      {{"globPattern", "**/" + workspace::kBaselineName.str()}},
      {{"globPattern", "**/*baseline*"}},
      {{"globPattern", "**/*.{" + llvm::join(kWatchedExtensions, ",") + "}"}},
      // Moving a folder is one event, for the folder, and none for the specs in it.
      {{"globPattern", "**/*"}, {"kind", kCreatedOrDeleted}},
  });
  const Json registration{{"id", "oplens-files"},
                          {"method", "workspace/didChangeWatchedFiles"},
                          {"registerOptions", {{"watchers", watchers}}}};
  state.connection.request("client/registerCapability",
                           {{"registrations", Json::array({registration})}});
}

void didChangeFolders(ServerState& state, const Json& params) {
  for (const Json& folder : arrayAt(params, "event.removed")) {
    std::erase(state.folders, pathOfUri(stringAt(folder, "uri")));
  }
  for (const Json& folder : arrayAt(params, "event.added")) {
    addFolder(state, lookUp(folder, "uri"));
  }
}

void cancelProgress(ServerState& state, const Json& params) {
  state.jobs.cancel(lookUp(params, "token"));
}

}  // namespace oplens::lsp
