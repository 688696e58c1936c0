#include "core/spec/yaml/detect.h"

#include <algorithm>
#include <utility>

namespace oplens::spec {
namespace {

const yaml::Node* valueOf(const Schema& schema, const yaml::Node* mapping, Place place,
                          Field field) {
  const Key* key = schema.findKey(place, field);
  return mapping && key ? mapping->find(key->spelling) : nullptr;
}

/// The role entry of each arg, under the key of whichever generation.
SmallVector<const yaml::Node*, 8> roleEntries(const yaml::Node& root,
                                              ArrayRef<std::shared_ptr<const Schema>> schemas) {
  SmallVector<StringRef, 2> spellings;
  for (const std::shared_ptr<const Schema>& schema : schemas) {
    const StringRef spelling = schema->findKey(Place::Arg, Field::Role)->spelling;
    if (!llvm::is_contained(spellings, spelling)) spellings.push_back(spelling);
  }
  const Schema& any = *schemas.front();
  const yaml::Node* op = valueOf(any, &root, Place::Document, Field::StructuredOp);
  const yaml::Node* args = valueOf(any, op, Place::StructuredOp, Field::Args);
  SmallVector<const yaml::Node*, 8> entries;
  if (!args) return entries;
  for (const yaml::Node* arg : args->children) {
    for (const StringRef spelling : spellings) {
      if (const yaml::Node* entry = arg->find(spelling)) entries.push_back(entry);
    }
  }
  return entries;
}

unsigned roleVotes(const Schema& schema, ArrayRef<const yaml::Node*> entries) {
  const StringRef spelling = schema.findKey(Place::Arg, Field::Role)->spelling;
  unsigned votes = 0;
  for (const yaml::Node* entry : entries) {
    votes += (entry->key->value == spelling ? 1 : 0) + (schema.findRole(entry->value) ? 1 : 0);
  }
  return votes;
}

unsigned keyVotes(const Schema& schema, const yaml::Node& node, Place place) {
  unsigned votes = 0;
  for (const yaml::Node* child : node.children) {
    if (!child->key) {
      votes += keyVotes(schema, *child, place);
      continue;
    }
    const Key* key = schema.findKey(place, child->key->value);
    if (key) ++votes;
    // One stray form must not hide the keys below it.
    if (!key) key = schema.translateKey(place, child->key->value);
    if (key && key->type == ValueType::Mapping) votes += keyVotes(schema, *child, key->inner);
  }
  return votes;
}

}  // namespace

Schemas::Schemas(std::optional<Release> target, const std::shared_ptr<const Fork>& fork) {
  for (const Generation generation : llvm::reverse(kGenerations)) {
    if (fork && fork->generation.value_or(generation) != generation) continue;
    newestFirst_.push_back(std::make_shared<Schema>(generation, target, fork));
  }
}

std::shared_ptr<const Schema> Schemas::detect(const yaml::Node& root) const {
  SmallVector<std::shared_ptr<const Schema>, kGenerations.size()> best(newestFirst_.begin(),
                                                                       newestFirst_.end());
  const auto keepLeaders = [&](function_ref<unsigned(const Schema&)> count) {
    if (best.size() == 1) return;
    unsigned most = 0;
    for (std::shared_ptr<const Schema>& schema : std::exchange(best, {})) {
      const unsigned votes = count(*schema);
      if (votes > most) best.clear();
      if (votes >= most) best.push_back(std::move(schema));
      most = std::max(most, votes);
    }
  };
  const auto entries = roleEntries(root, newestFirst_);
  keepLeaders([&](const Schema& schema) { return roleVotes(schema, entries); });
  keepLeaders([&](const Schema& schema) { return keyVotes(schema, root, Place::Document); });
  return best.front();
}

}  // namespace oplens::spec
