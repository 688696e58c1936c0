// The syntax of `.tc`. Indices stay as ranges: they can be read only once the loops are known.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/source/result.h"

namespace oplens::spec::tc {

struct Name {
  StringRef text;
  Range range;
};

/// `A: f32(M, K)`.
struct Tensor {
  Name name;
  Name elementType;
  std::vector<Range> sizes;
  bool isOutput = false;
  Range range;
};

/// `strides: 2xi64`.
struct Attribute {
  Name name;
  Name elementType;
  std::vector<int64_t> shape;
  bool isArray = false;
  Range range;
};

/// The element `A(m, k)`, or the function `AddFOp<k>(...)`.
struct Term {
  Name name;
  const Tensor* tensor = nullptr;  ///< Null for a function.
  std::vector<Range> indices;
  std::vector<Name> reducedLoops;
  std::vector<Term> operands;
  Range range;
};

struct Op {
  Name className;
  Name name;
  std::vector<Name> interfaces;
  std::vector<Tensor> tensors;
  std::vector<Attribute> attributes;
  std::optional<Name> doc;
  std::vector<Term> targets;
  std::vector<Term> values;
  Range range;
  /// If set, the other members hold what was read before the problem.
  std::optional<Problem> problem;

  Op() = default;
  Op(Op&&) = default;  // Not copied: terms point into `tensors`.
  Op& operator=(Op&&) = default;
};

struct File {
  std::vector<Op> ops;
  std::vector<Range> comments;
};

File parse(StringRef text);

}  // namespace oplens::spec::tc
