#include "workspace/dialects/upstream.h"

#include <map>
#include <mutex>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "workspace/dialects/tablegen_files.h"

namespace oplens::workspace {
namespace {

class Upstream {
 public:
  Upstream(MlirIncludes includes, Cache cache)
      : includes_(std::move(includes)), cache_(std::move(cache)) {}

  std::vector<std::string> dialects() const {
    const Cache::Made list = cache_.findOrMake(keyFor(""), [&](Stamps& stamps) -> Cache::Made {
      std::string names;
      stamps.add(dialectsFolder());
      const tablegen::Sources all = sources();
      for (const tablegen::SourceFile* file : all.files()) {
        if (!file->dialects.empty()) stamps.add(file->path);
        for (const StringRef name : file->dialects) names += name.str() + " ";
      }
      return names;
    });
    SmallVector<StringRef, 64> names;
    llvm::SplitString(*list, names);
    return {names.begin(), names.end()};
  }

  const ir::Catalog* load(StringRef dialect) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = catalogs_.find(dialect); found != catalogs_.end()) {
      return found->second.get();
    }
    std::unique_ptr<const ir::Catalog>& catalog = catalogs_[dialect.str()];
    Cache::Made text =
        cache_.findOrMake(keyFor(dialect), [&](Stamps& stamps) { return learn(dialect, stamps); });
    if (text) {
      catalog = std::make_unique<ir::Catalog>(*std::move(text), nullptr, !includes_.isProjectsOwn);
    }
    return catalog.get();
  }

 private:
  std::string dialectsFolder() const { return includes_.root + "/mlir/Dialect"; }

  std::string keyFor(StringRef dialect) const {
    return formatted("upstream\n{0}\n{1}", dialect, llvm::join(includes_.folders, "\n"));
  }

  /// All of them. To stamp each would cost every later run a millisecond or two, so the callers
  /// stamp those that matter to them.
  tablegen::Sources sources() const {
    Stamps unused;
    return {tableGenFilesMatching(Glob(dialectsFolder(), "**"), unused), includes_.folders,
            stampingReader(unused)};
  }

  Cache::Made learn(StringRef dialect, Stamps& stamps) const {
    const tablegen::Sources all = sources();
    std::vector<tablegen::Unit> units = all.units();
    std::erase_if(units, [&](const tablegen::Unit& unit) {
      return llvm::none_of(unit.pieces, [&](const tablegen::Unit::Piece& piece) {
        return llvm::is_contained(piece.file->dialects, dialect);
      });
    });
    for (const tablegen::Unit& unit : units) {
      stamps.add(llvm::sys::path::parent_path(unit.root->path));
      for (const tablegen::Unit::Piece& piece : unit.pieces) stamps.add(piece.file->path);
    }
    // Of a built-in dialect, only what the ops of other dialects may hold is wanted.
    const bool isBuiltIn = ir::DialectSet::isBuiltIn(dialect);
    const auto keeps = [&](StringRef kind, StringRef owner, const tablegen::SourceFile&) {
      return owner == dialect && (!isBuiltIn || kind == "type" || kind == "attribute");
    };
    Result<tablegen::Learned, Failure> learned = learnUnits(units, keeps, cache_);
    if (!learned) return learned.error();
    return std::move(learned->catalog);
  }

  const MlirIncludes includes_;
  const Cache cache_;
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<const ir::Catalog>, std::less<>> catalogs_;
};

}  // namespace

std::shared_ptr<const ir::DialectSet> withUpstream(const ir::DialectSet& set,
                                                   ArrayRef<std::string> shadowed,
                                                   const MlirIncludes& includes,
                                                   const Cache& cache) {
  const auto upstream = std::make_shared<Upstream>(includes, cache);
  std::vector<std::string> dialects = upstream->dialects();
  std::erase_if(dialects, [&](StringRef name) { return llvm::is_contained(shadowed, name); });
  return set.with([upstream](StringRef dialect) { return upstream->load(dialect); },
                  std::move(dialects));
}

}  // namespace oplens::workspace
