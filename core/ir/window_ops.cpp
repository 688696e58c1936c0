#include "core/ir/window_ops.h"

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/op/library.h"
#include "core/source/text.h"

namespace oplens::ir {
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

bool isConvolution(const Op& op) { return op.name == "linalg.conv"; }
unsigned inputOf(const Op& op) { return isConvolution(op) ? 1 : 0; }
/// A convolution's batch and channel lie on either side of the dims that the window slides over.
unsigned dimsOnEachSide(const Op& op) { return isConvolution(op) ? 1 : 0; }

}  // namespace

bool isWindowOpName(StringRef name) {
  return name == "linalg.conv" || name == "linalg.pooling_max" || name == "linalg.pooling_min" ||
         name == "linalg.pooling_sum";
}

bool isWindowOp(const Op& op) { return op.model == nullptr && isWindowOpName(op.name); }

bool WindowOp::pads() const {
  return llvm::any_of(llvm::concat<const int64_t>(paddingBefore, paddingAfter),
                      [](int64_t amount) { return amount != 0; });
}

std::optional<Fault> faultOfWindowOp(const Op& op) {
  const auto fault = [&](FaultKind kind, Range range, std::string message) {
    return Fault{.kind = kind, .range = range, .message = std::move(message), .op = &op};
  };
  if (op.operands.size() != 3) {
    return fault(FaultKind::OperandCount, op.nameRange,
                 formatted("'{0}' takes 3 operands, not {1}", op.name, op.operands.size()));
  }
  const Type output = op.operands.back().type;
  for (const Use& use : op.operands) {
    if (!use.type.isMemRef() || !use.type.isRanked()) {
      return fault(FaultKind::WrongType, use.range,
                   formatted("'{0}' takes ranked memrefs, not {1}", op.name, use.type));
    }
  }
  for (const auto [position, use] : llvm::enumerate(op.operands)) {
    const bool isRead = isConvolution(op) || position == inputOf(op);
    if (isRead && use.type.element() != output.element()) {
      return fault(FaultKind::UnsupportedElementType, use.range,
                   formatted("this holds {0}, but the output holds {1}", use.type.element(),
                             output.element()));
    }
    if (use.type.rank() != output.rank()) {
      return fault(FaultKind::OperandRank, use.range,
                   formatted("this has rank {0}, but the output has rank {1}", use.type.rank(),
                             output.rank()));
    }
  }
  if (output.rank() < 2 * dimsOnEachSide(op)) {
    return fault(FaultKind::OperandRank, op.operands.back().range,
                 "the output needs a dim for the batch and one for the features");
  }
  const size_t count = output.rank() - 2 * dimsOnEachSide(op);
  for (const StringRef name : {"strides", "dilations"}) {
    const NamedAttr* attribute = op.findAttr(name);
    const auto values = attribute != nullptr ? attribute->value.asIntegers() : std::nullopt;
    if (!values || values->size() == count) continue;
    return fault(FaultKind::BadIndexAttribute, attribute->valueRange,
                 formatted("'{0}' has {1}, but the window has {2}", name,
                           counted(values->size(), "value"), counted(count, "dim")));
  }
  return std::nullopt;
}

Result<WindowOp, std::string> lowerWindowOp(const Op& op) {
  using Sizes = SmallVector<int64_t, 4>;
  if (std::optional<Fault> fault = faultOfWindowOp(op)) return std::move(fault->message);
  const unsigned rank = op.operands.back().type.rank();
  const size_t count = rank - 2 * dimsOnEachSide(op);
  const Sizes strides = op.attr("strides").asIntegers().value_or(Sizes(count, 1));
  const Sizes dilations = op.attr("dilations").asIntegers().value_or(Sizes(count, 1));
  const Sizes padding =
      op.attr("padding") ? op.attr("padding").asIntegers().value_or(Sizes()) : Sizes(2 * count, 0);
  if (padding.size() != 2 * count ||
      llvm::any_of(padding, [](int64_t amount) { return amount < 0 || amount > INT32_MAX; })) {
    return std::string("it needs two paddings, neither negative, for each dim of the window");
  }

  WindowOpBuilder builder(strides, dilations);
  const StringRef fn = op.name.ends_with("max")   ? "max_signed"
                       : op.name.ends_with("min") ? "min_signed"
                                                  : "add";
  op::StructuredOp definition =
      isConvolution(op) ? std::move(builder).convolution() : std::move(builder).pooling(fn);
  definition.name = op.name.split('.').second;
  WindowOp window{.model = {std::make_shared<const op::StructuredOp>(std::move(definition)), {}},
                  .input = inputOf(op),
                  .paddingBefore = Sizes(rank, 0),
                  .paddingAfter = Sizes(rank, 0)};
  window.model.arguments.release = op::findBuiltinOp(op.name)->releases.newest();
  for (const Use& use : op.operands) {
    window.model.arguments.operands.push_back(
        {use.type.element().scalar(), use.type.isShaped(), Sizes(use.type.shape())});
  }
  for (size_t dim = 0; dim < count; ++dim) {
    window.paddingBefore[dimsOnEachSide(op) + dim] = padding[2 * dim];
    window.paddingAfter[dimsOnEachSide(op) + dim] = padding[2 * dim + 1];
  }
  return window;
}

}  // namespace oplens::ir
