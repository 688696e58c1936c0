#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/types/scalar_constant.h"
#include "core/types/type.h"

namespace oplens::ir {

enum class AttrKind : uint8_t {
  Unit,
  Number,  ///< An integer, a float or a boolean.
  String,
  Type,
  Array,
  Dictionary,
  SymbolRef,
  AffineMap,
  AffineSet,
  Dense,
  DenseArray,
  DenseResource,
  Sparse,
  Strided,
  Location,
  Distinct,
  Dialect,
};

struct AttrData;
struct NamedAttr;

/// A handle into a `File`, with aliases resolved. Null means absent or unreadable. Each accessor
/// takes any attribute, the null one too, and gives nothing for one of another kind.
class Attr {
 public:
  Attr() = default;
  explicit Attr(const AttrData* data) : data_(data) {}

  explicit operator bool() const { return data_ != nullptr; }
  bool is(AttrKind kind) const;

  /// The type of a number, of dense, sparse or resource elements, or of a dense array's element.
  Type type() const;
  std::optional<ScalarConstant> asNumber() const;
  std::optional<int64_t> asInteger() const;
  /// Unescaped.
  std::optional<StringRef> asString() const;
  Type asType() const;
  const AffineMap* asAffineMap() const;
  const AffineSet* asAffineSet() const;
  const StridedLayout* asStrided() const;
  /// `@a::@b` gives `a` and `b`.
  ArrayRef<StringRef> asSymbolPath() const;
  ArrayRef<Attr> items() const;
  ArrayRef<NamedAttr> entries() const;
  /// An array of integers, a dense array, or dense integer elements with a splat expanded.
  std::optional<SmallVector<int64_t, 4>> asIntegers() const;

  /// Of a dialect attribute, in any of its spellings: `#linalg.type_fn<cast_signed>` has the name
  /// `linalg.type_fn` and the body `cast_signed`.
  StringRef dialectName() const;
  StringRef dialectBody() const;

  /// Whether one written element stands for all.
  bool isSplat() const;
  /// Decodes dense, sparse or resource elements, in row-major order; a splat has one. A complex
  /// element is visited twice, once for each part. False if they cannot be decoded.
  bool forEachElement(function_ref<void(const llvm::APInt& bits)> visit) const;

  /// Much as MLIR prints it. Equal attributes have one text, however they were spelled.
  std::string str() const;

 private:
  const AttrData* data_ = nullptr;
};

/// Where an op's attribute was written.
enum class Placement : uint8_t {
  Dictionary,  ///< In `{...}`.
  Properties,  ///< In `<{...}>`.
  Syntax,      ///< In the op's custom form, as the `slt` of a comparison is.
};

struct NamedAttr {
  StringRef name;
  Attr value;
  Range nameRange;
  Range valueRange;  ///< As written here: for an alias, its name.
  Placement placement = Placement::Dictionary;
  /// It is in the dictionary, though the op's custom form has a place for it.
  bool isInherent = false;
};

}  // namespace oplens::ir
