#include <utility>

#include "lsp/features/ranking.h"
#include "lsp/server/edits.h"
#include "lsp/server/handlers.h"
#include "lsp/server/workspace_search.h"

namespace oplens::lsp {
namespace {

constexpr size_t kMaxWorkspaceSymbols = 500;

/// A client that lists no kinds knows only those of the protocol's first version.
SymbolKind kindFor(const ClientTraits& client, SymbolKind kind) {
  if (client.newerSymbolKinds || kind <= SymbolKind::Constant) return kind;
  return kind == SymbolKind::Operator ? SymbolKind::Function : SymbolKind::Constant;
}

/// The protocol forbids a blank name, which a half-written definition has.
std::string nameOf(const Symbol& symbol) {
  return StringRef(symbol.name).trim().empty() ? "(unnamed)" : symbol.name;
}

Json nested(const ClientTraits& client, const Positions& positions, ArrayRef<Symbol> symbols) {
  Json encoded = Json::array();
  for (const Symbol& symbol : symbols) {
    encoded.push_back({{"name", nameOf(symbol)},
                       {"detail", symbol.detail},
                       {"kind", kindFor(client, symbol.kind)},
                       {"range", positions.encode(symbol.range.through(symbol.nameRange))},
                       {"selectionRange", positions.encode(symbol.nameRange)},
                       {"children", nested(client, positions, symbol.children)}});
  }
  return encoded;
}

/// A list of `SymbolInformation`.
struct FlatSymbols {
  ClientTraits client;
  /// For a search of the workspace, which leaves out what is local to an op.
  std::optional<std::string> query;
  Json found = Json::array();

  bool isFull() const { return query && found.size() >= kMaxWorkspaceSymbols; }

  void add(const Snapshot& document, ArrayRef<Symbol> symbols, const std::string& container = {}) {
    for (const Symbol& symbol : symbols) {
      if (isFull()) return;
      if (!query || hasLettersOf(symbol.name, *query)) {
        found.push_back(
            {{"name", nameOf(symbol)},
             {"kind", kindFor(client, symbol.kind)},
             {"location", locationIn(document, query ? symbol.nameRange : symbol.range)},
             {"containerName", container}});
      }
      if (!query || symbol.kind == SymbolKind::Module) add(document, symbol.children, symbol.name);
    }
  }
};

}  // namespace

Json documentSymbols(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  const std::vector<Symbol> symbols = document.analysis().symbols();
  if (state.client.nestedSymbols) return nested(state.client, document.positions(), symbols);
  FlatSymbols flat{state.client};
  flat.add(document, symbols);
  return std::move(flat.found);
}

Job workspaceSymbols(ServerState& state, const Json& params) {
  FlatSymbols flat{state.client, stringAt(params, "query")};
  return {
      .run = [flat = std::move(flat), search = WorkspaceSearch(state)](Progress& progress) mutable {
        search.forEachFile({}, progress, [&](const Snapshot& file) {
          flat.add(file, file.analysis().symbols());
          return !flat.isFull();
        });
        return std::move(flat.found);
      }};
}

}  // namespace oplens::lsp
