#include "lsp/ir/region_formula.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/DenseMap.h>

#include "core/ir/value_name.h"

namespace oplens::lsp {
namespace {

/// A value used twice is written twice, so a short body can make an endless formula.
constexpr unsigned kMaxNodes = 80;

StringRef arithmeticName(ScalarOp op) {
  switch (op) {
    case ScalarOp::AddI:
    case ScalarOp::AddF:
      return "add";
    case ScalarOp::SubI:
    case ScalarOp::SubF:
      return "sub";
    case ScalarOp::MulI:
    case ScalarOp::MulF:
      return "mul";
    case ScalarOp::DivF:
      return "div";
    default:
      return {};
  }
}

std::string functionNameOf(const ir::Op& op) {
  if (op.kind != ir::OpKind::Scalar) return op.name.str();
  if (const StringRef name = arithmeticName(op.scalarOp); !name.empty()) return name.str();
  std::string name = op.name.rsplit('.').second.str();
  if (op.scalarOp == ScalarOp::CmpI || op.scalarOp == ScalarOp::CmpF) {
    const ArrayRef<StringRef> predicates = predicateNames(op.scalarOp);
    const auto predicate = static_cast<size_t>(op.attr("predicate").asInteger().value_or(-1));
    if (predicate < predicates.size()) name += "_" + predicates[predicate].str();
  }
  return name;
}

class Reader {
 public:
  Reader(StringRef text, const ir::Block& body, op::StructuredOp& definition)
      : text_(text), body_(body), definition_(definition) {}

  std::optional<op::Expr> read(const ir::Value* value) {
    if (value == nullptr || ++nodeCount_ > kMaxNodes) return std::nullopt;
    if (value->ownerBlock == &body_) {
      if (value->position >= definition_.operands.size()) return std::nullopt;
      return op::Expr{.position = value->position};
    }
    const ir::Op* source = value->definingOp;
    if (source == nullptr || source->parent != &body_ || source->kind == ir::OpKind::Constant) {
      return capture(*value);
    }
    if (source->kind == ir::OpKind::LinalgIndex) {
      const auto loop = static_cast<size_t>(source->attr("dim").asInteger().value_or(-1));
      if (loop >= definition_.loops.size()) return std::nullopt;
      return op::Expr{.kind = op::Expr::Kind::LoopIndex, .position = static_cast<unsigned>(loop)};
    }
    return apply(*source);
  }

 private:
  std::optional<op::Expr> apply(const ir::Op& source) {
    if (!source.regions.empty() || source.results.size() != 1 || source.isBroken) {
      return std::nullopt;
    }
    op::Expr call{.kind = op::Expr::Kind::Apply,
                  .fnKind = source.operands.size() == 2 ? FnKind::Binary : FnKind::Other,
                  .fnName = functionNameOf(source)};
    if (source.kind == ir::OpKind::Scalar &&
        infoOf(source.scalarOp).signature == ScalarSignature::Cast) {
      call.fnKind = FnKind::Type;
      call.typeVar = source.results[0].type.str();
    }
    for (const ir::Use& use : source.operands) {
      std::optional<op::Expr> operand = read(use.value);
      if (!operand) return std::nullopt;
      call.operands.push_back(std::move(*operand));
    }
    return call;
  }

  /// A number as its author wrote it; any other value by its name.
  std::string spell(const ir::Value& value) const {
    const ir::Op* source = value.definingOp;
    const bool isConstant = source != nullptr && source->kind == ir::OpKind::Constant;
    const ir::NamedAttr* literal = isConstant ? source->findAttr("value") : nullptr;
    if (literal != nullptr && literal->value.asNumber()) {
      return literal->valueRange.in(text_).split(':').first.trim().str();
    }
    return ir::valueName(text_, value);
  }

  op::Expr capture(const ir::Value& value) {
    std::vector<op::Operand>& operands = definition_.operands;
    const auto [entry, isNew] = captured_.try_emplace(&value, operands.size());
    if (isNew) {
      operands.push_back(
          {.name = spell(value), .role = op::Role::Scalar, .typeVar = value.type.str().str()});
    }
    return {.position = entry->second};
  }

  StringRef text_;
  const ir::Block& body_;
  op::StructuredOp& definition_;
  llvm::SmallDenseMap<const ir::Value*, unsigned> captured_;
  unsigned nodeCount_ = 0;
};

/// The model wants the outputs last, and the captured values were added after them.
void moveCapturesBeforeOutputs(op::Expr& expr, unsigned inputs, unsigned outputs,
                               unsigned captures) {
  if (expr.kind == op::Expr::Kind::Operand && expr.position >= inputs) {
    expr.position =
        expr.position < inputs + outputs ? expr.position + captures : expr.position - outputs;
  }
  for (op::Expr& operand : expr.operands) {
    moveCapturesBeforeOutputs(operand, inputs, outputs, captures);
  }
}

}  // namespace

std::optional<op::StructuredOp> withRegionAsFormula(const ir::File& file, const ir::Op& op,
                                                    op::StructuredOp definition) {
  if (op.regions.size() != 1 || op.regions[0].blocks.size() != 1) return std::nullopt;
  const ir::Block& body = *op.regions[0].blocks[0];
  const unsigned inputs = definition.inputCount();
  const unsigned outputs = definition.outputCount();
  if (body.ops.empty() || body.ops.back()->kind != ir::OpKind::LinalgYield ||
      body.ops.back()->operands.size() != outputs) {
    return std::nullopt;
  }
  Reader reader(file.text(), body, definition);
  definition.body.clear();
  definition.region = nullptr;
  for (const ir::Use& yielded : body.ops.back()->operands) {
    std::optional<op::Expr> value = reader.read(yielded.value);
    if (!value) return std::nullopt;
    definition.body.push_back(std::move(*value));
  }
  std::vector<op::Operand>& operands = definition.operands;
  const auto captures = static_cast<unsigned>(operands.size()) - inputs - outputs;
  std::rotate(operands.begin() + inputs, operands.begin() + inputs + outputs, operands.end());
  for (op::Expr& value : definition.body) {
    moveCapturesBeforeOutputs(value, inputs, outputs, captures);
  }
  return definition;
}

}  // namespace oplens::lsp
