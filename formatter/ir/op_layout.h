// What an op's definition says about the blanks in its text. By the format
//
//   `ins` `(` $input `)` `step` ` ` `(` $step `)`
//
// an op is laid out as `ins(%a) step (%b)`, which is how MLIR prints it.
#pragma once

#include <cstdint>
#include <tuple>

#include <llvm/ADT/DenseMap.h>

#include "core/ir/tree.h"

namespace oplens::formatter {

enum class Gap : uint8_t { AsWritten, None, Space };

/// Whether the op is in generic form or of a built-in dialect, whose habits are known.
bool isBuiltInOrGeneric(const ir::Op& op);
/// Whether its keywords can be told from the rest of its text.
bool isKnownOp(const ir::Op& op, StringRef writtenName);
/// Whether each `[...]` at the op's own level holds affine expressions.
bool hasAffineSubscripts(const ir::Op& op);

/// Each function gives the gap before an opening bracket at the op's own level.
class OpLayouts {
 public:
  Gap afterName(const ir::Op& op, ir::Tok bracket);
  Gap afterKeyword(const ir::Op& op, StringRef word, ir::Tok bracket);
  Gap afterOperand(const ir::Op& op, ir::Tok bracket);

 private:
  /// `left` is a keyword, or a text that stands for the op's name or for an operand.
  Gap after(const ir::Op& op, StringRef left, ir::Tok bracket);

  llvm::DenseMap<std::tuple<const ir::OpDefinition*, StringRef, unsigned>, Gap> known_;
};

}  // namespace oplens::formatter
