// The names that OpDSL exports, in every release's spelling. All of this throws `Refusal`.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "core/spec/opdsl/value.h"
#include "core/spec/schema.h"

namespace oplens::spec::python {

inline constexpr llvm::StringLiteral kDecorator = "linalg_structured_op";

/// A constant of OpDSL, and how YAML spells it.
struct Marker {
  llvm::StringLiteral python;
  llvm::StringLiteral yaml;
  Value::Kind kind;
};

inline constexpr Marker kMarkers[] = {
    {"ContractionOpInterface", kContractionInterface, Value::Kind::Interface},
    {"ConvolutionOpInterface", kConvolutionInterface, Value::Kind::Interface},
    {"FillOpInterface", kFillInterface, Value::Kind::Interface},
    {"Canonicalizer", "hasCanonicalizer", Value::Kind::Flag},
};

struct Call {
  Range range;
  std::vector<Value> positional;
  std::vector<std::pair<StringRef, Value>> keywords;
};

/// Matches a call's arguments to the parameters of these names, as Python does. The first
/// `required` must be given.
std::vector<std::optional<Value>> bindArguments(const Call& call, ArrayRef<StringRef> names,
                                                size_t required);

/// What the name means after `from ...opdsl.lang import *`; nothing if it is not OpDSL's.
std::optional<Value> findBuiltin(StringRef name, Range range);
/// `UnaryFn`: the namespace of one kind of function.
std::string namespaceOf(FnKind kind);
Value memberOf(const Value& base, StringRef name, Range nameRange);
/// Not for `domain`, `implements` and `defines`, which are statements.
Value applyCall(const Value& callee, const Call& call);

}  // namespace oplens::spec::python
