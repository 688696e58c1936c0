// MLIR's size check. It evaluates each index at the first and at the last iteration only, and not
// at all if a loop is dynamic; to report more would be to refuse what MLIR accepts.

#include <llvm/ADT/StringExtras.h>

#include "core/op/formula.h"
#include "core/op/instantiate/stages.h"

namespace oplens::op {
namespace {

class SizeCheck {
 public:
  /// A loop whose source is dynamic is left out of the check.
  SizeCheck(const Instantiation& state, ArrayRef<OperandDim> sources)
      : state_(state), sources_(sources), first_(sources.size(), 0) {
    for (const OperandDim source : sources) {
      const int64_t size = sizeAt(source);
      last_.push_back(size == kDynamic ? kDynamic : size - 1);
    }
  }

  Verdict run() const {
    for (unsigned operand = 0; operand < state_.instance.maps.size(); ++operand) {
      for (unsigned dim = 0; dim < state_.shapeOf(operand).size(); ++dim) {
        if (Verdict refusal = check({operand, dim})) return refusal;
      }
    }
    return std::nullopt;
  }

 private:
  int64_t sizeAt(OperandDim at) const { return state_.shapeOf(at.operand)[at.dim]; }
  const AffineExpr& indexAt(OperandDim at) const {
    return state_.instance.maps[at.operand].results[at.dim];
  }
  StringRef loopName(unsigned loop) const { return state_.instance.loops[loop].loop.name; }

  static SmallVector<unsigned, 4> loopsOf(const AffineExpr& index) {
    SmallVector<unsigned, 4> loops;
    index.forEachLeaf([&](const AffineExpr& leaf) {
      const std::optional<unsigned> loop = leaf.asDim();
      if (loop && !llvm::is_contained(loops, *loop)) loops.push_back(*loop);
    });
    return loops;
  }

  Verdict check(OperandDim at) const {
    const int64_t size = sizeAt(at);
    if (size == kDynamic || size == 0) return std::nullopt;
    const AffineExpr& index = indexAt(at);
    if (const std::optional<unsigned> loop = index.asDim()) {
      if (last_[*loop] == kDynamic || last_[*loop] == size - 1) return std::nullopt;
      return sizesDisagree(state_.op, state_.arguments, loopName(*loop), sources_[*loop], at);
    }
    const auto isDynamic = [&](unsigned loop) { return last_[loop] == kDynamic; };
    if (llvm::any_of(loopsOf(index), isDynamic)) return std::nullopt;
    const std::optional<int64_t> start = index.evaluate(first_);
    const std::optional<int64_t> end = index.evaluate(last_);
    if (!start || !end) return std::nullopt;
    const auto [low, high] = std::minmax(*start, *end);
    if (low >= 0 && high < size) return std::nullopt;
    return refuseReach(at, low < 0 ? low : high);
  }

  /// A convolution's `oh * 2 + kh` runs along the dim that its layout calls `h`.
  std::string dimName(OperandDim at) const {
    if (state_.op.hasInterface(kConvolutionInterface)) {
      for (const unsigned loop : loopsOf(indexAt(at))) {
        const StringRef name = loopName(loop);
        if (name.size() == 2 && name.front() == 'o') return formatted("`{0}`", name.drop_front());
      }
    }
    return formatted("dim {0}", at.dim);
  }

  Refusal refuseReach(OperandDim at, int64_t reached) const {
    const std::string index = indexText(state_.op, indexAt(at));
    const StringRef name = state_.operandName(at.operand);
    Refusal refusal{.kind = Refusal::Kind::ShapeMismatch, .operand = at.operand};
    refusal.message = reached < 0
                          ? formatted("`{0}` reaches {1} in {2} of {3}, before its first element",
                                      index, reached, dimName(at), name)
                          : formatted("{0} is {1} in {2}, but `{3}` needs {4}", dimName(at),
                                      sizeAt(at), name, index, static_cast<uint64_t>(reached) + 1);
    std::vector<std::string> causes;
    for (const unsigned loop : loopsOf(indexAt(at))) {
      const OperandDim source = sources_[loop];
      causes.push_back(formatted("`{0}` is {1} in {2}", loopName(loop), sizeAt(source),
                                 state_.operandName(source.operand)));
      if (!refusal.otherOperand && source.operand != at.operand) {
        refusal.otherOperand = source.operand;
        refusal.otherMessage = causes.back();
      }
    }
    if (!causes.empty()) refusal.message += ", as " + llvm::join(causes, " and ");
    return refusal;
  }

  const Instantiation& state_;
  ArrayRef<OperandDim> sources_;
  SmallVector<int64_t, 12> first_;
  SmallVector<int64_t, 12> last_;
};

/// For each dynamic loop, a later operand may know the size.
void preferStaticSources(const Instantiation& state, MutableArrayRef<OperandDim> sources) {
  for (unsigned operand = 0; operand < state.instance.maps.size(); ++operand) {
    for (unsigned dim = 0; dim < state.shapeOf(operand).size(); ++dim) {
      const std::optional<unsigned> loop = state.instance.maps[operand].results[dim].asDim();
      if (loop && state.shapeOf(sources[*loop].operand)[sources[*loop].dim] == kDynamic) {
        sources[*loop] = {operand, dim};
      }
    }
  }
}

}  // namespace

Refusal sizesDisagree(const StructuredOp& op, const Arguments& arguments, StringRef loop,
                      OperandDim first, OperandDim second) {
  const auto sizeIn = [&](OperandDim at) {
    std::string text =
        formatted("{0} in ", shapeText(arguments.operands[at.operand].shape[at.dim]));
    if (first.operand == second.operand) text += formatted("dim {0} of ", at.dim);
    return text + op.operands[at.operand].name;
  };
  return {.kind = Refusal::Kind::ShapeMismatch,
          .message = formatted("`{0}` is {1} but {2}", loop, sizeIn(first), sizeIn(second)),
          .operand = second.operand,
          .otherOperand = first.operand,
          .otherMessage = formatted("`{0}` takes its size from dim {1} of {2}", loop, first.dim,
                                    op.operands[first.operand].name)};
}

Verdict checkShapes(const Instantiation& state) {
  SmallVector<OperandDim, 12> sources;
  bool allStatic = true;
  for (LoopInstance& loop : state.instance.loops) {
    loop.size = state.shapeOf(loop.source.operand)[loop.source.dim];
    allStatic &= loop.size != kDynamic;
    sources.push_back(loop.source);
  }
  if (allStatic) return SizeCheck(state, sources).run();
  preferStaticSources(state, sources);
  state.instance.uncheckedMismatch = SizeCheck(state, sources).run();
  return std::nullopt;
}

}  // namespace oplens::op
