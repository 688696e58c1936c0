// What the checks of all dialects share. A check is a function that returns whether to go on, so
// checks chain with `&&`: it stops at a fault, and also, silently, where it cannot be sure.
//
//   return check.expectIndices(memref, indices) &&
//          check.expectType(value, memref.type.element(), "the element type of the memref");
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "core/ir/file.h"
#include "core/ir/fresh_names.h"
#include "core/ir/symbols.h"
#include "core/types/feature.h"

namespace oplens::ir {

using Types = SmallVector<Type, 4>;
Types typesOf(ArrayRef<Use> uses);
Types typesOf(ArrayRef<Value> values);

/// A fault that was just recorded. It reads as false, so a check can return it.
class Failed {
 public:
  explicit Failed(Fault& fault) : fault_(fault) {}

  operator bool() const { return false; }
  /// Does nothing for an empty range.
  Failed& note(Range range, std::string message);
  Failed& fix(Safety safety, std::string title, Edit edit);

 private:
  Fault& fault_;
};

/// One op, being judged by one release.
class Check {
 public:
  /// What is known of the op that holds this one.
  struct Parent {
    /// It has passed the checks of its definition.
    bool fitsDefinition = true;
    /// It is also built in and has passed its own check, so its parts mean what they should.
    bool isSound = true;
    std::optional<unsigned> loopCount;  ///< Of a structured op.
    unsigned structuredDepth = 0;       ///< How many structured ops lie around this one.
  };

  /// What the checks of one file share.
  struct Shared {
    explicit Shared(const File& file) : file(file), symbols(file), names(file.text()) {}

    const File& file;
    Symbols symbols;
    FreshNames names;
  };

  Check(Shared& shared, const Op& op, Release release, Parent parent)
      : file(shared.file),
        symbols(shared.symbols),
        names(shared.names),
        op(op),
        release(release),
        parent(parent) {}

  const File& file;
  Symbols& symbols;
  FreshNames& names;
  const Op& op;
  const Release release;
  const Parent parent;
  std::optional<Fault> fault;

  bool has(Feature feature) const { return oplens::has(release, feature); }
  bool has(Trait trait) const { return op.definition->has(trait, release); }
  /// Whether oplens has C++ for the op, and so knows more of it than its definition says.
  bool isBuiltIn() const { return op.kind != OpKind::None; }
  StringRef text(Range range) const { return range.in(file.text()); }
  const Value& result() const { return op.results.front(); }

  // Each of these falls back on the op's name where the text does not show the part.
  Range placeOfType(const Use& use) const;
  Range placeOfType(const Value& value) const;
  Range placeOfAttr(StringRef name) const;

  Failed fail(Fault found);
  Failed fail(FaultKind kind, Range range, std::string message);
  template <typename First, typename... Rest>
  Failed fail(FaultKind kind, Range range, const char* pattern, First&& first, Rest&&... rest) {
    return fail(kind, range,
                formatted(pattern, std::forward<First>(first), std::forward<Rest>(rest)...));
  }
  /// Fails with the reason, if there is one.
  bool refuse(FaultKind kind, Range range, std::optional<std::string> reason);

  /// `wanted` is as in "a ranked tensor", and `value` as in "'%x'".
  bool failType(StringRef value, Type type, Range place, StringRef wanted);
  /// Fails unless `fits`, for a constraint that a record cannot express. For a dialect's type it
  /// gives false with no fault.
  bool expect(const Use& use, bool fits, StringRef wanted);
  /// Reports two types that must agree and do not. `shared` is "type" or "shape". `first` may be
  /// null.
  bool failToAgree(StringRef shared, Type firstType, const Use* first, Type other,
                   Range otherPlace);
  /// `why` says where the type comes from: "the element type of the tensor".
  bool expectType(const Use& use, Type type, StringRef why);
  bool expectType(const Value& value, Type type, StringRef why);
  /// The source and the result hold the same type of element.
  bool expectSameElement(FaultKind kind, const Use& source, Type result, Range resultPlace);
  /// The two have one shape, as far as it is known.
  bool expectCompatibleShapes(FaultKind kind, Type a, Type b, Range place);
  /// The operand `source` and the result are in one memory space.
  bool expectSameMemorySpace(FaultKind kind);
  /// Says what the result's layout should have been.
  bool failLayout(FaultKind kind, const StridedLayout& expected);

  /// The value of an attribute that the op's record requires to be an integer.
  int64_t integer(StringRef name) const { return *op.attr(name).asInteger(); }
  /// A list of integers, with `kDynamic` in the place of each of these index operands.
  std::optional<SmallVector<int64_t, 4>> requireList(StringRef name, ArrayRef<Use> dynamic = {});

  /// An atomic kind or a reduction, such as `addf`, takes this type.
  bool expectCombines(Attr kind, Type type, Range place);
  /// One index for each dim of the container.
  bool expectIndices(const Use& container, ArrayRef<Use> indices);
  /// One index for each `?` of the result.
  bool expectDynamicSizes(ArrayRef<Use> sizes);
  /// The region's entry block has these arguments.
  bool expectArguments(const Region& region, ArrayRef<Type> types, StringRef why);
  /// The entry block of the first region has `count` indices, and then these arguments.
  bool expectIndexArguments(size_t count, ArrayRef<Type> rest, StringRef why);
  /// The op hands `values` on to something that takes `types`. `taker` completes "... takes 2":
  /// "'@f' takes", "'scf.if' has".
  bool expectPassed(FaultKind kind, ArrayRef<Use> values, ArrayRef<Type> types,
                    function_ref<std::string()> taker, Range takerRange);
  /// Whether a value of one type may be passed for the other. A learned op's C++ may convert
  /// between the types of dialects.
  bool mayPassFor(Type given, Type wanted) const;
};

bool hasAllTypes(const Op& op);
/// Both are scalars, or containers of one kind and shape.
bool hasSameShape(Type a, Type b);
/// The same, but it is enough that their sizes may be equal at run time.
bool mayHaveSameShape(Type a, Type b);
/// The value of an integer that comes straight from a constant.
std::optional<int64_t> constantOf(const Use& use);
/// Whether a memref has a layout that MLIR does not take for the identity.
bool hasLayout(Type memref);
/// Whether two memory spaces or encodings are certain to differ.
bool differForSure(StringRef a, StringRef b);

struct OpCheck {
  OpKind kind;
  bool (*run)(Check&);
};

// What the records of built-in ops cannot say. A kind has at most one such check, which runs once
// the op is known to fit its record.
ArrayRef<OpCheck> affineChecks();
ArrayRef<OpCheck> bufferizationChecks();
ArrayRef<OpCheck> functionChecks();
ArrayRef<OpCheck> linalgChecks();
ArrayRef<OpCheck> memrefChecks();
ArrayRef<OpCheck> reshapeChecks();
ArrayRef<OpCheck> scalarChecks();
ArrayRef<OpCheck> scfChecks();
ArrayRef<OpCheck> sliceChecks();
ArrayRef<OpCheck> tensorChecks();
ArrayRef<OpCheck> vectorChecks();
ArrayRef<OpCheck> vectorMemoryChecks();
ArrayRef<OpCheck> vectorReductionChecks();

}  // namespace oplens::ir
