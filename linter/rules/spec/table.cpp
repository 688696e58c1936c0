#include "linter/rule.h"

namespace oplens::linter {

extern const Rule kYamlSyntax;
extern const Rule kUnconfiguredFork;
extern const Rule kUnknownKey;
extern const Rule kMissingKey;
extern const Rule kInvalidValue;
extern const Rule kBadAffineMap;
extern const Rule kUnknownTag;
extern const Rule kIgnoredEntry;
extern const Rule kInvalidName;
extern const Rule kDuplicateName;
extern const Rule kReservedAttrName;
extern const Rule kOperandOrder;
extern const Rule kMissingDefaultFn;
extern const Rule kBadIndexAttr;
extern const Rule kUnusedArg;
extern const Rule kMapCount;
extern const Rule kMapDomain;
extern const Rule kRankMismatch;
extern const Rule kUnboundSymbol;
extern const Rule kUnboundedLoop;
extern const Rule kReductionInOutput;
extern const Rule kParallelNotInOutput;
extern const Rule kShapeConflict;
extern const Rule kAssignmentMismatch;
extern const Rule kMalformedExpression;
extern const Rule kUnknownScalarArg;
extern const Rule kUnknownFn;
extern const Rule kUnknownAttrName;
extern const Rule kWrongArity;
extern const Rule kUnknownTypeVar;
extern const Rule kInvalidConst;
extern const Rule kIndexOutOfRange;
extern const Rule kTypeMismatch;
extern const Rule kMissingCast;
extern const Rule kNoAccumulation;
extern const Rule kInterfaceNotSatisfied;
extern const Rule kSourceSyntax;
extern const Rule kNotStatic;
extern const Rule kSpecDrift;

ArrayRef<const Rule*> specRules() {
  static constexpr const Rule* kRules[] = {
      &kYamlSyntax,          &kUnconfiguredFork,    &kUnknownKey,       &kMissingKey,
      &kInvalidValue,        &kBadAffineMap,        &kUnknownTag,       &kIgnoredEntry,
      &kInvalidName,         &kDuplicateName,       &kReservedAttrName, &kOperandOrder,
      &kMissingDefaultFn,    &kBadIndexAttr,        &kUnusedArg,        &kMapCount,
      &kMapDomain,           &kRankMismatch,        &kUnboundSymbol,    &kUnboundedLoop,
      &kReductionInOutput,   &kParallelNotInOutput, &kShapeConflict,    &kAssignmentMismatch,
      &kMalformedExpression, &kUnknownScalarArg,    &kUnknownFn,        &kUnknownAttrName,
      &kWrongArity,          &kUnknownTypeVar,      &kInvalidConst,     &kIndexOutOfRange,
      &kTypeMismatch,        &kMissingCast,         &kNoAccumulation,   &kInterfaceNotSatisfied,
      &kSourceSyntax,        &kNotStatic,           &kSpecDrift,
  };
  return kRules;
}

}  // namespace oplens::linter
