#include "core/spec/schema.h"

#include <algorithm>
#include <utility>

#include "core/spec/generations.h"

namespace oplens::spec {
namespace {

constexpr StringRef kPredefinedTypeVars[] = {"I32", "I64", "F32", "F64"};

template <typename List, typename Predicate>
auto* findIn(List& list, Predicate matches) {
  const auto found = llvm::find_if(list, matches);
  return found == std::end(list) ? nullptr : &*found;
}

Release releaseOf(Generation generation, std::optional<Release> target) {
  switch (generation) {
    case Generation::Y2021:
    case Generation::Llvm13:
      return Release::V13;
    case Generation::Llvm14:
      return Release::V14;
    case Generation::Feb2022:
      return Release::Feb2022;
    case Generation::Llvm15:
      break;
  }
  return std::max(target.value_or(kNewestComparedRelease), Release::V15);
}

std::vector<StringRef> namesIn(ArrayRef<NameRow> rows, Generation generation) {
  std::vector<StringRef> names;
  for (const NameRow& row : rows) {
    if (row.span.contains(generation)) names.push_back(row.name);
  }
  return names;
}

FunctionKind upstreamKind(FnKind kind, Generation generation, Release release) {
  FunctionKind result{nameOf(kind), kind, arityOf(kind), kind == FnKind::Type};
  for (const ScalarFn& fn : allScalarFns()) {
    // The 2021 format is older than any release, and differs from LLVM 13 in this one function.
    const bool isTooNew = generation == Generation::Y2021 && fn.name == "min_signed";
    if (fn.kind == kind && fn.releases.contains(release) && !isTooNew) {
      result.functions.push_back({fn.nameIn(release), fn.domain, &fn});
    }
  }
  return result;
}

std::string tagOf(Place place, Generation generation, const std::string& prefix) {
  switch (place) {
    case Place::Document:
      return "!" + prefix + "OpConfig";
    case Place::Metadata:
      return "!" + prefix + "OpMetadata";
    case Place::StructuredOp:
      return "!" + prefix + "StructuredOpConfig";
    case Place::Arg:
      return generation == Generation::Y2021 ? "!<" + prefix + "TensorDef>"
                                             : "!" + prefix + "OperandDefConfig";
    case Place::IndexingMaps:
      return "!" + prefix + "IndexingMapsConfig";
    case Place::Assignment:
      return "!ScalarAssign";
    case Place::Expression:
      return "!ScalarExpression";
    default:
      return {};
  }
}

}  // namespace

StringRef nameOf(Generation generation) {
  constexpr StringRef kNames[] = {"2021", "llvm13", "llvm14", "2022-02", "llvm15"};
  return kNames[static_cast<size_t>(generation)];
}

StringRef describe(Place place) {
  constexpr std::array<StringRef, kPlaceCount> kNames{
      "an op",         "the metadata",  "the structured op", "an arg",     "the indexing maps",
      "an assignment", "an expression", "a function",        "a function", "a conversion"};
  return kNames[static_cast<size_t>(place)];
}

StringRef nameOf(Place place) {
  constexpr std::array<StringRef, kPlaceCount> kNames{
      "op",         "metadata",   "structured-op", "arg",        "indexing-maps",
      "assignment", "expression", "function",      "arithmetic", "conversion"};
  return kNames[static_cast<size_t>(place)];
}

const Function* FunctionKind::find(StringRef function) const {
  return findIn(functions, [&](const Function& known) { return known.name == function; });
}

std::vector<StringRef> FunctionKind::names() const {
  std::vector<StringRef> result;
  result.reserve(functions.size());
  for (const Function& function : functions) result.push_back(function.name);
  return result;
}

Schema::Schema(Generation generation, std::optional<Release> target,
               std::shared_ptr<const Fork> fork)
    : generation_(generation),
      release_(releaseOf(generation, target)),
      fork_(std::move(fork)),
      interfaces_(namesIn(interfaceRows(), generation)),
      flags_(namesIn(flagRows(), generation)) {
  for (const KeyRow& row : keyRows()) {
    if (!row.span.contains(generation)) continue;
    Key& key = keys_[static_cast<size_t>(row.place)].emplace_back(row.key);
    key.summary = summaryOf(key.field, row.place);
    if (key.field == Field::AttrName && fork_) key.isList = fork_->attributeList;
  }
  const std::string prefix = fork_ ? fork_->tagPrefix : "Linalg";
  for (size_t place = 0; place < kPlaceCount; ++place) {
    tags_[place] = tagOf(static_cast<Place>(place), generation, prefix);
  }
  for (const FnKind kind : {FnKind::Unary, FnKind::Binary, FnKind::Ternary, FnKind::Type}) {
    FunctionKind known = upstreamKind(kind, generation, release_);
    if (!known.functions.empty()) functionKinds_.push_back(std::move(known));
  }
  if (fork_) {
    for (const Fork::Keys& changes : fork_->keys) applyKeys(changes);
    applyFunctions(*fork_);
    llvm::append_range(interfaces_, fork_->implements);
    llvm::append_range(flags_, fork_->defines);
  }
  addRoles();
}

void Schema::applyKeys(const Fork::Keys& changes) {
  std::vector<Key>& keys = keys_[static_cast<size_t>(changes.place)];
  std::erase_if(keys,
                [&](const Key& key) { return llvm::is_contained(changes.removed, key.spelling); });
  for (const std::string& added : changes.added) {
    keys.push_back({.spelling = added,
                    .type = ValueType::Anything,
                    .summary = summaryOf(Field::Extra, changes.place)});
  }
  for (Key& key : keys) {
    const auto* renamed =
        findIn(changes.renamed, [&](const auto& names) { return names.first == key.spelling; });
    if (renamed) key.spelling = renamed->second;
    key.required |= llvm::is_contained(changes.required, key.spelling);
  }
}

void Schema::applyFunctions(const Fork& fork) {
  for (const Fork::FunctionKind& own : fork.functionKinds) {
    functionKinds_.push_back({.name = own.name,
                              .arity = own.arity,
                              .takesTypeVar = own.takesTypeVar,
                              .fixedResult = own.result,
                              .roles = {own.attributeKinds.begin(), own.attributeKinds.end()}});
  }
  for (const Fork::FunctionSet& set : fork.functionSets) {
    FunctionKind* kind =
        findIn(functionKinds_, [&](const FunctionKind& known) { return known.name == set.kind; });
    if (!kind) continue;  // A kind that this release lacks.
    if (set.replacesUpstream) kind->functions.clear();
    for (const Fork::Function& own : set.functions) {
      std::erase_if(kind->functions, [&](const Function& known) { return known.name == own.name; });
      const ScalarFn* upstream =
          own.formula ? nullptr : findScalarFn(own.name, kind->kind, release_);
      kind->functions.push_back({own.name, own.domain, upstream, true});
    }
  }
}

void Schema::addRoles() {
  for (const RoleRow& row : roleRows()) {
    if (!row.span.contains(generation_)) continue;
    Role role{row.spelling, row.kind, row.fnKind, {}, true, summaryOf(row.kind)};
    if (row.kind == ArgKind::FnAttribute) {
      FunctionKind* kind = findIn(
          functionKinds_, [&](const FunctionKind& known) { return known.kind == row.fnKind; });
      if (!kind) continue;
      kind->roles.push_back(row.spelling);
      role.values = kind->names();
    }
    roles_.push_back(std::move(role));
  }
  if (!fork_) return;
  for (const Fork::AttributeKind& own : fork_->attributeKinds) {
    roles_.push_back({.spelling = own.name,
                      .kind = ArgKind::FnAttribute,
                      .values = {own.values.begin(), own.values.end()},
                      .usedByBody = own.usedByBody,
                      .summary = "A kind of attribute that this project's configuration adds."});
  }
}

std::string Schema::describe() const {
  if (generation_ == Generation::Y2021) return "the 2021 format";
  return oplens::describe(release_);
}

const Key* Schema::findKey(Place place, StringRef spelling) const {
  const ArrayRef<Key> known = keys(place);
  return findIn(known, [&](const Key& key) { return key.spelling == spelling; });
}

const Key* Schema::findKey(Place place, Field field) const {
  const ArrayRef<Key> known = keys(place);
  return findIn(known, [&](const Key& key) { return key.field == field; });
}

const Key* Schema::formKey(Place inner) const {
  const ArrayRef<Key> forms = keys(Place::Expression);
  return findIn(forms,
                [&](const Key& key) { return key.field == Field::Apply && key.inner == inner; });
}

const Key* Schema::translateKey(Place place, StringRef spelling) const {
  for (const KeyRow& row : keyRows()) {
    if (row.place != place || row.key.spelling != spelling) continue;
    return row.key.field == Field::Apply ? formKey(row.key.inner) : findKey(place, row.key.field);
  }
  return nullptr;
}

const Key* Schema::keyOf(const yaml::Node& node) const {
  if (!node.parent) return nullptr;
  if (node.parent->isSequence()) {
    const Key* key = node.parent->key ? keyOf(*node.parent) : nullptr;
    return key && key->isList ? key : nullptr;
  }
  const std::optional<Place> place = placeOf(*node.parent);
  return place && node.key ? findKey(*place, node.key->value) : nullptr;
}

std::optional<Place> Schema::placeOf(const yaml::Node& node) const {
  if (!node.parent) return Place::Document;
  const Key* key = keyOf(node);
  if (!key || key->type != ValueType::Mapping || (key->isList && node.key)) return std::nullopt;
  return key->inner;
}

const Role* Schema::findRole(StringRef spelling) const {
  return findIn(roles_, [&](const Role& role) { return role.spelling == spelling; });
}

const Role* Schema::findRole(ArgKind kind, FnKind fnKind) const {
  return findIn(roles_,
                [&](const Role& role) { return role.kind == kind && role.fnKind == fnKind; });
}

const Role* Schema::translateRole(StringRef spelling) const {
  const ArrayRef<RoleRow> rows = roleRows();
  const RoleRow* row = findIn(rows, [&](const RoleRow& r) { return r.spelling == spelling; });
  return row ? findRole(row->kind, row->fnKind) : nullptr;
}

bool Schema::uses(const Role& role, Field field) const {
  switch (field) {
    case Field::TypeVar:
      return role.kind <= ArgKind::Output || generation_ < Generation::Feb2022;
    case Field::Shape:
      return role.kind == ArgKind::Input || role.kind == ArgKind::Output;
    case Field::IndexMap:
    case Field::DefaultIndices:
      return role.kind == ArgKind::IndexAttribute;
    case Field::DefaultFn:
      return role.kind == ArgKind::FnAttribute;
    default:
      return true;
  }
}

const FunctionKind* Schema::findFunctionKind(StringRef name) const {
  return findIn(functionKinds_, [&](const FunctionKind& kind) { return kind.name == name; });
}

const FunctionKind* Schema::findFunctionKind(FnKind kind) const {
  return findIn(functionKinds_, [&](const FunctionKind& known) { return known.kind == kind; });
}

StringRef Schema::signedCast() const {
  const StringRef name = findScalarFn("cast_signed")->nameIn(release_);
  return findFunctionKind(FnKind::Type)->find(name) ? name : StringRef();
}

ArrayRef<StringRef> Schema::predefinedTypeVars() const {
  return generation_ == Generation::Y2021 ? ArrayRef<StringRef>() : kPredefinedTypeVars;
}

std::optional<ScalarType> Schema::predefinedType(StringRef typeVar) const {
  if (!llvm::is_contained(predefinedTypeVars(), typeVar)) return std::nullopt;
  return ScalarType::parse(typeVar.lower());
}

}  // namespace oplens::spec
