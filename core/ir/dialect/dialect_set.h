// All the definitions that a file is read with. It never changes, and threads may share it.
//
//   auto dialects = DialectSet::builtin()->with(std::make_shared<Catalog>(text));
//   auto file = File::parse(ir, {.dialects = dialects});
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <llvm/ADT/StringMap.h>

#include "core/ir/dialect/catalog.h"

namespace oplens::ir {

/// An op of a registered spec.
struct SpecOp {
  std::string name;  ///< With its dialect; only `my.` if an error hides it.
  std::shared_ptr<const op::StructuredOp> model;  ///< Null while its spec has an error.
  std::string path;
  Range nameRange;  ///< In that file.
};

/// What the configuration's `acts-as` says that an op does when it is run.
enum class Role : uint8_t { None, Identity, Constant, ExpectEqual, ExpectClose, Ignore };
using Roles = llvm::StringMap<Role>;

class DialectSet {
 public:
  /// Gives the catalog of a dialect that is loaded only when a file uses it, or null. It is called
  /// from any thread and for any word, and must keep its catalogs alive for as long as it lives.
  using Loader = std::function<const Catalog*(StringRef dialect)>;

  /// The dialects that oplens has code for, and the named Linalg ops.
  static const std::shared_ptr<const DialectSet>& builtin();
  /// That set, or the built-in one if it is null.
  static const DialectSet& orBuiltin(const std::shared_ptr<const DialectSet>& set) {
    return set ? *set : *builtin();
  }
  /// For a catalog whose records name the built-in forms and constraints.
  static const std::shared_ptr<const Catalog>& builtinCatalog();

  static bool isBuiltIn(StringRef dialect) { return builtinCatalog()->hasDialect(dialect); }

  /// Each `with` gives a new set. A built-in op wins over one of the catalog's, and an op of a spec
  /// over both.
  std::shared_ptr<const DialectSet> with(std::shared_ptr<const Catalog> catalog) const;
  std::shared_ptr<const DialectSet> with(std::vector<SpecOp> ops) const;
  /// `dialects` are those that it can load; it is asked only for a name that no catalog has.
  std::shared_ptr<const DialectSet> with(Loader loader, std::vector<std::string> dialects) const;
  std::shared_ptr<const DialectSet> with(Roles roles) const;

  /// An op may have a role without a definition.
  Role roleOf(StringRef op) const { return roles_.lookup(op); }
  bool hasRoles() const { return !roles_.empty(); }

  // By the full name, with no `!` or `#`. Each gives null if there is none.
  const OpDefinition* findOp(StringRef name) const;
  const TermDefinition* findType(StringRef name) const;
  const TermDefinition* findAttribute(StringRef name) const;
  /// Null unless a registered spec defines the op.
  const OpDefinition* findRegistered(StringRef name) const {
    const OpDefinition* op = findOp(name);
    return op != nullptr && op->isRegistered() ? op : nullptr;
  }
  /// Follows renamings to the op's definition in a release: `math.abs` is `math.absf` in 22. Null
  /// if the release has it under no name.
  const OpDefinition* findInRelease(const OpDefinition& op, Release release) const;

  /// Whether an op that the set lacks is surely no op of the dialect.
  bool hasAllOpsOf(StringRef dialect) const;
  /// The path of a spec of the dialect in which an error hides the name of an op; or empty.
  StringRef specWithHiddenOp(StringRef dialect) const {
    const auto found = specsWithHiddenOps_.find(dialect);
    return found != specsWithHiddenOps_.end() ? StringRef(found->second) : StringRef();
  }
  /// The definitions of every release. With no `dialect`, those of all dialects that need no
  /// loading.
  std::vector<const OpDefinition*> ops(StringRef dialect = {}) const;
  std::vector<const TermDefinition*> types(StringRef dialect = {}) const;
  std::vector<const TermDefinition*> attributes(StringRef dialect = {}) const;
  /// Those that are loaded on first use.
  ArrayRef<std::string> loadableDialects() const { return loadable_; }

 private:
  template <typename T>
  using Finder = const T* (Catalog::*)(StringRef) const;
  using Lister = ArrayRef<StringRef> (Catalog::*)() const;

  const Catalog* load(StringRef dialect) const;
  template <typename T>
  const T* find(Finder<T> finder, StringRef name) const;
  template <typename T>
  std::vector<const T*> list(Lister lister, Finder<T> finder, StringRef dialect) const;

  std::vector<std::shared_ptr<const Catalog>> catalogs_;  ///< The first that has a name wins.
  llvm::StringMap<std::string> specsWithHiddenOps_;
  Roles roles_;
  Loader loader_;
  std::vector<std::string> loadable_;
};

/// The `arith` of `arith.addf`.
inline StringRef dialectOf(StringRef name) { return name.split('.').first; }

}  // namespace oplens::ir
