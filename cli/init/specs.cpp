#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "cli/init/tree.h"
#include "cli/inputs.h"
#include "core/ir/file.h"
#include "core/spec/file.h"
#include "linter/fork_guess.h"
#include "workspace/file_io.h"

namespace oplens::cli::init {
namespace {

using OpNames = std::set<std::string>;

struct Library {
  FoundSpec item;
  Language language = Language::Yaml;
  OpNames ops;
};

size_t sharedCount(const OpNames& a, const OpNames& b) {
  return llvm::count_if(a, [&](const std::string& name) { return b.contains(name); });
}

Library readLibrary(const std::string& path, Language language) {
  Library library{{path}, language};
  const std::string text = orThrow(workspace::readFile(path));
  const spec::File file = spec::File::read(text, {.language = language});
  for (const spec::Definition& op : file.definitions()) {
    if (op.name && !op.isLocal) library.ops.insert(std::string(*op.name));
  }
  if (const std::optional<linter::ForkGuess> fork = linter::guessFork(file)) {
    for (const Note& key : fork->declarations) library.item.forkKeys.push_back(key.message);
  }
  return library;
}

/// By dialect, the unknown ops that are written as structured ops are.
std::map<std::string, OpNames> structuredOpsIn(ArrayRef<std::string> files) {
  std::map<std::string, OpNames> used;
  for (const std::string& path : files) {
    if (workspace::languageOfName(path) != Language::Ir) continue;
    const std::string text = orThrow(workspace::readFile(path));
    if (!StringRef(text).contains("outs")) continue;
    const auto file = ir::File::parse(text);
    for (const ir::Unit& unit : file->units()) {
      ir::walk(*unit.body, [&](const ir::Op& op) {
        const StringRef written = op.range.in(text);
        const auto [dialect, name] = op.name.split('.');
        if (op.definition == nullptr && !name.empty() && op.regions.empty() &&
            (written.contains("outs(") || written.contains("outs ("))) {
          used[dialect.str()].insert(name.str());
        }
      });
    }
  }
  return used;
}

/// A copy of upstream's library has a `matmul` too, and is no definition of `acme.matmul`.
bool isUpstreams(const Library& library) {
  const size_t builtIn = llvm::count_if(library.ops, [](const std::string& name) {
    return ir::DialectSet::builtin()->findOp("linalg." + name) != nullptr;
  });
  constexpr size_t kFewestOps = 10;
  return library.item.forkKeys.empty() && builtIn >= kFewestOps && 2 * builtIn > library.ops.size();
}

std::string dialectUsing(const Library& library, const std::map<std::string, OpNames>& used) {
  std::string best;
  size_t most = 0;
  for (const auto& [dialect, names] : used) {
    if (const size_t count = sharedCount(names, library.ops); count > most) {
      most = count;
      best = dialect;
    }
  }
  return isUpstreams(library) ? "" : best;
}

/// Gives each YAML library the source with the most of its ops, if that is over half of both.
void pairWithSources(std::vector<Library>& libraries) {
  OpNames sources;
  for (Library& made : libraries) {
    size_t most = 0;
    for (const Library& source : libraries) {
      const bool isSource = source.language == Language::OpDsl || source.language == Language::Tc;
      if (made.language != Language::Yaml || !isSource) continue;
      const size_t count = sharedCount(made.ops, source.ops);
      if (count > most && 2 * count > std::max(made.ops.size(), source.ops.size())) {
        most = count;
        made.item.source = source.item.path;
      }
    }
    sources.insert(made.item.source);
  }
  std::erase_if(libraries, [&](const Library& each) { return sources.contains(each.item.path); });
}

}  // namespace

std::vector<FoundSpec> surveySpecs(ArrayRef<std::string> files, workspace::Workspace& disk) {
  std::vector<Library> libraries;
  for (const std::string& path : files) {
    const Language language = workspace::languageOfName(path).value_or(Language::Ir);
    const auto config = orThrow(disk.configFor(path));
    if (language != Language::Ir && config->entryFor(path) == nullptr &&
        config->entryMadeFrom(path) == nullptr) {
      libraries.push_back(readLibrary(path, language));
    }
  }
  if (libraries.empty()) return {};
  pairWithSources(libraries);
  const std::map<std::string, OpNames> used = structuredOpsIn(files);
  std::vector<FoundSpec> specs;
  for (Library& library : libraries) {
    FoundSpec& item = library.item;
    item.dialect = dialectUsing(library, used);
    if (!item.dialect.empty() || !item.source.empty() || !item.forkKeys.empty()) {
      specs.push_back(std::move(item));
    }
  }
  return specs;
}

}  // namespace oplens::cli::init
