// The types of IR, interned and normalised: an identity layout or memory space 0 is dropped.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "core/affine/affine_map.h"
#include "core/types/scalar_type.h"

namespace oplens {

/// A size, stride or offset written `?`.
inline constexpr int64_t kDynamic = std::numeric_limits<int64_t>::min();

enum class TypeKind : uint8_t {
  Scalar,
  Tensor,
  MemRef,
  Vector,
  Function,
  Tuple,
  None,
  Token,
  Dialect
};

struct StridedLayout {
  SmallVector<int64_t, 4> strides;
  int64_t offset = 0;

  /// `strided<[?, 1], offset: 4>`.
  std::string str() const;

  friend bool operator==(const StridedLayout&, const StridedLayout&) = default;
};

struct TypeData;

/// A handle into a `TypeContext`. The null type means "not known", and no check may rest on it.
///
/// `==` is MLIR's type equality, except that only its dialect could tell whether two bodies
/// (`!llvm.ptr<0>`, `!llvm.ptr`) mean the same. So types that differ only there are equal,
/// unless the parameters of both have been parsed.
class Type {
 public:
  Type() = default;
  explicit Type(const TypeData* data) : data_(data) {}

  explicit operator bool() const { return data_ != nullptr; }
  const TypeData* operator->() const { return data_; }

  // These are false for the null type.
  bool is(TypeKind kind) const;
  bool isScalar() const { return is(TypeKind::Scalar); }
  bool isTensor() const { return is(TypeKind::Tensor); }
  bool isMemRef() const { return is(TypeKind::MemRef); }
  bool isVector() const { return is(TypeKind::Vector); }
  bool isShaped() const { return isTensor() || isMemRef() || isVector(); }
  bool isRanked() const;
  bool hasStaticShape() const;
  bool isIndex() const { return scalar().isIndex(); }

  /// Empty unless ranked.
  ArrayRef<int64_t> shape() const;
  unsigned rank() const { return static_cast<unsigned>(shape().size()); }
  /// The element of a shaped type; any other type is its own.
  Type element() const;
  /// This type as an element: opaque unless it is a number.
  ScalarType scalar() const;
  /// As MLIR prints it, with aliases expanded.
  StringRef str() const;

  friend bool operator==(Type a, Type b);

 private:
  const TypeData* data_ = nullptr;
};

/// Everything that makes a type. Fill in the parts of its kind and hand it to `TypeContext::get`.
struct TypeParts {
  TypeKind kind = TypeKind::None;
  ScalarType scalar;

  Type element;
  bool ranked = true;
  SmallVector<int64_t, 4> shape;
  SmallVector<bool, 4> scalable;  ///< For each dim of a vector; empty if none is.
  std::string encoding;           ///< Of a ranked tensor: an attribute's normalised text.
  std::string memorySpace;        ///< Likewise.
  // A memref has at most one of these three layouts.
  std::optional<StridedLayout> strided;
  std::optional<AffineMap> layoutMap;
  std::string dialectLayout;

  SmallVector<Type, 2> inputs;  ///< Of a function; the members of a tuple.
  SmallVector<Type, 1> results;

  std::string dialectText;  ///< `!dialect.name<body>`.
  /// Equal for all spellings of the same parameters. Empty if the body could not be parsed.
  std::optional<std::string> parameterKey;
};

struct TypeData : TypeParts {
  std::string text;
  /// The first type interned that differs from this one only inside dialect bodies.
  const TypeData* representative = nullptr;
  /// Of the `parameterKey`s of all dialect types in it, or 0 if one has none.
  uint64_t parameterHash = 0;
  /// Some part of it belongs to a dialect, so its meaning is not wholly known.
  bool hasDialectPart = false;
};

class TypeContext {
 public:
  TypeContext();
  ~TypeContext();
  TypeContext(const TypeContext&) = delete;
  TypeContext& operator=(const TypeContext&) = delete;

  /// Null if a type among the parts is null.
  Type get(TypeParts parts);
  Type scalar(ScalarType type);
  Type tensor(ArrayRef<int64_t> shape, Type element, StringRef encoding = {});
  Type function(ArrayRef<Type> inputs, ArrayRef<Type> results);
  /// A shaped type with another element, its encoding kept; for any other type, the element.
  Type withElement(Type type, Type element);

 private:
  struct Tables;
  std::unique_ptr<Tables> tables_;
};

/// The strides and offset of a ranked memref; nothing if its layout is not strided or not known.
std::optional<StridedLayout> stridesOf(Type memref);
/// Equal ranks, and sizes that are equal wherever both are static.
bool compatibleShapes(ArrayRef<int64_t> a, ArrayRef<int64_t> b);
/// Nothing if a size is dynamic or the product overflows.
std::optional<int64_t> elementCount(ArrayRef<int64_t> shape);
/// "4x?x8"; empty for rank 0.
std::string shapeText(ArrayRef<int64_t> shape);

llvm::raw_ostream& operator<<(llvm::raw_ostream& out, Type type);

inline bool Type::is(TypeKind kind) const { return data_ != nullptr && data_->kind == kind; }
inline bool Type::isRanked() const { return isShaped() && data_->ranked; }
inline bool Type::hasStaticShape() const {
  return isRanked() && !llvm::is_contained(data_->shape, kDynamic);
}
inline ArrayRef<int64_t> Type::shape() const {
  return data_ != nullptr ? ArrayRef<int64_t>(data_->shape) : ArrayRef<int64_t>();
}
inline Type Type::element() const { return isShaped() ? data_->element : *this; }
inline ScalarType Type::scalar() const { return data_ != nullptr ? data_->scalar : ScalarType(); }
inline StringRef Type::str() const { return data_ != nullptr ? StringRef(data_->text) : "?"; }
inline bool operator==(Type a, Type b) {
  if (a.data_ == b.data_) return true;
  return a && b && a->representative == b->representative &&
         (a->parameterHash == b->parameterHash || a->parameterHash == 0 || b->parameterHash == 0);
}

}  // namespace oplens
