#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringSet.h>

#include "core/op/structured_op.h"
#include "core/source/diagnostic.h"

namespace oplens::spec {

/// Writes a Python module that the OpDSL of LLVM 19 loads.
class OpDslWriter {
 public:
  /// Adds the op, or says what OpDSL has no spelling for. Its index attributes must have defaults.
  /// What had to be put another way goes to `warnings`.
  std::optional<Problem> add(const op::StructuredOp& op, std::vector<Note>& warnings);
  std::string module() const;

 private:
  std::string functions_;
  llvm::StringSet<> functionNames_;
  /// A parameter hides one of OpDSL's names, which is then reached through the module.
  bool needsModuleName_ = false;
};

}  // namespace oplens::spec
