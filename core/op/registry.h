#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "core/op/structured_op.h"

namespace oplens::op {

struct RegisteredOp {
  /// Null while its spec has an error: uses of the op are then read, and not checked.
  std::shared_ptr<const StructuredOp> definition;
  std::string specPath;
  Range nameRange;  ///< In that file.
};

/// The ops of a project's registered specs, by their name in IR (`dsp.fir_bank`).
using Registry = std::map<std::string, RegisteredOp, std::less<>>;

}  // namespace oplens::op
