#include "core/ir/dialect/dialect_set.h"

#include <utility>

namespace oplens::ir {
namespace {

constexpr llvm::StringLiteral kBuiltinRecords =
#include "core/ir/dialect/builtin/common.ops.inc"
    "\n"
#include "core/ir/dialect/builtin/scalar.ops.inc"
    "\n"
#include "core/ir/dialect/builtin/control.ops.inc"
    "\n"
#include "core/ir/dialect/builtin/linalg.ops.inc"
    "\n"
#include "core/ir/dialect/builtin/tensor.ops.inc"
    "\n"
#include "core/ir/dialect/builtin/memref.ops.inc"
    "\n"
#include "core/ir/dialect/builtin/vector.ops.inc"
    "\n"
#include "core/ir/dialect/builtin/index.ops.inc"
    "\n"
#include "core/ir/dialect/builtin/old_names.ops.inc"
    ;

constexpr StringRef kNamedForm = "named";

std::shared_ptr<const Catalog> readBuiltinCatalog() {
  std::shared_ptr<Catalog> catalog = Catalog::ofEmbedded(kBuiltinRecords);
  for (const op::BuiltinOp& builtin : op::builtinOps()) {
    catalog->amend("linalg." + builtin.name.str(), kNamedForm, [&builtin](OpDefinition& op) {
      op.builtin = &builtin;
      if (!op.successor.empty()) return;
      op.releases = builtin.releases;
      op.docs.summary = builtin.summary;
    });
  }
  return catalog;
}

}  // namespace

const std::shared_ptr<const Catalog>& DialectSet::builtinCatalog() {
  static const std::shared_ptr<const Catalog> catalog = readBuiltinCatalog();
  return catalog;
}

const std::shared_ptr<const DialectSet>& DialectSet::builtin() {
  static const std::shared_ptr<const DialectSet> set = DialectSet().with(builtinCatalog());
  return set;
}

std::shared_ptr<const DialectSet> DialectSet::with(std::shared_ptr<const Catalog> catalog) const {
  auto set = std::make_shared<DialectSet>(*this);
  set->catalogs_.push_back(std::move(catalog));
  return set;
}

std::shared_ptr<const DialectSet> DialectSet::with(std::vector<SpecOp> ops) const {
  auto catalog = std::make_shared<Catalog>("", builtinCatalog());
  auto set = std::make_shared<DialectSet>(*this);
  for (SpecOp& each : ops) {
    const std::string name = each.name;
    if (name.ends_with('.')) {
      set->specsWithHiddenOps_[dialectOf(name)] = each.path;
      continue;
    }
    catalog->amend(name, kNamedForm, [spec = std::move(each)](OpDefinition& op) {
      op.registered = spec.model;
      op.docs = {.path = spec.path, .nameRange = spec.nameRange};
      if (spec.model) op.docs.summary = spec.model->doc.value_or("");
    });
  }
  set->catalogs_.insert(set->catalogs_.begin(), std::move(catalog));
  return set;
}

std::shared_ptr<const DialectSet> DialectSet::with(Loader loader,
                                                   std::vector<std::string> dialects) const {
  auto set = std::make_shared<DialectSet>(*this);
  set->loader_ = std::move(loader);
  set->loadable_ = std::move(dialects);
  return set;
}

std::shared_ptr<const DialectSet> DialectSet::with(Roles roles) const {
  auto set = std::make_shared<DialectSet>(*this);
  set->roles_ = std::move(roles);
  return set;
}

const Catalog* DialectSet::load(StringRef dialect) const {
  return llvm::is_contained(loadable_, dialect) ? loader_(dialect) : nullptr;
}

template <typename T>
const T* DialectSet::find(Finder<T> finder, StringRef name) const {
  for (const auto& catalog : catalogs_) {
    if (const T* found = (*catalog.*finder)(name)) return found;
  }
  const Catalog* loaded = load(dialectOf(name));
  return loaded != nullptr ? (loaded->*finder)(name) : nullptr;
}

template <typename T>
std::vector<const T*> DialectSet::list(Lister lister, Finder<T> finder, StringRef dialect) const {
  std::vector<const T*> found;
  const auto addFrom = [&](const Catalog& catalog) {
    for (const StringRef name : (catalog.*lister)()) {
      if (!dialect.empty() && dialectOf(name) != dialect) continue;
      const T* own = (catalog.*finder)(name);
      if (own != nullptr && own == find(finder, name)) found.push_back(own);
    }
  };
  for (const auto& catalog : catalogs_) addFrom(*catalog);
  if (const Catalog* loaded = load(dialect)) addFrom(*loaded);
  return found;
}

const OpDefinition* DialectSet::findOp(StringRef name) const {
  return find(&Catalog::findOp, name);
}

const TermDefinition* DialectSet::findType(StringRef name) const {
  return find(&Catalog::findType, name);
}

const TermDefinition* DialectSet::findAttribute(StringRef name) const {
  return find(&Catalog::findAttribute, name);
}

std::vector<const OpDefinition*> DialectSet::ops(StringRef dialect) const {
  return list(&Catalog::opNames, &Catalog::findOp, dialect);
}

std::vector<const TermDefinition*> DialectSet::types(StringRef dialect) const {
  return list(&Catalog::typeNames, &Catalog::findType, dialect);
}

std::vector<const TermDefinition*> DialectSet::attributes(StringRef dialect) const {
  return list(&Catalog::attributeNames, &Catalog::findAttribute, dialect);
}

bool DialectSet::hasAllOpsOf(StringRef dialect) const {
  const auto hasAll = [&](const auto& catalog) { return catalog && catalog->hasAllOpsOf(dialect); };
  return llvm::any_of(catalogs_, hasAll) || hasAll(load(dialect));
}

const OpDefinition* DialectSet::findInRelease(const OpDefinition& op, Release release) const {
  if (op.releases.contains(release)) return &op;
  const auto latest = [&](const OpDefinition* name) {
    while (name != nullptr && !name->successor.empty()) name = findOp(name->successor);
    return name;
  };
  const OpDefinition* today = latest(&op);
  if (today != nullptr && today->releases.contains(release)) return today;
  for (const StringRef name : builtinCatalog()->opNames()) {
    const OpDefinition* other = findOp(name);
    if (other->releases.contains(release) && latest(other) == today) return other;
  }
  return nullptr;
}

}  // namespace oplens::ir
