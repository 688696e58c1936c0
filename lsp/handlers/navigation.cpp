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
Json definitionOf(Session& session, Document& document, const Name& name) {
  if (!name.definition) return nullptr;
  if (name.definitionPath.empty()) return locationIn(document, *name.definition);
  const std::string path = workspace::absolutePath(name.definitionPath);
  if (Document* open = session.findByPath(path)) return locationIn(*open, *name.definition);
  auto text = workspace::readFile(path);
  if (!text || text->size() < name.definition->end) return nullptr;
  Document closed({.uri = uriOfPath(path), .text = std::move(*text)}, session.workspace,
                  session.client.columnUnit);
  return locationIn(closed, *name.definition);
}

/// Adds a document's part to an answer. It is called from the main loop, then from a job.
using AddUses = std::function<void(Json& answer, Document& document, ArrayRef<Range> uses)>;

/// Completes an answer with the uses of a name in other files, which only a registered op has.
Job withUsesElsewhere(Session& session, const Document& origin, const Name& name, Json answer,
                      const AddUses& addUses) {
  if (name.opName.empty()) return {.run = [answer](Progress&) { return answer; }};
  const auto search = [addUses, opName = name.opName](Json& into, Document& document) {
    const std::vector<Range> uses = document.analysis().usesOfOp(opName);
    if (!uses.empty()) addUses(into, document, uses);
    return true;
  };
  for (auto& [uri, other] : session.documents) {
    if (&other != &origin) search(answer, other);
  }
  return {
      "Finding uses of " + name.opName, [answer = std::move(answer), search, opName = name.opName,
                                         disk = DiskSearch(session)](Progress& progress) mutable {
        disk.forEachFile(opName, progress, [&](Document& file) { return search(answer, file); });
        return std::move(answer);
      }};
}

void addLocations(Json& locations, Document& document, ArrayRef<Range> uses) {
  for (const Range use : uses) locations.push_back(locationIn(document, use));
}

}  // namespace

Json definition(Session& session, const Json& params) {
  Document& document = session.documentOf(params);
  const std::optional<Name> name = nameAtCursor(document, params);
  Json location = name ? definitionOf(session, document, *name) : Json();
  return location.is_null() ? Json() : Json::array({std::move(location)});
}

Job references(Session& session, const Json& params) {
  Document& document = session.documentOf(params);
  const Name name = nameAtCursor(document, params).value_or(Name());
  Json locations = Json::array();
  if (isTrue(params, "context.includeDeclaration")) {
    if (Json location = definitionOf(session, document, name); !location.is_null()) {
      locations.push_back(std::move(location));
    }
  }
  addLocations(locations, document, name.uses);
  return withUsesElsewhere(session, document, name, std::move(locations), addLocations);
}

Json highlights(Session& session, const Json& params) {
  constexpr int kRead = 2;
  constexpr int kWrite = 3;
  Document& document = session.documentOf(params);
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

Json prepareRename(Session& session, const Json& params) {
  Document& document = session.documentOf(params);
  const std::optional<Name> name = nameAtCursor(document, params);
  if (!name || !name->definitionPath.empty()) return nullptr;
  return document.positions().encode(name->atCursor);
}

Job rename(Session& session, const Json& params) {
  Document& document = session.documentOf(params);
  const std::string& newName = stringAt(params, "newName");
  const Result<std::vector<Edit>> edits =
      document.analysis().rename(document.positions().offsetAt(params), newName);
  if (!edits) throw RequestError(ErrorCode::RequestFailed, edits.error().message);

  const std::string inIr = document.settings().dialect + "." + newName;
  const auto renameUses = [inIr, client = session.client](Json& answer, Document& user,
                                                          ArrayRef<Range> uses) {
    std::vector<Edit> renamed;
    for (const Range use : uses) renamed.push_back({use, inIr});
    addToWorkspaceEdit(answer, client, user, renamed);
  };
  return withUsesElsewhere(session, document, nameAtCursor(document, params).value_or(Name()),
                           session.workspaceEdit(document, *edits), renameUses);
}

}  // namespace oplens::lsp
