#include "core/source/version.h"
#include "lsp/handlers/handlers.h"
#include "lsp/protocol/uri.h"

namespace oplens::lsp {
namespace {

void addFolder(Session& session, const Json& uri) {
  if (!uri.is_string()) return;
  const std::optional<std::string> path = pathOfUri(uri.get_ref<const std::string&>());
  if (path && !llvm::is_contained(session.folders, *path)) session.folders.push_back(*path);
}

Json capabilitiesFor(const ClientTraits& client) {
  constexpr int kIncrementalSync = 2;
  return {
      {"positionEncoding", encodingName(client.columnUnit).str()},
      {"textDocumentSync", {{"openClose", true}, {"change", kIncrementalSync}, {"save", true}}},
      {"hoverProvider", true},
      {"completionProvider",
       {{"triggerCharacters", {".", "%", "#", "!", "@", "^", "<", "{", " "}}}},
      {"signatureHelpProvider", {{"triggerCharacters", {"(", ","}}}},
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
      {"codeActionProvider", {{"codeActionKinds", {"quickfix", "refactor.rewrite", kFixAllKind}}}},
      {"documentFormattingProvider", true},
      {"documentRangeFormattingProvider", true},
      {"codeLensProvider", {{"resolveProvider", false}}},
      {"executeCommandProvider",
       {{"commands", Json::array({kEvaluateCommand})}, {"workDoneProgress", true}}},
      {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}},
  };
}

}  // namespace

Json initialize(Session& session, const Json& params) {
  if (!params.is_object()) throw RequestError(ErrorCode::InvalidParams, "'params' is missing");
  session.client = ClientTraits(lookUp(params, "capabilities"));
  for (const Json& folder : optionalArrayAt(params, "workspaceFolders")) {
    addFolder(session, lookUp(folder, "uri"));
  }
  if (session.folders.empty()) addFolder(session, lookUp(params, "rootUri"));
  return {{"capabilities", capabilitiesFor(session.client)},
          {"serverInfo", {{"name", "oplens"}, {"version", kVersion}}}};
}

void initialized(Session& session, const Json& /*params*/) {
  if (!session.client.watchesFiles) return;
  Json watchers = Json::array();
  for (const char* pattern : {"**/.oplens.yaml", "**/*.{yaml,yml,py,tc}"}) {
    watchers.push_back({{"globPattern", pattern}});
  }
  const Json registration{{"id", "oplens-files"},
                          {"method", "workspace/didChangeWatchedFiles"},
                          {"registerOptions", {{"watchers", watchers}}}};
  session.connection.request("client/registerCapability",
                             {{"registrations", Json::array({registration})}});
}

void didChangeFolders(Session& session, const Json& params) {
  for (const Json& folder : arrayAt(params, "event.removed")) {
    std::erase(session.folders, pathOfUri(stringAt(folder, "uri")));
  }
  for (const Json& folder : arrayAt(params, "event.added")) {
    addFolder(session, lookUp(folder, "uri"));
  }
}

void cancelProgress(Session& session, const Json& params) {
  session.jobs.cancel(lookUp(params, "token"));
}

}  // namespace oplens::lsp
