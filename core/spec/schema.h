// The keys, tags, roles and functions of one generation of the format, with a fork's changes.
// Reading, checking, formatting and completion all ask this, and know no spelling themselves.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/spec/fork.h"
#include "core/spec/vocabulary.h"
#include "core/spec/yaml/tree.h"
#include "core/types/release.h"

namespace oplens::spec {

inline constexpr std::array kGenerations{Generation::Y2021, Generation::Llvm13, Generation::Llvm14,
                                         Generation::Feb2022, Generation::Llvm15};
inline constexpr size_t kPlaceCount = static_cast<size_t>(Place::Conversion) + 1;

/// "2021", "llvm13", "llvm14", "2022-02", "llvm15".
StringRef nameOf(Generation generation);
/// For messages: "an arg", "the metadata".
StringRef describe(Place place);
/// As the configuration names it: "arg", "structured-op".
StringRef nameOf(Place place);

enum class ValueType : uint8_t { Text, Integer, AffineMap, Mapping, Anything };

struct Key {
  StringRef spelling;
  Field field = Field::Extra;
  ValueType type = ValueType::Text;  ///< Of the value, or of each item.
  bool isList = false;
  Place inner = Place::Document;  ///< Which mapping, if the type is one.
  /// Required for every role and function kind. A given one may require further keys.
  bool required = false;
  StringRef summary;
};

struct Function {
  StringRef name;
  FnDomain domain = FnDomain::Any;
  /// Upstream's function of this meaning; null if there is none.
  const ScalarFn* upstream = nullptr;
  bool isForks = false;  ///< The fork declares it, so upstream's type limits do not bind it.
};

struct FunctionKind {
  StringRef name;
  FnKind kind = FnKind::Other;
  unsigned arity = 1;
  bool takesTypeVar = false;
  std::optional<ScalarType> fixedResult;
  std::vector<Function> functions;
  std::vector<StringRef> roles;  ///< Of the attributes that can choose the function.

  const Function* find(StringRef function) const;
  std::vector<StringRef> names() const;
};

struct Role {
  StringRef spelling;
  ArgKind kind = ArgKind::Input;
  FnKind fnKind = FnKind::Other;  ///< Of a function attribute.
  std::vector<StringRef> values;  ///< What a function attribute can be set to.
  bool usedByBody = true;
  StringRef summary;
};

class Schema {
 public:
  /// The target matters to `Llvm15` only.
  explicit Schema(Generation generation = Generation::Llvm15,
                  std::optional<Release> target = std::nullopt,
                  std::shared_ptr<const Fork> fork = nullptr);

  Generation generation() const { return generation_; }
  /// The release whose functions apply.
  Release release() const { return release_; }
  /// "LLVM 22", "the 2021 format".
  std::string describe() const;
  const Fork* fork() const { return fork_.get(); }

  /// In the order in which OpDSL writes them.
  ArrayRef<Key> keys(Place place) const { return keys_[static_cast<size_t>(place)]; }
  // These give null if there is none.
  const Key* findKey(Place place, StringRef spelling) const;
  const Key* findKey(Place place, Field field) const;
  /// The key of the expression form that opens such a mapping.
  const Key* formKey(Place inner) const;
  /// This schema's key for another generation's spelling.
  const Key* translateKey(Place place, StringRef spelling) const;
  /// With the `!`; empty for a place that has none.
  const std::string& tag(Place place) const { return tags_[static_cast<size_t>(place)]; }

  /// The key that holds the node as its value, or as an item of its list.
  const Key* keyOf(const yaml::Node& node) const;
  /// Which mapping should stand where the node does.
  std::optional<Place> placeOf(const yaml::Node& node) const;

  ArrayRef<Role> roles() const { return roles_; }
  /// Before LLVM 15 a scalar is spelled like an input tensor, which is the role this gives.
  const Role* findRole(StringRef spelling) const;
  const Role* findRole(ArgKind kind, FnKind fnKind = FnKind::Other) const;
  /// This schema's role for another generation's spelling.
  const Role* translateRole(StringRef spelling) const;
  /// Whether the field has any effect on an arg of this role.
  bool uses(const Role& role, Field field) const;

  ArrayRef<FunctionKind> functionKinds() const { return functionKinds_; }
  const FunctionKind* findFunctionKind(StringRef name) const;
  const FunctionKind* findFunctionKind(FnKind kind) const;
  /// The name of the signed conversion; empty if a fork has dropped it.
  StringRef signedCast() const;

  ArrayRef<StringRef> interfaces() const { return interfaces_; }
  ArrayRef<StringRef> flags() const { return flags_; }  ///< What `defines` may list.
  /// `I32`, `I64`, `F32` and `F64`.
  ArrayRef<StringRef> predefinedTypeVars() const;
  std::optional<ScalarType> predefinedType(StringRef typeVar) const;
  bool hasRankPolymorphism() const { return generation_ >= Generation::Feb2022; }

 private:
  void applyKeys(const Fork::Keys& changes);
  void applyFunctions(const Fork& fork);
  void addRoles();

  Generation generation_;
  Release release_;
  std::shared_ptr<const Fork> fork_;
  std::array<std::vector<Key>, kPlaceCount> keys_;
  std::array<std::string, kPlaceCount> tags_;
  std::vector<Role> roles_;
  std::vector<FunctionKind> functionKinds_;
  std::vector<StringRef> interfaces_;
  std::vector<StringRef> flags_;
};

inline constexpr llvm::StringLiteral kContractionInterface = "LinalgContractionOpInterface";
inline constexpr llvm::StringLiteral kConvolutionInterface = "LinalgConvolutionOpInterface";
inline constexpr llvm::StringLiteral kFillInterface = "LinalgFillOpInterface";

}  // namespace oplens::spec
