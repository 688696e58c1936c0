// From what an op's Python says to its definition: numbers loops and symbols as OpDSL does.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/spec/definition.h"
#include "core/spec/opdsl/value.h"

namespace oplens::spec::python {

struct Comprehension {
  std::vector<std::shared_ptr<const Parameter>> parameters;
  std::vector<Value> domain;
  Value target;  ///< An element.
  Value value;
};

// Both throw `Refusal`.

/// Fills in the args and the symbols. It needs no body, so it serves an op whose body is broken.
void defineArgs(ArrayRef<std::shared_ptr<const Parameter>> parameters, Definition& definition);
/// Then fills in the loops, the indexing maps and the assignment.
void defineBody(const Comprehension& comprehension, Definition& definition);

}  // namespace oplens::spec::python
