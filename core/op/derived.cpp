#include "core/op/derived.h"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringSwitch.h>

#include "core/op/instantiate/stages.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::op {
namespace {

using Derived = Result<StructuredOp, Refusal>;
using Dims = SmallVector<unsigned, 6>;

unsigned inputCountOf(const Arguments& arguments) {
  return arguments.inputCount.value_or(std::max<size_t>(arguments.operands.size(), 1) - 1);
}

unsigned outputCountOf(const Arguments& arguments) {
  return arguments.operands.size() - inputCountOf(arguments);
}

unsigned rankOf(const Arguments& arguments, unsigned operand) {
  return arguments.operands[operand].shape.size();
}

void addOperand(StructuredOp& op, std::string name, Role role, std::string typeVar) {
  op.operands.push_back({.name = std::move(name), .role = role, .typeVar = std::move(typeVar)});
}

/// `input`, or `input0`, `input1`, ..., each with a type of its own.
void addNumberedOperands(StructuredOp& op, StringRef stem, Role role, unsigned count) {
  for (unsigned index = 0; index < count; ++index) {
    const std::string number = count == 1 ? "" : std::to_string(index);
    addOperand(op, stem.str() + number, role, (role == Role::Output ? "U" : "T") + number);
  }
}

void addLoops(StructuredOp& op, unsigned count) {
  for (unsigned loop = 0; loop < count; ++loop) op.loops.push_back({"d" + std::to_string(loop)});
}

Refusal refuseCount(const StructuredOp& op, const Arguments& arguments, StringRef wanted) {
  return {.kind = Refusal::Kind::OperandCount,
          .message = formatted("{0} takes {1}, but has {2} and {3}", op.name, wanted,
                               counted(inputCountOf(arguments), "input"),
                               counted(outputCountOf(arguments), "output"))};
}

Refusal refuseIndices(StringRef attribute, const std::string& fault) {
  return {.kind = Refusal::Kind::IndexAttribute,
          .message = formatted("'{0}' {1}", attribute, fault),
          .attribute = attribute.str()};
}

/// The values of an attribute that names distinct dims of an operand.
Result<Dims, Refusal> readDims(const StructuredOp& op, const Arguments& arguments,
                               StringRef attribute, unsigned operand) {
  const AttributeValue* value = arguments.findAttribute(attribute);
  if (value == nullptr) return refuseIndices(attribute, "is missing");
  const unsigned rank = rankOf(arguments, operand);
  Dims dims;
  for (const int64_t dim : value->indices) {
    if (dim < 0 || dim >= rank) {
      return refuseIndices(attribute, formatted("names dim {0}, but {1} has rank {2}", dim,
                                                op.operands[operand].name, rank));
    }
    if (llvm::is_contained(dims, dim)) {
      return refuseIndices(attribute, formatted("names dim {0} twice", dim));
    }
    dims.push_back(dim);
  }
  return dims;
}

AffineMap identityWithout(unsigned rank, ArrayRef<unsigned> dropped) {
  Dims kept;
  for (unsigned dim = 0; dim < rank; ++dim) {
    if (!llvm::is_contained(dropped, dim)) kept.push_back(dim);
  }
  return AffineMap::ofDims(rank, kept);
}

Verdict checkShaped(const StructuredOp& op, const Arguments& arguments) {
  for (const auto& [operand, type] : llvm::enumerate(arguments.operands)) {
    if (type.shaped) continue;
    return Refusal{.kind = Refusal::Kind::OperandRank,
                   .message = formatted("{0} of {1} must be a tensor or a memref, not a scalar",
                                        op.operands[operand].name, op.name),
                   .operand = operand};
  }
  return std::nullopt;
}

/// Unlike other ops, these compare all sizes as written: `?` agrees only with `?`.
Derived withEqualSizes(StructuredOp op, const Arguments& arguments) {
  const auto hasItsRank = [&](unsigned operand) {
    return rankOf(arguments, operand) == op.operands[operand].indexing.results.size();
  };
  if (!llvm::all_of(llvm::seq<unsigned>(0, op.operands.size()), hasItsRank)) return op;
  SmallVector<std::optional<OperandDim>, 6> sources(op.loops.size());
  for (unsigned operand = 0; operand < op.operands.size(); ++operand) {
    for (unsigned dim = 0; dim < rankOf(arguments, operand); ++dim) {
      const unsigned loop = *op.operands[operand].indexing.results[dim].asDim();
      const OperandDim source = *(sources[loop] = sources[loop].value_or(OperandDim{operand, dim}));
      if (arguments.operands[source.operand].shape[source.dim] !=
          arguments.operands[operand].shape[dim]) {
        return sizesDisagree(op, arguments, op.loops[loop].name, source, {operand, dim});
      }
    }
  }
  return op;
}

/// An op that moves the elements of `input` to `init`.
Derived startMove(StringRef name, const Arguments& arguments) {
  StructuredOp op{.name = name.str(), .body = {Expr::operand(0)}};
  addOperand(op, "input", Role::Input, "T");
  addOperand(op, "init", Role::Output, "T");
  if (Verdict refusal = checkOperandCount(op, arguments)) return *refusal;
  if (Verdict refusal = checkShaped(op, arguments)) return *refusal;
  return op;
}

Derived deriveTranspose(const Arguments& arguments) {
  Derived op = startMove("transpose", arguments);
  if (!op) return op;
  const Result<Dims, Refusal> permutation = readDims(*op, arguments, "permutation", 0);
  if (!permutation) return permutation.error();
  const unsigned rank = rankOf(arguments, 0);
  if (permutation->size() != rank) {
    return refuseIndices("permutation", formatted("has {0}, but input has rank {1}",
                                                  counted(permutation->size(), "value"), rank));
  }
  addLoops(*op, rank);
  Dims inverse(rank);
  for (unsigned dim = 0; dim < rank; ++dim) inverse[(*permutation)[dim]] = dim;
  const bool followsInput = has(arguments.release, Feature::TransposeLoopsFollowInput);
  op->operands[followsInput ? 0 : 1].indexing = AffineMap::identity(rank);
  op->operands[followsInput ? 1 : 0].indexing =
      AffineMap::ofDims(rank, followsInput ? *permutation : inverse);
  return withEqualSizes(*std::move(op), arguments);
}

Derived deriveBroadcast(const Arguments& arguments) {
  Derived op = startMove("broadcast", arguments);
  if (!op) return op;
  const Result<Dims, Refusal> added = readDims(*op, arguments, "dimensions", 1);
  if (!added) return added.error();
  const unsigned rank = rankOf(arguments, 1);
  addLoops(*op, rank);
  op->operands[0].indexing = identityWithout(rank, *added);
  op->operands[1].indexing = AffineMap::identity(rank);
  return withEqualSizes(*std::move(op), arguments);
}

Derived deriveMap(const Arguments& arguments) {
  StructuredOp op{.name = "map"};
  if (outputCountOf(arguments) != 1) return refuseCount(op, arguments, "1 output");
  addNumberedOperands(op, "input", Role::Input, inputCountOf(arguments));
  addNumberedOperands(op, "init", Role::Output, 1);
  if (Verdict refusal = checkShaped(op, arguments)) return *refusal;
  addLoops(op, arguments.operands.back().shape.size());
  for (Operand& operand : op.operands) operand.indexing = AffineMap::identity(op.loops.size());
  return withEqualSizes(std::move(op), arguments);
}

Derived deriveReduce(const Arguments& arguments) {
  StructuredOp op{.name = "reduce"};
  const unsigned count = inputCountOf(arguments);
  if (count == 0 || outputCountOf(arguments) != count) {
    return refuseCount(op, arguments, "one or more inputs and an output for each");
  }
  addNumberedOperands(op, "input", Role::Input, count);
  addNumberedOperands(op, "init", Role::Output, count);
  if (Verdict refusal = checkShaped(op, arguments)) return *refusal;
  const Result<Dims, Refusal> reduced = readDims(op, arguments, "dimensions", 0);
  if (!reduced) return reduced.error();
  if (!llvm::is_sorted(*reduced)) return refuseIndices("dimensions", "must be in rising order");
  const unsigned rank = rankOf(arguments, 0);
  addLoops(op, rank);
  for (const unsigned loop : *reduced) op.loops[loop].iterator = Iterator::Reduction;
  for (Operand& operand : op.operands) {
    operand.indexing = identityWithout(rank, operand.role == Role::Output ? *reduced : Dims());
  }
  return withEqualSizes(std::move(op), arguments);
}

/// Puts the written maps into the op, if `instantiate` would not refuse them for their form.
Verdict adoptMaps(StructuredOp& op, const Arguments& arguments) {
  if (Verdict refusal = checkOwnMaps(op, arguments)) return refusal;
  for (auto [operand, map] : llvm::zip_equal(op.operands, *arguments.indexingMaps)) {
    operand.indexing = map;
  }
  return std::nullopt;
}

/// A is the first operand and C the last.
Verdict classifyContractionLoops(StructuredOp& op, unsigned operandB) {
  const auto refuse = [](std::string message) {
    return Refusal{.kind = Refusal::Kind::IndexingMaps,
                   .message = std::move(message),
                   .attribute = "indexing_maps"};
  };
  bool contracts = false;
  for (auto [position, loop] : llvm::enumerate(op.loops)) {
    const bool inA = op.operands[0].indexing.usesDim(position);
    const bool inB = op.operands[operandB].indexing.usesDim(position);
    if (op.operands.back().indexing.usesDim(position)) continue;
    if (inA != inB) {
      return refuse(formatted("loop `{0}` indexes only {1}; it must also index {2} or C", loop.name,
                              inA ? "A" : "B", inA ? "B" : "A"));
    }
    loop.iterator = Iterator::Reduction;
    contracts = true;
  }
  if (contracts) return std::nullopt;
  return refuse(op.name + " needs a loop to sum over: one that indexes A and B but not C");
}

/// An operand as a `U`, converted by the op's first attribute.
Expr castToOutput(unsigned operand) {
  return {.kind = Expr::Kind::Apply,
          .fnKind = FnKind::Type,
          .attribute = 0,
          .typeVar = "U",
          .operands = {Expr::operand(operand)}};
}

/// Gives an op that has its operands the attribute `cast`, its loops, and the body `C += a * b`.
Derived finishContraction(StructuredOp op, const Arguments& arguments, Expr a, Expr b) {
  op.attributes.push_back({.name = "cast", .fnKind = FnKind::Type, .defaultFn = "cast_signed"});
  op.body.push_back(Expr::binary("add", Expr::operand(op.inputCount()),
                                 Expr::binary("mul", std::move(a), std::move(b))));
  if (Verdict refusal = checkOperandCount(op, arguments)) return *refusal;
  if (Verdict refusal = checkMapCount(arguments)) return *refusal;
  addLoops(op, arguments.indexingMaps->back().dimCount);
  if (Verdict refusal = adoptMaps(op, arguments)) return *refusal;
  if (Verdict refusal = classifyContractionLoops(op, op.inputCount() / 2)) return *refusal;
  return op;
}

Derived deriveScaledContract(const Arguments& arguments) {
  StructuredOp op{.name = "scaled_contract"};
  addOperand(op, "A", Role::Input, "T1");
  addOperand(op, "scaleA", Role::Input, "S1");
  addOperand(op, "B", Role::Input, "T2");
  addOperand(op, "scaleB", Role::Input, "S2");
  addOperand(op, "C", Role::Output, "U");
  return finishContraction(std::move(op), arguments,
                           Expr::binary("mul", castToOutput(0), castToOutput(1)),
                           Expr::binary("mul", castToOutput(2), castToOutput(3)));
}

Derived deriveContract(const Arguments& arguments) {
  StructuredOp op{.name = "contract", .implements = {kContractionInterface.str()}};
  addOperand(op, "A", Role::Input, "T1");
  addOperand(op, "B", Role::Input, "T2");
  addOperand(op, "C", Role::Output, "U");
  return finishContraction(std::move(op), arguments, castToOutput(0), castToOutput(1));
}

Result<const ScalarFn*, Refusal> readElementwiseKind(const Arguments& arguments) {
  const AttributeValue* kind = arguments.findAttribute("kind");
  const ScalarFn* fn = kind != nullptr ? findScalarFn(kind->fn) : nullptr;
  if (fn != nullptr && fn->kind != FnKind::Type && fn->name == kind->fn) return fn;
  Refusal refusal{.kind = Refusal::Kind::FunctionAttribute,
                  .message = "elementwise needs 'kind', the function to apply",
                  .attribute = "kind"};
  if (kind == nullptr) return refusal;
  std::vector<StringRef> names;
  for (const FnKind arity : {FnKind::Unary, FnKind::Binary, FnKind::Ternary}) {
    llvm::append_range(names, scalarFnNames(arity, arguments.release));
  }
  // `max` is only the name that LLVM 14 had for `max_signed`.
  const bool isOldName = fn != nullptr && fn->kind != FnKind::Type;
  refusal.suggestion = isOldName ? StringRef(fn->name) : nearMatch(kind->fn, names).value_or("");
  refusal.message = formatted("unknown elementwise kind '{0}'", printable(kind->fn));
  if (!refusal.suggestion.empty())
    refusal.message += "; did you mean '" + refusal.suggestion + "'?";
  return refusal;
}

Derived deriveElementwise(const Arguments& arguments) {
  const Result<const ScalarFn*, Refusal> fn = readElementwiseKind(arguments);
  if (!fn) return fn.error();
  StructuredOp op{.name = "elementwise"};
  const unsigned arity = arityOf((*fn)->kind);
  if (inputCountOf(arguments) != arity || outputCountOf(arguments) != 1) {
    return refuseCount(
        op, arguments,
        formatted("{0} and 1 output for '{1}'", counted(arity, "input"), (*fn)->name));
  }
  if (arity == 3) addOperand(op, "cond", Role::Input, "U");
  addOperand(op, arity == 1 ? "I" : "lhs", Role::Input, "T");
  if (arity > 1) addOperand(op, "rhs", Role::Input, "T");
  addOperand(op, "O", Role::Output, "T");
  op.attributes.push_back({.name = "kind", .fnKind = (*fn)->kind});
  op.body.push_back({.kind = Expr::Kind::Apply, .fnKind = (*fn)->kind, .attribute = 0});
  for (unsigned input = 0; input < arity; ++input)
    op.body[0].operands.push_back(Expr::operand(input));

  addLoops(op, rankOf(arguments, arity));
  if (!arguments.indexingMaps) {
    for (Operand& operand : op.operands) operand.indexing = AffineMap::identity(op.loops.size());
  } else if (Verdict refusal = adoptMaps(op, arguments)) {
    return *refusal;
  }
  return op;
}

Verdict checkReductionsAvoidOutputs(const StructuredOp& op, Release release) {
  if (has(release, Feature::ReductionMayIndexOutput)) return std::nullopt;
  for (unsigned output = op.inputCount(); output < op.operands.size(); ++output) {
    for (const auto& [position, loop] : llvm::enumerate(op.loops)) {
      if (loop.iterator == Iterator::Parallel || !op.operands[output].indexing.usesDim(position)) {
        continue;
      }
      return Refusal{.kind = Refusal::Kind::IndexingMaps,
                     .message = formatted("the reduction loop `{0}` indexes {1}, which {2} refuses",
                                          loop.name, op.operands[output].name, describe(release)),
                     .operand = output,
                     .attribute = "indexing_maps"};
    }
  }
  return std::nullopt;
}

}  // namespace

