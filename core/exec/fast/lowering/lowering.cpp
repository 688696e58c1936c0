#include "core/exec/fast/lowering/lowering.h"

#include "core/exec/fast/lowering/builder.h"

namespace oplens::exec::fast {
namespace {

using enum ScalarOp;

/// One value, or the two halves of a complex one. Empty for what cannot be lowered.
using Parts = SmallVector<Value, 2>;

bool fitsLane(ScalarType type) {
  return isSupported(type) && type.width() > 0 && type.width() <= bitsOf(Lane::Wide);
}

class BodyLowering {
 public:
  BodyLowering(const LoopNest& nest, const Layout& layout) : nest_(nest), layout_(layout) {}

  std::optional<Graph> run() && {
    for (unsigned operand = 0; operand < nest_.operands.size(); ++operand) {
      elements_.push_back(lowerOperand(operand));
    }
    for (const ScalarInstruction& instruction : nest_.body->instructions) {
      values_.push_back(lowerInstruction(instruction));
      // The type of an operand that is never read does not matter.
      const bool isArgument = instruction.kind == ScalarInstruction::Kind::Argument;
      if (values_.back().empty() && !isArgument) return std::nullopt;
    }
    for (const auto& [index, yield] : llvm::enumerate(nest_.body->yields)) {
      if (values_[yield].empty()) return std::nullopt;
      for (const auto& [before, after] :
           llvm::zip_equal(elements_[nest_.inputCount + index], values_[yield])) {
        const auto stream = static_cast<unsigned>(builder_.graph.nodes[before.node].immediate);
        builder_.graph.outputs.push_back(
            {stream, before.node, builder_.in(laneOf(after.type), after)});
      }
    }
    return std::move(builder_.graph);
  }

 private:
  Parts lowerOperand(unsigned operand) {
    const ScalarType type = nest_.operands[operand].element;
    if (!fitsLane(type)) return {};
    const Layout::Operand& place = layout_.operands[operand];
    const bool isOutput = operand >= nest_.inputCount;
    Node node{.kind = place.isLinear ? Node::Kind::Load : Node::Kind::Gather,
              .lane = laneOf(type),
              .loops = isOutput ? kAllLoops : place.stream.loops(),
              .readsOutput = isOutput};
    if (!place.isLinear) node.operands = {builder_.in(Lane::Wide, byteOffsetIn(operand))};
    Stream stream = place.stream;
    stream.elementBytes = exec::bytesOf(type.part());
    Parts parts;
    for (unsigned part = 0; part < (type.isComplex() ? 2 : 1); ++part) {
      node.immediate = builder_.graph.streams.size();
      builder_.graph.streams.push_back(stream);
      parts.push_back(Value::any(builder_.add(node), type.part()));
      stream.base += stream.elementBytes;
    }
    return parts;
  }

  Value indexConstant(int64_t value) {
    return builder_.constant(static_cast<uint64_t>(value), ScalarType::index());
  }

  Value loopIndex(unsigned loop) {
    const auto last = static_cast<uint64_t>(layout_.sizes[loop] - 1);
    const Node node{
        .kind = Node::Kind::Index, .lane = laneFor(last), .immediate = loop, .loops = only(loop)};
    return {builder_.add(node), ScalarType::index(), last};
  }

  Value lowerAffine(const AffineExpr& expr) {
    if (const std::optional<unsigned> loop = expr.asDim()) return loopIndex(*loop);
    if (const std::optional<int64_t> value = expr.asConstant()) return indexConstant(*value);
    const Value a = lowerAffine(expr.lhs());
    const Value b = lowerAffine(expr.rhs());
    switch (expr.kind()) {
      case AffineKind::Add:
        return builder_.apply(AddI, a, b);
      case AffineKind::Mul:
        return builder_.apply(MulI, a, b);
      case AffineKind::FloorDiv:
        return builder_.apply(FloorDivSI, a, b);
      case AffineKind::CeilDiv:
        return builder_.apply(CeilDivSI, a, b);
      default:
        if (!a.mayBeNegative()) return builder_.apply(RemUI, a, b);
        return builder_.apply(SubI, a, builder_.apply(MulI, builder_.apply(FloorDivSI, a, b), b));
    }
  }

  Value byteOffsetIn(unsigned operand) {
    const View& view = nest_.operands[operand];
    Value offset = indexConstant(0);
    for (const auto& [index, stride] : llvm::zip_equal(nest_.maps[operand].results, view.strides)) {
      offset = builder_.apply(AddI, offset,
                              builder_.apply(MulI, lowerAffine(index), indexConstant(stride)));
    }
    return builder_.apply(MulI, offset, indexConstant(exec::bytesOf(view.element)));
  }

