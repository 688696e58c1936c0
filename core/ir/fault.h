#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/ir/spelling.h"
#include "core/source/diagnostic.h"

namespace oplens::ir {

/// One for each error rule.
enum class FaultKind : uint8_t {
  SyntaxError,
  UnknownOp,
  OpNotInRelease,
  SyntaxNotInRelease,
  UndefinedAlias,
  UndefinedValue,
  UndefinedSymbol,
  Redefinition,
  UseTypeMismatch,
  BadFunctionAttribute,
  BadIndexAttribute,
  BadIteratorType,
  OperandCount,
  MixedTensorMemref,
  BadIndexingMaps,
  OperandRank,
  ShapeMismatch,
  ResultTypeMismatch,
  BlockArgumentMismatch,
  YieldMismatch,
  UnsupportedElementType,
  SameTypeRequired,
  InvalidCast,
  ReturnMismatch,
  CallMismatch,
  BranchMismatch,
  WrongType,
  BadAttribute,
  BadRegion,
  MissingTerminator,
  MisplacedOp,
  BadDeclaration,
  BadConstant,
  BadSlice,
  BadReshape,
  BadPack,
  BadLoop,
  BadAffineOperand,
  BadMask,
};

/// Why a fault may be a false alarm.
enum class Doubt : uint8_t {
  None,
  LaterRelease,  ///< An op, a type or an enum value of a built-in dialect.
  OutsideSpecs,  ///< An op of a registered dialect, which may also define ops by hand.
  Unconfirmed,   ///< See `Trait::Unconfirmed`. Such a fault stops a run, but is no finding.
};

/// A reason why MLIR refuses a text.
struct Fault {
  FaultKind kind = FaultKind::SyntaxError;
  Range range;
  std::string message;
  const Op* op = nullptr;  ///< Null outside any op.
  /// The releases in which this is no fault.
  ReleaseSet acceptedBy;
  /// For `SyntaxNotInRelease`: what to rewrite.
  std::optional<Spelling> spelling;
  std::vector<Note> notes;
  std::vector<Fix> fixes;  ///< Those that need no rewrite of the op.
  Doubt doubt = Doubt::None;

  Fault& note(Range where, std::string text) {
    notes.push_back({where, std::move(text)});
    return *this;
  }
  Fault& fix(Safety safety, std::string title, Edit edit) {
    fixes.push_back({safety, std::move(title), {std::move(edit)}});
    return *this;
  }
};

}  // namespace oplens::ir
