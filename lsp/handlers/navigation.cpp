#include <utility>

#include "lsp/disk_search.h"
#include "lsp/handlers/handlers.h"
#include "lsp/protocol/uri.h"
#include "workspace/file_io.h"

namespace oplens::lsp {
namespace {

std::optional<Name> nameAtCursor(Document& document, const Json& params) {
  std::optional<Name> name = document.analysis().nameAt(document.positions().offsetAt(params));
  if (name) llvm::sort(name->uses);
  return name;
}

/// Null if there is none, or its file cannot be read.
Json definitionOf(ServerState& state, Document& document, const Name& name) {
  if (!name.definition) return nullptr;
  if (name.definitionPath.empty()) return locationIn(document, *name.definition);
  const std::string path = workspace::absolutePath(name.definitionPath);
  if (Document* open = state.findByPath(path)) return locationIn(*open, *name.definition);
  auto text = workspace::readFile(path);
  if (!text || text->size() < name.definition->end) return nullptr;
  Document closed({.uri = uriOfPath(path), .text = std::move(*text)}, state.workspace,
                  state.client.columnUnit);
  return locationIn(closed, *name.definition);
}

/// Adds a document's part to an answer. It is called from the main loop, then from a job.
using AddUses = std::function<void(Json& answer, Document& document, ArrayRef<Range> uses)>;

/// Completes an answer with the uses of a name in other files, which only a registered op and its
/// attributes have.
Job withUsesElsewhere(ServerState& state, const Document& origin, const Name& name, Json answer,
                      const AddUses& addUses) {
  if (name.opName.empty()) return {.run = [answer](Progress&) { return answer; }};
  const auto search = [addUses, name](Json& into, Document& document) {
    const std::vector<Range> uses = document.analysis().usesOf(name);
    if (!uses.empty()) addUses(into, document, uses);
    return true;
  };
  for (auto& [uri, other] : state.documents) {
    if (&other != &origin) search(answer, other);
  }
  return {
      "Finding uses of " + name.opName, [answer = std::move(answer), search, opName = name.opName,
                                         disk = DiskSearch(state)](Progress& progress) mutable {
        disk.forEachFile(opName, progress, [&](Document& file) { return search(answer, file); });
        return std::move(answer);
      }};
}

void addLocations(Json& locations, Document& document, ArrayRef<Range> uses) {
  for (const Range use : uses) locations.push_back(locationIn(document, use));
}

}  // namespace

Json definition(ServerState& state, const Json& params) {
  Document& document = state.documentOf(params);
  const std::optional<Name> name = nameAtCursor(document, params);
  Json location = name ? definitionOf(state, document, *name) : Json();
  return location.is_null() ? Json() : Json::array({std::move(location)});
}

Job references(ServerState& state, const Json& params) {
  Document& document = state.documentOf(params);
  const Name name = nameAtCursor(document, params).value_or(Name());
  Json locations = Json::array();
  if (isTrue(params, "context.includeDeclaration")) {
    if (Json location = definitionOf(state, document, name); !location.is_null()) {
      locations.push_back(std::move(location));
    }
  }
  addLocations(locations, document, name.uses);
  return withUsesElsewhere(state, document, name, std::move(locations), addLocations);
}

Json highlights(ServerState& state, const Json& params) {
  constexpr int kRead = 2;
  constexpr int kWrite = 3;
  Document& document = state.documentOf(params);
  const std::optional<Name> name = nameAtCursor(document, params);
  if (!name) return nullptr;
  Json found = Json::array();
  const auto add = [&](Range range, int kind) {
    found.push_back({{"range", document.positions().encode(range)}, {"kind", kind}});
  };
  if (name->definition && name->definitionPath.empty()) add(*name->definition, kWrite);
  for (const Range use : name->uses) add(use, kRead);
  return found;
}

Json prepareRename(ServerState& state, const Json& params) {
  Document& document = state.documentOf(params);
  const std::optional<Name> name = nameAtCursor(document, params);
  if (!name || !name->definitionPath.empty()) return nullptr;
  return document.positions().encode(name->atCursor);
}

Job rename(ServerState& state, const Json& params) {
  Document& document = state.documentOf(params);
  const std::string& newName = stringAt(params, "newName");
  const Result<std::vector<Edit>> edits =
      document.analysis().rename(document.positions().offsetAt(params), newName);
  if (!edits) throw RequestError(ErrorCode::RequestFailed, edits.error().message);

  const Name name = nameAtCursor(document, params).value_or(Name());
  const std::string inIr =
      name.attributeName.empty() ? document.settings().dialect + "." + newName : newName;
  const auto renameUses = [inIr, client = state.client](Json& answer, Document& user,
                                                        ArrayRef<Range> uses) {
    std::vector<Edit> renamed;
    for (const Range use : uses) renamed.push_back({use, inIr});
    addToWorkspaceEdit(answer, client, user, renamed);
  };
  return withUsesElsewhere(state, document, name, state.workspaceEdit(document, *edits),
                           renameUses);
}

}  // namespace oplens::lsp
