#include "linter/rule.h"

namespace oplens::linter {

extern const Rule kSyntaxError;
extern const Rule kUnknownOp;
extern const Rule kOpNotInRelease;
extern const Rule kSyntaxNotInRelease;
extern const Rule kUndefinedAlias;
extern const Rule kUndefinedValue;
extern const Rule kUndefinedSymbol;
extern const Rule kRedefinition;
extern const Rule kUseTypeMismatch;
extern const Rule kBadFunctionAttribute;
extern const Rule kBadIndexAttribute;
extern const Rule kBadIteratorType;
extern const Rule kOperandCount;
extern const Rule kMixedTensorMemref;
extern const Rule kBadIndexingMaps;
extern const Rule kOperandRank;
extern const Rule kShapeMismatch;
extern const Rule kResultTypeMismatch;
extern const Rule kBlockArgumentMismatch;
extern const Rule kYieldMismatch;
extern const Rule kUnsupportedElementType;
extern const Rule kSameTypeRequired;
extern const Rule kInvalidCast;
extern const Rule kWrongType;
extern const Rule kBadAttribute;
extern const Rule kBadConstant;
extern const Rule kBadDeclaration;
extern const Rule kReturnMismatch;
extern const Rule kCallMismatch;
extern const Rule kBranchMismatch;
extern const Rule kMissingTerminator;
extern const Rule kMisplacedOp;
extern const Rule kBadRegion;
extern const Rule kBadLoop;
extern const Rule kBadMask;
extern const Rule kBadAffineOperand;
extern const Rule kBadSlice;
extern const Rule kBadReshape;
extern const Rule kBadPack;
extern const Rule kMisspelledAttribute;
extern const Rule kIgnoredAttribute;
extern const Rule kUninitializedAccumulator;
extern const Rule kUnusedResult;
extern const Rule kNarrowingCast;
extern const Rule kBoolSignExtension;
extern const Rule kLiteralChangesSign;
extern const Rule kUnreadInput;
extern const Rule kParallelDimNotInOutput;
extern const Rule kReductionIgnoresOutput;
extern const Rule kUncheckedShapeMismatch;
extern const Rule kReductionStart;
extern const Rule kConstantOutOfRange;
extern const Rule kTransferPastEnd;
extern const Rule kOutputShapeMismatch;
extern const Rule kMisspelledDirective;
extern const Rule kUnusedCheckPrefix;
extern const Rule kUndefinedCheckVariable;
extern const Rule kUnverifiedExpectation;
extern const Rule kStaleCheck;

ArrayRef<const Rule*> irRules() {
  static constexpr const Rule* kRules[] = {
      &kSyntaxError,
      &kUnknownOp,
      &kOpNotInRelease,
      &kSyntaxNotInRelease,
      &kUndefinedAlias,
      &kUndefinedValue,
      &kUndefinedSymbol,
      &kRedefinition,
      &kUseTypeMismatch,
      &kBadFunctionAttribute,
      &kBadIndexAttribute,
      &kBadIteratorType,
      &kOperandCount,
      &kMixedTensorMemref,
      &kBadIndexingMaps,
      &kOperandRank,
      &kShapeMismatch,
      &kResultTypeMismatch,
      &kBlockArgumentMismatch,
      &kYieldMismatch,
      &kUnsupportedElementType,
      &kSameTypeRequired,
      &kInvalidCast,
      &kWrongType,
      &kBadAttribute,
      &kBadConstant,
      &kBadDeclaration,
      &kReturnMismatch,
      &kCallMismatch,
      &kBranchMismatch,
      &kMissingTerminator,
      &kMisplacedOp,
      &kBadRegion,
      &kBadLoop,
      &kBadMask,
      &kBadAffineOperand,
      &kBadSlice,
      &kBadReshape,
      &kBadPack,
      &kMisspelledAttribute,
      &kIgnoredAttribute,
      &kUninitializedAccumulator,
      &kUnusedResult,
      &kNarrowingCast,
      &kBoolSignExtension,
      &kLiteralChangesSign,
      &kUnreadInput,
      &kParallelDimNotInOutput,
      &kReductionIgnoresOutput,
      &kUncheckedShapeMismatch,
      &kReductionStart,
      &kConstantOutOfRange,
      &kTransferPastEnd,
      &kOutputShapeMismatch,
      &kMisspelledDirective,
      &kUnusedCheckPrefix,
      &kUndefinedCheckVariable,
      &kUnverifiedExpectation,
      &kStaleCheck,
  };
  return kRules;
}

}  // namespace oplens::linter
