// Reads single YAML nodes as a schema's mappings, lists, words and maps, and reports the misfits.
#pragma once

#include <cstddef>
#include <utility>

#include <llvm/ADT/StringMap.h>

#include "core/spec/definition.h"

namespace oplens::spec {

/// Far above any real op. It bounds the checks that compare each item with each other.
inline constexpr size_t kMaxListItems = 1000;

/// A name of a dim or symbol that says more than its position.
struct OwnName {
  size_t position = 0;
  std::string name;
};

struct ParsedMap {
  AffineMap map;
  std::vector<OwnName> loopNames;
  std::vector<OwnName> symbolNames;
};

/// The maps of a file by their text. In a real library two of three repeat an earlier one.
using MapCache = llvm::StringMap<ParsedMap>;

/// The entries of one mapping whose keys the schema knows.
struct Entries {
  const yaml::Node* node = nullptr;
  Place place = Place::Document;
  SmallVector<std::pair<const Key*, const yaml::Node*>, 6> known;
  /// It is absent, is no mapping or has an unknown key, so its missing keys are not reported.
  bool isExcused = false;

  /// Null if it is left out.
  const yaml::Node* operator[](Field field) const;
};

/// Each reader takes a null node for a value that is left out, and then reports nothing.
class ValueReader {
 public:
  ValueReader(StringRef text, Definition& definition, MapCache& maps)
      : text_(text), definition_(definition), schema_(*definition.schema), maps_(maps) {}

  Entries entries(const yaml::Node* node, Place place);
  /// Reports, in one fault, the required keys and those for which `isNeeded` holds that are left
  /// out. Gives whether all are there.
  bool requireKeys(const Entries& entries, function_ref<bool(Field)> isNeeded = nullptr);

  Word word(const yaml::Node* node);
  /// A word from a fixed set. `renamed` is what another generation's spelling of it means here.
  Word choice(const yaml::Node* node, StringRef what, ArrayRef<StringRef> choices,
              StringRef renamed = {});
  Written<int64_t> integer(const yaml::Node* node);
  Written<AffineMap> map(const yaml::Node* node);

  template <typename Read>
  auto list(const yaml::Node* node, Read readItem) {
    WrittenList<decltype(readItem(node))> result{.range = rangeOf(node), .node = node};
    if (!node || !expectList(*node)) return result;
    result.value.emplace().reserve(node->children.size());
    bool knowsCount = true;
    for (const yaml::Node* item : node->children) {
      const size_t faultsBefore = definition_.faults.size();
      result.value->push_back(readItem(item));
      if (definition_.faults.size() > faultsBefore && explainSwallowedItem(*item))
        knowsCount = false;
    }
    if (!knowsCount) result.value.reset();
    return result;
  }

  Fault& report(FaultKind kind, const yaml::Node& node, Range range, std::string message);

  /// Where to point at a mapping: its first key, or else whatever introduces it.
  static Range headOf(const yaml::Node& node);
  /// Where to point at a value; for a null, at its key or dash.
  static Range rangeOf(const yaml::Node* node);

 private:
  bool expectList(const yaml::Node& node);
  bool checkSize(const yaml::Node& collection);
  bool explainSwallowedItem(const yaml::Node& item);
  void noteTagsOfValue(const yaml::Node& value, const Key& key);
  void reportType(const yaml::Node& node, StringRef expected);
  void reportUnknownKey(const yaml::Node& entry, Place place);

  StringRef text_;
  Definition& definition_;
  const Schema& schema_;
  MapCache& maps_;
};

}  // namespace oplens::spec