Derived deriveOp(StringRef name, const Arguments& arguments) {
  const auto derive = llvm::StringSwitch<Derived (*)(const Arguments&)>(name)
                          .Case("transpose", deriveTranspose)
                          .Case("broadcast", deriveBroadcast)
                          .Case("map", deriveMap)
                          .Case("reduce", deriveReduce)
                          .Case("contract", deriveContract)
                          .Case("scaled_contract", deriveScaledContract)
                          .Case("elementwise", deriveElementwise)
                          .Default(nullptr);
  if (derive != nullptr) return derive(arguments);
  return Refusal{.kind = Refusal::Kind::IndexingMaps,
                 .message = formatted("the loops of {0} do not follow from its operands", name)};
}

Derived deriveGeneric(const Arguments& arguments, ArrayRef<Iterator> iterators) {
  StructuredOp op{.name = "generic"};
  if (outputCountOf(arguments) == 0 && has(arguments.release, Feature::GenericNeedsOutput)) {
    return refuseCount(op, arguments, "at least 1 output in " + describe(arguments.release));
  }
  if (arguments.operands.empty()) return refuseCount(op, arguments, "at least 1 operand");
  op.operands.reserve(arguments.operands.size());
  for (unsigned operand = 0; operand < arguments.operands.size(); ++operand) {
    const bool isInput = operand < inputCountOf(arguments);
    const std::string number = std::to_string(operand - (isInput ? 0 : inputCountOf(arguments)));
    addOperand(op, (isInput ? "in" : "out") + number, isInput ? Role::Input : Role::Output,
               (isInput ? "T" : "U") + number);
  }
  addLoops(op, iterators.size());
  for (auto [loop, iterator] : llvm::zip_equal(op.loops, iterators)) loop.iterator = iterator;
  if (Verdict refusal = adoptMaps(op, arguments)) return *refusal;
  if (Verdict refusal = checkReductionsAvoidOutputs(op, arguments.release)) return *refusal;
  for (auto [operand, type] : llvm::zip_equal(op.operands, arguments.operands)) {
    const bool isScalar = !type.shaped && operand.indexing.results.empty();
    if (isScalar && operand.role == Role::Input) operand.role = Role::Scalar;
  }
  return op;
}

}  // namespace oplens::op
