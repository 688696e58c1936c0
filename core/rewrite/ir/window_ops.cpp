#include "core/rewrite/ir/window_ops.h"

#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace oplens::rewrite {
namespace {

using op::Expr;
using Indices = std::vector<AffineExpr>;

class WindowOpBuilder {
 public:
  WindowOpBuilder(ArrayRef<int64_t> strides, ArrayRef<int64_t> dilations)
      : strides_(strides), dilations_(dilations) {}

  op::StructuredOp convolution() && {
    const AffineExpr batch = loop("n", op::Iterator::Parallel);
    const Indices positions = loops("o", op::Iterator::Parallel);
    const AffineExpr feature = loop("f", op::Iterator::Parallel);
    const AffineExpr channel = loop("c", op::Iterator::Reduction);
    const Indices window = loops("k", op::Iterator::Reduction);
    operand("filter", "T", joined({window, {channel, feature}}));
    operand("input", "T", joined({{batch}, slid(positions, window), {channel}}));
    operand("output", "T", joined({{batch}, positions, {feature}}));
    return finish(Expr::binary("add", Expr::binary("mul", Expr::operand(0), Expr::operand(1)),
                               Expr::operand(2)));
  }

  op::StructuredOp pooling(StringRef fn) && {
    const Indices positions = loops("o", op::Iterator::Parallel);
    const Indices window = loops("k", op::Iterator::Reduction);
    operand("input", "T", slid(positions, window));
    operand("window", "W", window);
    operand("output", "T", positions);
    return finish(Expr::binary(fn, Expr::operand(2), Expr::operand(0)));
  }

 private:
  static Indices joined(std::initializer_list<Indices> parts) {
    Indices all;
    for (const Indices& part : parts) llvm::append_range(all, part);
    return all;
  }

  AffineExpr loop(std::string name, op::Iterator iterator) {
    op_.loops.push_back({std::move(name), iterator});
    return AffineExpr::dim(op_.loops.size() - 1);
  }

  /// One for each spatial dim.
  Indices loops(StringRef stem, op::Iterator iterator) {
    Indices dims;
    for (size_t i = 0; i < strides_.size(); ++i) {
      dims.push_back(loop(formatted("{0}{1}", stem, i), iterator));
    }
    return dims;
  }

  Indices slid(const Indices& positions, const Indices& window) const {
    Indices indices;
    for (size_t i = 0; i < positions.size(); ++i) {
      indices.push_back(positions[i] * AffineExpr::constant(strides_[i]) +
                        window[i] * AffineExpr::constant(dilations_[i]));
    }
    return indices;
  }

  void operand(std::string name, std::string typeVar, Indices indices) {
    op_.operands.push_back(
        {.name = std::move(name),
         .typeVar = std::move(typeVar),
         .indexing = {static_cast<unsigned>(op_.loops.size()), 0, std::move(indices)}});
  }

  op::StructuredOp finish(Expr body) {
    op_.operands.back().role = op::Role::Output;
    op_.body.push_back(std::move(body));
    return std::move(op_);
  }

  ArrayRef<int64_t> strides_;
  ArrayRef<int64_t> dilations_;
  op::StructuredOp op_;
};

}  // namespace

bool isWindowOp(const ir::Op& op) {
  return op.name == "linalg.conv" || op.name == "linalg.pooling_max" ||
         op.name == "linalg.pooling_min" || op.name == "linalg.pooling_sum";
}

Result<ir::Structured, std::string> lowerWindowOp(const ir::Op& op) {
  using Sizes = SmallVector<int64_t, 4>;
  const bool isConvolution = op.name == "linalg.conv";
  const unsigned otherDims = isConvolution ? 2 : 0;
  if (op.operands.size() != 3 || op.operands[2].type.rank() <= otherDims) {
    return std::string("its operands do not fit it");
  }
  if (const ir::Attr padding = op.attr("padding")) {
    const std::optional<Sizes> amounts = padding.asIntegers();
    if (!amounts || llvm::any_of(*amounts, [](int64_t amount) { return amount != 0; })) {
      return std::string("a linalg.generic cannot pad");
    }
  }
  const Sizes ones(op.operands[2].type.rank() - otherDims, 1);
  const Sizes strides = op.attr("strides").asIntegers().value_or(ones);
  const Sizes dilations = op.attr("dilations").asIntegers().value_or(ones);
  if (strides.size() != ones.size() || dilations.size() != ones.size()) {
    return std::string("it needs a stride and a dilation for each spatial dim");
  }

  WindowOpBuilder builder(strides, dilations);
  const StringRef fn = op.name.ends_with("max")   ? "max_signed"
                       : op.name.ends_with("min") ? "min_signed"
                                                  : "add";
  op::StructuredOp definition =
      isConvolution ? std::move(builder).convolution() : std::move(builder).pooling(fn);
  definition.name = op.name.split('.').second;
  ir::Structured model{std::make_shared<const op::StructuredOp>(std::move(definition)), {}};
  model.arguments.release = Release::V13;
  for (const ir::Use& use : op.operands) {
    model.arguments.operands.push_back(
        {use.type.element().scalar(), use.type.isShaped(), Sizes(use.type.shape())});
  }
  return model;
}

}  // namespace oplens::rewrite
