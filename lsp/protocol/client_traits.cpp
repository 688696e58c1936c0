#include "lsp/protocol/client_traits.h"

namespace oplens::lsp {
namespace {

/// The first that the client offers; every client must take UTF-16.
ColumnUnit chooseUnit(const Json& offered) {
  if (!offered.is_array()) return ColumnUnit::Utf16;
  for (const Json& name : offered) {
    for (const ColumnUnit unit : {ColumnUnit::Byte, ColumnUnit::Utf16, ColumnUnit::Character}) {
      if (name == encodingName(unit).str()) return unit;
    }
  }
  return ColumnUnit::Utf16;
}

}  // namespace

ClientTraits::ClientTraits(const Json& capabilities) {
  const Json& document = lookUp(capabilities, "textDocument");
  const Json& workspace = lookUp(capabilities, "workspace");
  const Json& signature = lookUp(document, "signatureHelp.signatureInformation");

  columnUnit = chooseUnit(lookUp(capabilities, "general.positionEncodings"));
  markdownHover = lists(document, "hover.contentFormat", "markdown");
  markdownCompletion = lists(document, "completion.completionItem.documentationFormat", "markdown");
  markdownSignature = lists(signature, "documentationFormat", "markdown");
  snippets = isTrue(document, "completion.completionItem.snippetSupport");
  newerCompletionKinds = lookUp(document, "completion.completionItemKind.valueSet").is_array();
  newerSymbolKinds = lookUp(document, "documentSymbol.symbolKind.valueSet").is_array();
  parameterOffsets = isTrue(signature, "parameterInformation.labelOffsetSupport");
  nestedSymbols = isTrue(document, "documentSymbol.hierarchicalDocumentSymbolSupport");
  prepareRename = isTrue(document, "rename.prepareSupport");
  relatedInformation = isTrue(document, "publishDiagnostics.relatedInformation");
  versionedEdits = isTrue(workspace, "workspaceEdit.documentChanges");
  actionsAsCommands = !lookUp(document, "codeAction.codeActionLiteralSupport").is_object() &&
                      isTrue(workspace, "applyEdit");
  if (const Json& limit = lookUp(document, "foldingRange.rangeLimit"); limit.is_number_unsigned()) {
    maxFolds = limit.get<size_t>();
  }
  watchesFiles = isTrue(workspace, "didChangeWatchedFiles.dynamicRegistration");
  createsProgress = isTrue(capabilities, "window.workDoneProgress");
  showsDocuments = isTrue(capabilities, "window.showDocument.support");
  hasPanel = isTrue(capabilities, "experimental.oplensPanel");
  showsComparisons = isTrue(capabilities, "experimental.oplensComparePanel");
  runsTests = isTrue(capabilities, "experimental.oplensRunsTests");
  for (const char* feature : {"inlayHint", "codeLens", "semanticTokens"}) {
    if (isTrue(lookUp(workspace, feature), "refreshSupport")) {
      refreshRequests.push_back(formatted("workspace/{0}/refresh", feature));
    }
  }
  if (isTrue(capabilities, "experimental.oplensRefresh"))
    refreshRequests.emplace_back("oplens/refresh");
}

StringRef encodingName(ColumnUnit unit) {
  if (unit == ColumnUnit::Byte) return "utf-8";
  return unit == ColumnUnit::Utf16 ? "utf-16" : "utf-32";
}

Json markupOf(const Prose& prose, bool asMarkdown) {
  if (asMarkdown) return {{"kind", "markdown"}, {"value", prose.markdown()}};
  return {{"kind", "plaintext"}, {"value", prose.plain()}};
}

}  // namespace oplens::lsp
