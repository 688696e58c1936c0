// The parts of an op spec, under names that hold for every generation of the format.
#pragma once

#include <cstdint>

namespace oplens::spec {

/// `Llvm15` is the format of LLVM 15 and later.
enum class Generation : uint8_t { Y2021, Llvm13, Llvm14, Feb2022, Llvm15 };

/// A kind of mapping.
enum class Place : uint8_t {
  Document,
  Metadata,
  StructuredOp,
  Arg,
  IndexingMaps,
  Assignment,
  Expression,
  Function,    ///< `scalar_fn`
  Arithmetic,  ///< `scalar_apply`, `arith_fn`
  Conversion,  ///< `symbolic_cast`, `type_fn`
};

/// What a key means, however its generation spells it.
enum class Field : uint8_t {
  Metadata,
  StructuredOp,
  Name,
  ClassName,
  Doc,
  Implements,
  Defines,
  Args,
  IndexingMaps,
  IteratorTypes,
  Assignments,
  Role,
  TypeVar,
  Shape,
  IndexMap,
  DefaultIndices,
  DefaultFn,
  StaticMaps,
  Target,
  Value,
  ScalarArg,
  ScalarConst,
  ScalarIndex,
  Apply,
  FnKind,
  FnName,
  AttrName,
  Operands,
  Extra,  ///< A key that a fork adds. Its value is not looked into.
};

/// In the order that `args` must keep, except that inputs and scalars may mix, and so may the two
/// kinds of attribute.
enum class ArgKind : uint8_t { Input, Scalar, Output, IndexAttribute, FnAttribute };

}  // namespace oplens::spec
