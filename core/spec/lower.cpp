#include "core/spec/lower.h"

#include <algorithm>
#include <utility>

#include "core/spec/check/map_facts.h"
#include "core/spec/readable_names.h"

namespace oplens::spec {
namespace {

std::string ownNameOf(const FunctionKind& kind) {
  return kind.kind == FnKind::Other ? kind.name.str() : "";
}

/// The functions whose meaning is not upstream's; null if there are none.
std::shared_ptr<const std::vector<op::OwnFunction>> ownFunctionsOf(const Schema& schema) {
  if (!schema.fork()) return nullptr;
  std::vector<op::OwnFunction> own;
  for (const Fork::FunctionSet& set : schema.fork()->functionSets) {
    const FunctionKind* kind = schema.findFunctionKind(set.kind);
    if (!kind) continue;
    for (const Fork::Function& function : set.functions) {
      const Function* known = kind->find(function.name);
      if (known && !known->upstream) {
        own.push_back({function.name, kind->kind, function.formula, ownNameOf(*kind)});
      }
    }
  }
  return std::make_shared<const std::vector<op::OwnFunction>>(std::move(own));
}

class Lowering {
 public:
  explicit Lowering(const Definition& definition)
      : definition_(definition), schema_(*definition.schema) {}

  op::StructuredOp run() && {
    op_.name = *definition_.name;
    op_.className = definition_.className.value.value_or("");
    op_.doc = definition_.doc.value;
    for (const Word& interface : definition_.implements) op_.implements.push_back(*interface);
    for (const Word& flag : definition_.defines) op_.defines.push_back(*flag);
    op_.range = definition_.range;
    op_.rankPolymorphic = definition_.isRankPolymorphic();
    op_.ownFunctions = ownFunctionsOf(schema_);

    addLoopsAndSymbols();
    for (const Arg& arg : *definition_.args) {
      if (arg.isOperand()) {
        op_.operands.push_back(operand(arg));
      } else {
        op_.attributes.push_back(attribute(arg));
      }
    }
    op_.body.resize(definition_.assignments->size());
    for (const Assignment& assignment : *definition_.assignments) {
      op_.body[positionOf(assignment.target) - op_.inputCount()] = expression(assignment.value);
    }
    giveReadableNames(op_);
    return std::move(op_);
  }

 private:
  /// Operands come first, so this is also the position among them.
  unsigned positionOf(const Word& name) const {
    return static_cast<unsigned>(definition_.findArg(*name) - definition_.args->data());
  }

  void addLoopsAndSymbols() {
    for (const auto [position, iterator] : llvm::enumerate(*definition_.iterators)) {
      const bool isNamed = position < definition_.loopNames.size();
      op_.loops.push_back({isNamed ? definition_.loopNames[position] : "", *iterator});
    }
    unsigned count = definition_.symbolCount();
    for (const Arg& arg : *definition_.args) {
      if (arg.shape) count = std::max(count, arg.shape->symbolCount);
    }
    op_.symbols = definition_.symbolNames;
    op_.symbols.resize(count);
  }

  op::Operand operand(const Arg& arg) const {
    op::Operand result{.name = *arg.name, .typeVar = *arg.typeVar, .range = arg.name.range};
    if (arg.is(ArgKind::Scalar)) result.role = op::Role::Scalar;
    if (arg.is(ArgKind::Output)) result.role = op::Role::Output;
    if (arg.shape && arg.shape->dimCount == 0) result.shape = arg.shape->results;
    if (!op_.rankPolymorphic) result.indexing = *(*definition_.indexingMaps)[op_.operands.size()];
    result.indexing.symbolCount = static_cast<unsigned>(op_.symbols.size());
    return result;
  }

  op::Attribute attribute(const Arg& arg) const {
    op::Attribute result{.name = *arg.name, .range = arg.name.range};
    if (arg.is(ArgKind::FnAttribute)) {
      result.fnKind = arg.role->fnKind;
      result.defaultFn = newestName(*arg.defaultFn, schema_.findFunctionKind(result.fnKind));
      if (result.fnKind == FnKind::Other) {
        result.ownKind = arg.role->spelling;
        result.ownValues = {arg.role->values.begin(), arg.role->values.end()};
        result.isForPasses = !arg.role->usedByBody;
      }
      return result;
    }
    result.kind = op::Attribute::Kind::Index;
    for (const AffineExpr& symbol : arg.indexMap->results) {
      result.symbols.push_back(*symbol.asSymbol());
    }
    if (arg.defaultIndices) result.defaultIndices = *arg.defaultIndices;
    return result;
  }

  static std::string newestName(const std::string& name, const FunctionKind* kind) {
    const Function* function = kind ? kind->find(name) : nullptr;
    return function && function->upstream ? function->upstream->name.str() : name;
  }

  op::Expr expression(const Expression& source) const {
    op::Expr result{.range = source.range};
    if (source.kind == Expression::Kind::Arg) {
      result.position = positionOf(source.word);
    } else if (source.kind == Expression::Kind::Constant) {
      result.kind = op::Expr::Kind::Constant;
      result.constant = *parseScalarConstant(*source.word);
    } else if (source.kind == Expression::Kind::LoopIndex) {
      result.kind = op::Expr::Kind::LoopIndex;
      result.position = static_cast<unsigned>(*source.loop);
    } else {
      result.kind = op::Expr::Kind::Apply;
      result.fnKind = source.fnKind->kind;
      result.ownKind = ownNameOf(*source.fnKind);
      if (source.word) {
        result.fnName = newestName(*source.word, source.fnKind);
      } else {
        result.attribute = positionOf(source.callee()) - op_.operands.size();
        for (const Word& further : llvm::drop_begin(source.attributes)) {
          result.furtherAttributes.push_back(positionOf(further) - op_.operands.size());
        }
      }
      result.typeVar = source.typeVar.value.value_or("");
      for (const Expression& operand : *source.operands) {
        result.operands.push_back(expression(operand));
      }
    }
    return result;
  }

  const Definition& definition_;
  const Schema& schema_;
  op::StructuredOp op_;
};

/// A fault that keeps the op's meaning may have hidden a later one that does not.
bool sizesEveryLoop(const Definition& definition) {
  if (definition.isRankPolymorphic()) return true;
  llvm::SmallBitVector sized(definition.iterators->size());
  for (const Written<AffineMap>& map : *definition.indexingMaps) sized |= MapFacts(*map).plain;
  return sized.all();
}

}  // namespace

Result<std::shared_ptr<const op::StructuredOp>> lower(const Definition& definition) {
  for (const Fault& fault : definition.faults) {
    if (!fault.keepsMeaning) return Problem{fault.range, fault.message};
  }
  if (!definition.faults.empty() && !sizesEveryLoop(definition)) {
    return Problem{definition.faults.front().range, definition.faults.front().message};
  }
  return std::make_shared<const op::StructuredOp>(Lowering(definition).run());
}

}  // namespace oplens::spec
