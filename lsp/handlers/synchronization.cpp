#include <utility>

#include "lsp/handlers/handlers.h"

namespace oplens::lsp {
namespace {

/// Lets the files that depend on a spec or a configuration see its unsaved text.
void shareText(Session& session, const Document& document) {
  const bool isShared =
      !document.path().empty() && workspace::languageOfName(document.path()) != Language::Ir;
  if (isShared && session.workspace.setOverlay(document.path(), document.text())) {
    session.recheckAll();
  }
  session.markUnchecked(document);
}

}  // namespace

void didOpen(Session& session, const Json& params) {
  Document::Source source{.uri = stringAt(params, "textDocument.uri"),
                          .languageId = stringAt(params, "textDocument.languageId"),
                          .version = integerAt(params, "textDocument.version"),
                          .text = stringAt(params, "textDocument.text")};
  const std::string uri = source.uri;
  session.documents.erase(uri);
  const auto added = session.documents.try_emplace(uri, std::move(source), session.workspace,
                                                   session.client.columnUnit);
  if (!session.client.watchesFiles) didChangeDisk(session, params);
  shareText(session, added.first->second);
}

void didChange(Session& session, const Json& params) {
  Document& document = session.documentOf(params);
  const int64_t version = integerAt(params, "textDocument.version");
  for (const Json& change : arrayAt(params, "contentChanges")) {
    const bool isWhole = lookUp(change, "range").is_null();
    document.edit(
        isWhole ? Range::at(0, document.text().size()) : document.positions().rangeAt(change),
        stringAt(change, "text"));
  }
  document.setVersion(version);
  shareText(session, document);
}

void didSave(Session& session, const Json& params) {
  // Not every client watches files, and none watches those outside its folders.
  didChangeDisk(session, params);
}

void didClose(Session& session, const Json& params) {
  const Document& document = session.documentOf(params);
  const std::string uri = document.uri();
  const std::string path = document.path();
  session.documents.erase(uri);
  session.lastRun.forgetIfOf(uri);
  std::erase(session.uncheckedUris, uri);
  session.connection.notify("textDocument/publishDiagnostics",
                            {{"uri", uri}, {"diagnostics", Json::array()}});
  if (!path.empty() && session.workspace.setOverlay(path, std::nullopt)) session.recheckAll();
}

void didChangeDisk(Session& session, const Json& /*params*/) {
  session.workspace.reload();
  session.recheckAll();
}

}  // namespace oplens::lsp
