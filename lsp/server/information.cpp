#include <utility>

#include "core/ir/lit/test.h"
#include "lsp/features/markup.h"
#include "lsp/features/ranking.h"
#include "lsp/server/handlers.h"

namespace oplens::lsp {
namespace {

/// A client that lists no kinds knows only those of the protocol's first version.
CompletionKind kindFor(const ClientTraits& client, CompletionKind kind) {
  return client.newerCompletionKinds || kind <= CompletionKind::Reference ? kind
                                                                          : CompletionKind::Keyword;
}

Json encodeCompletion(const ClientTraits& client, const Completion& item, const Json& replaced) {
  constexpr int kSnippetFormat = 2;
  constexpr int kAdjustIndentation = 2;
  Json encoded{{"label", item.label}, {"kind", kindFor(client, item.kind)}};
  std::string text = item.label;
  if (!item.snippet.empty()) {
    text = client.snippets ? item.snippet : snippetAsText(item.snippet);
    if (client.snippets) encoded["insertTextFormat"] = kSnippetFormat;
    encoded["insertTextMode"] = kAdjustIndentation;
  }
  encoded["textEdit"] = {{"range", replaced}, {"newText", std::move(text)}};
  if (!item.detail.empty()) encoded["detail"] = item.detail;
  if (!item.documentation.empty()) {
    encoded["documentation"] = markupOf(item.documentation, client.markdownCompletion);
  }
  return encoded;
}

/// A list that opens unasked takes the next Enter. So a space opens one only where a type must
/// follow, a brace only if it starts a dictionary and not a region, and a square bracket only if
/// it starts a variable of FileCheck.
Completions wantedCompletions(const Snapshot& document, Offset cursor, const Json& trigger) {
  const StringRef before = StringRef(document.text()).take_front(cursor).rtrim(' ');
  const bool awaitsType =
      before.ends_with("->") || (before.ends_with(":") && !before.ends_with("):"));
  if (trigger == " " && !awaitsType) return {};
  if (trigger == "[" && !before.ends_with("[[")) return {};
  Completions found = ranked(document.analysis().complete(cursor), document.text(), cursor);
  if (trigger == "[") {
    const ir::lit::Test* test = document.analysis().test();
    if (test == nullptr || test->directiveAt(cursor) == nullptr) return {};
  }
  const bool opensDictionary =
      !found.items.empty() && found.items.front().kind == CompletionKind::Property;
  return trigger != "{" || opensDictionary ? std::move(found) : Completions();
}

Json encodeParameter(const ClientTraits& client, const Signature& signature, Range parameter) {
  if (!client.parameterOffsets) return {{"label", parameter.in(signature.label).str()}};
  const Positions columns(signature.label, client.columnUnit);
  return {{"label",
           {columns.positionOf(parameter.begin).column, columns.positionOf(parameter.end).column}}};
}

Json encodeHint(const Positions& positions, const InlayHint& hint) {
  constexpr int kTypeHint = 1;
  constexpr int kParameterHint = 2;
  Json encoded{{"position", positions.encode(hint.at)}, {"label", hint.label}};
  if (hint.kind == InlayHint::Kind::Role) {
    encoded["kind"] = kParameterHint;
    encoded["paddingRight"] = true;
  } else if (hint.kind == InlayHint::Kind::Type) {
    encoded["kind"] = kTypeHint;
  } else {
    encoded["paddingLeft"] = true;
  }
  if (!hint.tooltip.empty()) encoded["tooltip"] = hint.tooltip;
  return encoded;
}

}  // namespace

Json hover(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  const Positions& positions = document.positions();
  const std::optional<Hover> found = document.analysis().hover(positions.offsetAt(params));
  if (!found) return nullptr;
  return {{"contents", markupOf(found->text, state.client.markdownHover)},
          {"range", positions.encode(found->range)}};
}

Json completion(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  const Positions& positions = document.positions();
  const Completions found = wantedCompletions(document, positions.offsetAt(params),
                                              lookUp(params, "context.triggerCharacter"));
  const Json replaced = positions.encode(found.replaced);
  Json items = Json::array();
  for (const Completion& item : found.items) {
    items.push_back(encodeCompletion(state.client, item, replaced));
    items.back()["sortText"] = formatted("{0,0+5}", items.size());
    if (found.isWordWhole) items.back()["filterText"] = found.replaced.in(document.text()).str();
  }
  return {{"isIncomplete", found.isWordWhole || found.isCut}, {"items", std::move(items)}};
}

Json signatureHelp(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  const std::optional<Signature> found =
      document.analysis().signature(document.positions().offsetAt(params));
  if (!found) return nullptr;
  Json signature{{"label", found->label}, {"parameters", Json::array()}};
  for (const Range parameter : found->parameters) {
    signature["parameters"].push_back(encodeParameter(state.client, *found, parameter));
  }
  if (!found->documentation.empty()) {
    signature["documentation"] = markupOf(found->documentation, state.client.markdownSignature);
  }
  return {{"signatures", Json::array({signature})},
          {"activeSignature", 0},
          {"activeParameter", found->active}};
}

Json inlayHints(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  const Positions& positions = document.positions();
  const Range range = positions.rangeAt(params);
  Json hints = Json::array();
  for (const InlayHint& hint : document.analysis().hints(range)) {
    if (range.touches(hint.at)) hints.push_back(encodeHint(positions, hint));
  }
  return hints;
}

}  // namespace oplens::lsp
