#pragma once

#include "core/spec/definition.h"
#include "core/spec/opdsl/scope.h"

namespace oplens::spec::python {

/// The lines of one decorated function.
struct FunctionLines {
  ArrayRef<Line> decorators;
  const Line* header = nullptr;  ///< Null if no `def` follows the decorators.
  ArrayRef<Line> body;
};

/// Whether the line applies `linalg_structured_op`, under any name.
bool isOpDecorator(const Line& line, const Scope& outer);

/// What cannot be read becomes the definition's one fault.
Definition readOp(const FunctionLines& lines, const Scope& outer,
                  std::shared_ptr<const Schema> schema);

}  // namespace oplens::spec::python
