#include <utility>

#include <llvm/Support/Path.h>

#include "lsp/server/edits.h"
#include "lsp/server/handlers.h"
#include "lsp/server/workspace_search.h"
#include "workspace/file_io.h"

namespace oplens::lsp {
namespace {

std::optional<Name> nameAtCursor(const Snapshot& document, const Json& params) {
  std::optional<Name> name = document.analysis().nameAt(document.positions().offsetAt(params));
  if (name) llvm::sort(name->uses);
  return name;
}

/// Null if there is none, or its file cannot be read.
Json definitionOf(ServerState& state, const Snapshot& document, const Name& name) {
  if (!name.definition) return nullptr;
  if (name.definitionPath.empty()) return locationIn(document, *name.definition);
  const std::string path = workspace::absolutePath(name.definitionPath);
  if (const Snapshot* open = state.findByPath(path)) return locationIn(*open, *name.definition);
  auto text = workspace::readFile(path);
  if (!text || text->size() < name.definition->end) return nullptr;
  const Snapshot closed(path, std::move(*text), state.workspace, state.client.columnUnit);
  return locationIn(closed, *name.definition);
}

/// Adds a document's part to an answer.
using AddUses = std::function<void(Json& answer, const Snapshot& document, ArrayRef<Range> uses)>;

/// Completes an answer with the uses of a name in other files, which only a registered op and its
/// attributes have.
Job withUsesElsewhere(WorkspaceSearch search, const Snapshot& origin, const Name& name, Json answer,
                      const AddUses& addUses) {
  if (name.opName.empty()) return {.run = [answer](Progress&) { return answer; }};
  return {"Finding uses of " + name.opName,
          [answer = std::move(answer), addUses, name, originUri = origin.uri(),
           search = std::move(search)](Progress& progress) mutable {
            search.forEachFile(name.opName, progress, [&](const Snapshot& file) {
              if (file.uri() != originUri) addUses(answer, file, file.analysis().usesOf(name));
              return true;
            });
            return std::move(answer);
          }};
}

/// With no configuration to go by, it is not known which IR uses which spec.
void requireConfiguration(const std::optional<workspace::Failure>& failure) {
  if (!failure) return;
  throw RequestError(ErrorCode::RequestFailed,
                     "uses in IR would be missed until this is mended: " + failure->str());
}

void addLocations(Json& locations, const Snapshot& document, ArrayRef<Range> uses) {
  for (const Range use : uses) locations.push_back(locationIn(document, use));
}

}  // namespace

Json definition(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  const std::optional<Name> name = nameAtCursor(document, params);
  Json location = name ? definitionOf(state, document, *name) : Json();
  return location.is_null() ? Json() : Json::array({std::move(location)});
}

Job references(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  const Name name = nameAtCursor(document, params).value_or(Name());
  Json locations = Json::array();
  if (isTrue(params, "context.includeDeclaration")) {
    if (Json location = definitionOf(state, document, name); !location.is_null()) {
      locations.push_back(std::move(location));
    }
  }
  addLocations(locations, document, name.uses);
  return withUsesElsewhere(WorkspaceSearch(state), document, name, std::move(locations),
                           addLocations);
}

Json highlights(ServerState& state, const Json& params) {
  constexpr int kRead = 2;
  constexpr int kWrite = 3;
  const Snapshot& document = state.documentOf(params);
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
  const Snapshot& document = state.documentOf(params);
  const std::optional<Name> name = nameAtCursor(document, params);
  if (!name || !name->definitionPath.empty()) return nullptr;
  return document.positions().encode(name->atCursor);
}

Job rename(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  const std::string& newName = stringAt(params, "newName");
  const Result<std::vector<Edit>> edits =
      document.analysis().rename(document.positions().offsetAt(params), newName);
  if (!edits) throw RequestError(ErrorCode::RequestFailed, edits.error().message);

  const Name name = nameAtCursor(document, params).value_or(Name());
  if (name.isSeenByIr) requireConfiguration(document.failure());
  WorkspaceSearch search(state);
  if (!name.opName.empty()) {
    const auto config = state.workspace.configFor(document.path());
    if (config) search.missNothing(llvm::sys::path::parent_path((*config)->path).str());
  }
  const std::string inIr =
      name.attributeName.empty() ? document.settings().dialect + "." + newName : newName;
  const auto renameUses = [inIr, client = state.client](Json& answer, const Snapshot& user,
                                                        ArrayRef<Range> uses) {
    if (user.settings().language == Language::Ir) requireConfiguration(user.failure());
    if (uses.empty()) return;
    std::vector<Edit> renamed;
    for (const Range use : uses) renamed.push_back({use, inIr});
    addToWorkspaceEdit(answer, client, user, renamed);
  };
  return withUsesElsewhere(std::move(search), document, name,
                           workspaceEdit(state.client, document, *edits), renameUses);
}

}  // namespace oplens::lsp
