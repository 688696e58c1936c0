// What a migration did to a file's ops. FileCheck lines and transform scripts are updated from this
// record, since what `linalg.elemwise_binary` becomes depends on its operands, which a pattern may
// not show.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/ir/file.h"
#include "core/rewrite/ir/checked.h"

namespace oplens::rewrite {

enum class Effect : uint8_t {
  None,
  Renamed,      ///< And nothing else.
  Elementwise,  ///< It is a `linalg.elementwise` with a kind and no maps.
  Replaced,     ///< Any other change of name: it may have maps, attributes or a body now.
  AddsOps,      ///< It keeps its name, and new ops in front of it compute an operand.
  AddsArgument,
  AddsType,  ///< Its form writes a type that it left out.
};

struct OpChange {
  Effect effect = Effect::None;
  std::string newName;
  bool hasMaps = false;
  std::string function;            ///< Its old `fun`, if it wrote one.
  std::string kind;                ///< For `Effect::Elementwise`.
  std::vector<std::string> types;  ///< Of its old operands, without blanks.
  std::string outputElement;

  friend auto operator<=>(const OpChange&, const OpChange&) = default;
};

/// MLIR prints a unit's affine maps at its top, as `#map`, `#map1` and so on by first use.
struct MapAliases {
  size_t oldCount = 0;
  size_t unchanged = 0;       ///< The first so many keep their names.
  bool areChanged = false;    ///< There are more, or others.
  bool areReordered = false;  ///< Two of the old ones changed places.
};

class OpChanges {
 public:
  /// Knows of no op.
  OpChanges() = default;
  OpChanges(const ir::File& before, const ir::File& after, const EditMap& map);

  /// The distinct changes to a unit's ops with this old name, `Effect::None` included.
  std::vector<const OpChange*> inUnit(StringRef name, size_t unit) const;
  /// The same, but of the whole file if the unit has no such op.
  std::vector<const OpChange*> near(StringRef name, size_t unit) const;
  /// Whether any op with this old name changed.
  bool touches(StringRef name) const { return touched_.contains(name); }
  /// The old names of a unit's ops that have this name now.
  std::vector<StringRef> renamedTo(StringRef name, size_t unit) const;
  MapAliases mapAliases(size_t unit) const {
    return unit < aliases_.size() ? aliases_[unit] : MapAliases();
  }

 private:
  using ByName = std::map<std::string, std::set<OpChange>, std::less<>>;

  std::vector<ByName> units_;
  ByName file_;
  std::set<std::string, std::less<>> touched_;
  std::vector<MapAliases> aliases_;
};

std::string withoutBlanks(StringRef text);

}  // namespace oplens::rewrite