  Parts lowerInstruction(const ScalarInstruction& instruction) {
    if (!fitsLane(instruction.type)) return {};
    switch (instruction.kind) {
      case ScalarInstruction::Kind::Argument:
        if (isLookup(instruction)) return {lowerLookup(instruction)};
        return elements_[layout_.operands[instruction.immediate].sameAs.value_or(
            instruction.immediate)];
      case ScalarInstruction::Kind::LoopIndex:
        return {loopIndex(instruction.immediate)};
      case ScalarInstruction::Kind::Constant:
        return lowerConstant(instruction);
      case ScalarInstruction::Kind::Apply:
        break;
    }
    SmallVector<Value, 5> operands;
    for (const ScalarId operand : instruction.operands) {
      if (values_[operand].empty()) return {};
      operands.append(values_[operand]);
    }
    if (instruction.type.isComplex() || operands.size() > instruction.operands.size()) {
      return lowerComplex(instruction.op, operands);
    }
    return {builder_.apply({instruction.op, instruction.type, operands, instruction.immediate})};
  }

  Value lowerLookup(const ScalarInstruction& instruction) {
    const View& table = nest_.operands[instruction.immediate];
    Node node = builder_.graph.nodes[elements_[instruction.immediate].front().node];
    Value offset = indexConstant(0);
    for (const auto& [id, size, stride] :
         llvm::zip_equal(instruction.operands, table.shape, table.strides)) {
      Value index = values_[id].front();
      const auto last = static_cast<uint64_t>(size - 1);
      if (index.bound > last) {
        const Lane lane = builder_.graph.nodes[index.node].lane;
        const uint64_t highest = std::min(last, llvm::maxUIntN(bitsOf(lane)));
        node.guards.push_back(
            builder_.call(rangeGuardKernel(lane), lane, index.node, {.numbers = {0, highest}}));
        index.bound = last;
      }
      const Value step = indexConstant(static_cast<int64_t>(stride * exec::bytesOf(table.element)));
      offset = builder_.apply(AddI, offset, builder_.apply(MulI, index, step));
    }
    builder_.graph.traps.append(node.guards);
    node.kind = Node::Kind::Gather;
    node.operands = {builder_.in(Lane::Wide, offset)};
    return Value::any(builder_.add(std::move(node)), table.element);
  }

  Parts lowerConstant(const ScalarInstruction& instruction) {
    const Scalar value{instruction.type, instruction.bits};
    const auto lowerPart = [&](const Scalar& part) {
      return builder_.constant(part.bits.getZExtValue(), part.type);
    };
    if (!value.type.isComplex()) return {lowerPart(value)};
    return {lowerPart(value.real()), lowerPart(value.imaginary())};
  }

  /// `x` lists the parts of all operands.
  Parts lowerComplex(ScalarOp op, ArrayRef<Value> x) {
    const ScalarType part = x.back().type;
    const auto pair = [&](ScalarOp fn, size_t i, size_t j) {
      return builder_.apply(fn, x[i], x[j]);
    };
    const auto negated = [&](size_t i) { return builder_.apply({NegF, part, x[i]}); };
    const auto chosen = [&](size_t i) {
      return builder_.apply({Select, part, {x[0], x[i], x[i + 2]}});
    };
    if (!part.isFloat()) return {};
    switch (op) {
      case ComplexCreate:
        return {x[0], x[1]};
      case ComplexRe:
        return {x[0]};
      case ComplexIm:
        return {x[1]};
      case ComplexNeg:
        return {negated(0), negated(1)};
      case ComplexConj:
        return {x[0], negated(1)};
      case ComplexAdd:
        return {pair(AddF, 0, 2), pair(AddF, 1, 3)};
      case ComplexSub:
        return {pair(SubF, 0, 2), pair(SubF, 1, 3)};
      case ComplexMul:
        return {builder_.apply(SubF, pair(MulF, 0, 2), pair(MulF, 1, 3)),
                builder_.apply(AddF, pair(MulF, 1, 2), pair(MulF, 0, 3))};
      case Select:
        return {chosen(1), chosen(2)};
      default:
        return {};
    }
  }

  const LoopNest& nest_;
  const Layout& layout_;
  GraphBuilder builder_;
  std::vector<Parts> elements_;  ///< By operand.
  std::vector<Parts> values_;    ///< By instruction.
};

}  // namespace

std::optional<Graph> lower(const LoopNest& nest, const Layout& layout) {
  return BodyLowering(nest, layout).run();
}

}  // namespace oplens::exec::fast
