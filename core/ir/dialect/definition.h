// The one description of an op, a type or an attribute, wherever it comes from: the built-in
// records, a registered spec or a project's `.td` files. docs/definitions.md gives the notation.
//
// A definition and the text that it refers to belong to its `Catalog`.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/dialect/constraint.h"
#include "core/ir/dialect/format.h"
#include "core/ir/op_kind.h"
#include "core/op/library.h"
#include "core/types/scalar_op.h"

namespace oplens::ir {

enum class Trait : uint8_t {
#define OPLENS_TRAIT(name) name,
#include "core/ir/dialect/traits.def"
};

/// For each trait, the releases in which an op has it.
class TraitTable {
 public:
  ReleaseSet& operator[](Trait trait) { return releases_[static_cast<size_t>(trait)]; }
  ReleaseSet operator[](Trait trait) const { return releases_[static_cast<size_t>(trait)]; }

 private:
  static constexpr Trait kAll[] = {
#define OPLENS_TRAIT(name) Trait::name,
#include "core/ir/dialect/traits.def"
  };
  std::array<ReleaseSet, std::size(kAll)> releases_{};
};

/// Written `x`, `x?`, `x*` and `x**`.
enum class Arity : uint8_t { One, Optional, Many, ManyLists };

inline bool isList(Arity arity) { return arity == Arity::Many || arity == Arity::ManyLists; }

/// Some of an op's operands or results, under one name.
struct ValueGroup {
  StringRef name;
  Arity arity = Arity::One;
  Constraint constraint;
};

using GroupSizes = SmallVector<uint32_t, 4>;

/// Divides `count` values among the groups; the first group of variable size takes all it can.
/// Empty if there are too few or too many.
std::optional<GroupSizes> splitIntoGroups(size_t count, ArrayRef<ValueGroup> groups);

/// "'scf.if' has 2 regions, not 1", unless the count lies between the bounds.
std::optional<std::string> wrongCount(StringRef op, StringRef noun, size_t count, size_t least,
                                      size_t most);
/// The same, by the arities of groups, regions or successors.
template <typename Parts>
std::optional<std::string> wrongCount(StringRef op, StringRef noun, size_t count,
                                      const Parts& parts) {
  const size_t least = llvm::count_if(parts, [](const auto& p) { return p.arity == Arity::One; });
  const bool isOpen = llvm::any_of(parts, [](const auto& p) { return isList(p.arity); });
  return wrongCount(op, noun, count, least, isOpen ? SIZE_MAX : parts.size());
}

/// An attribute of an op, or a parameter of a type or of an attribute.
struct AttributeDefinition {
  StringRef name;
  Arity arity = Arity::One;  ///< `Optional` also if it has a default; only a parameter is `Many`.
  Constraint constraint;
  /// Of a parameter: the text that it stands for when left out, or "?" if that is not known.
  std::string byDefault;
};

struct RegionDefinition {
  /// The op that must end each block.
  struct Ending {
    StringRef op;
    bool isImplicit = false;  ///< The custom form may leave out one that has no operands.
    ReleaseSet releases = ReleaseSet::all();
  };

  StringRef name;
  Arity arity = Arity::One;
  bool mayBeEmpty = true;
  bool mayHaveManyBlocks = true;
  std::vector<Ending> endings;

  /// Null if any terminator will do.
  const Ending* endingIn(Release release) const;
};

struct SuccessorDefinition {
  StringRef name;
  Arity arity = Arity::One;
};

/// What the types of some groups, or of typed attributes, have to do with one another. It gives the
/// types that a custom form leaves out.
struct TypeRelation {
  enum class Kind : uint8_t {
    // Among all members.
    Same,
    Compatible,  ///< The same, except that a `?` or an unknown rank matches any.
    SameShape,
    SameElement,
    SameRank,
    // The first member follows from the second.
    Element,
    Bool,      ///< The same shape, of i1.
    Part,      ///< Of a complex type.
    AsTensor,  ///< The tensor with a memref's shape and element.
    Tensors,   ///< Those of the types that are ranked tensors.
  };
  struct Member {
    bool isAttribute = false;
    uint16_t index = 0;  ///< In `groups` or in `attributes`.
  };

  Kind kind = Kind::Same;
  SmallVector<Member, 4> members;

  bool isSymmetric() const;
  /// The first member's type, given the second's. Null if that has no such part.
  Type derive(Type source, TypeContext& types) const;
};

/// What a hover says of a definition, and where it was written.
struct Documentation {
  std::string summary;
  std::string description;  ///< Markdown.
  std::string path;         ///< Empty for a built-in one.
  Range nameRange;          ///< In that file.
};

struct OpDefinition {
  StringRef name;  ///< With its dialect.
  ReleaseSet releases = ReleaseSet::all();
  StringRef successor;  ///< For an old name: the op that took its place.
  Documentation docs;

  /// Operands, then results.
  std::vector<ValueGroup> groups;
  unsigned operandGroupCount = 0;
  std::vector<AttributeDefinition> attributes;
  std::vector<RegionDefinition> regions;
  std::vector<SuccessorDefinition> successors;
  std::vector<TypeRelation> relations;
  std::vector<StringRef> parents;  ///< The ops that it may stand in; any if empty.
  StringRef defaultDialect;        ///< The one that the ops right inside it need not name.
  TraitTable traits;

  /// Empty if C++ reads its custom form, or it has none. Such text is skimmed.
  std::optional<FormatElement> format;

  OpKind kind = OpKind::None;
  ScalarOp scalarOp = ScalarOp::AddI;  ///< For `OpKind::Scalar`.
  /// For an op of the built-in Linalg library.
  const op::BuiltinOp* builtin = nullptr;
  /// For an op of a registered spec. Null while that has an error.
  std::shared_ptr<const op::StructuredOp> registered;

  ArrayRef<ValueGroup> operands() const { return ArrayRef(groups).take_front(operandGroupCount); }
  ArrayRef<ValueGroup> results() const { return ArrayRef(groups).drop_front(operandGroupCount); }
  /// Its place in `groups`.
  std::optional<unsigned> findGroup(StringRef groupName) const;
  const AttributeDefinition* findAttribute(StringRef attributeName) const;

  /// Whether the number of operands alone cannot say how many each group has.
  bool needsSegmentSizes() const;
  std::optional<GroupSizes> splitOperands(size_t count) const;

  /// Whether it has the trait in any release; and, below, in the given one.
  bool has(Trait trait) const { return !traits[trait].empty(); }
  bool has(Trait trait, Release release) const { return traits[trait].contains(release); }

  bool isRegistered() const { return kind == OpKind::LinalgNamed && builtin == nullptr; }
  /// The model of a named op. Null if it has none.
  const op::StructuredOp* modelIn(Release release) const;
};

struct DialectDefinition {
  bool isComplete = false;    ///< An op that has no record is no op of the dialect.
  std::vector<Trait> traits;  ///< Those that all its ops have.
};

/// A dialect's type or attribute.
struct TermDefinition {
  StringRef name;  ///< With its dialect, and with no `!` or `#`.
  Documentation docs;
  std::vector<AttributeDefinition> parameters;
  /// The syntax after the name. Empty if the dialect's C++ parses it.
  std::optional<FormatElement> format;
  bool isUncertain = false;  ///< As `Trait::Uncertain`.
};

}  // namespace oplens::ir
