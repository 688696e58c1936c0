#include "core/exec/fast/machine.h"

#include <algorithm>

namespace oplens::exec::fast {

/// Gives each node the outermost level at which all that it depends on is known.
class MachineBuilder {
 public:
  MachineBuilder(Machine& machine, const Graph& graph, InstructionSet instructions)
      : machine_(machine),
        graph_(graph),
        schedule_(machine.schedule_),
        instructions_(instructions),
        innermost_(schedule_.order.size()),
        values_(graph.nodes.size()),
        splats_(graph.nodes.size()) {}

  void build() {
    machine_.levels_.resize(innermost_ + 1);
    machine_.position_.resize(graph_.streams.front().strides.size());
    for (const Stream& stream : graph_.streams) addCursor(stream);
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
      const Node& node = graph_.nodes[id];
      const bool isFold = schedule_.folds() && node.readsOutput && node.kind == Node::Kind::Call;
      if (live_[id] && !isFold) values_[id] = addNode(node);
    }
    for (const Output& output : graph_.outputs) addOutput(output);
    // Last, since one output's old value may be another's new one.
    llvm::append_range(machine_.levels_[innermost_].leave, swaps_);
  }

 private:
  using Register = Machine::Register;
  using Step = Machine::Step;
  using Count = Machine::Count;
  using Steps = std::vector<Step>;

  size_t levelOf(LoopSet loops) const {
    size_t level = innermost_;
    while (level > 0 && !contains(loops, schedule_.order[level - 1])) --level;
    return level;
  }
  Steps& entryOf(LoopSet loops) { return machine_.levels_[levelOf(loops)].enter; }
  Count countOf(LoopSet loops) const {
    return schedule_.lane && contains(loops, *schedule_.lane) ? Count::Current : Count::One;
  }

  void addCursor(const Stream& stream) {
    Machine::Cursor& cursor = machine_.cursors_.emplace_back();
    cursor.base = stream.base;
    cursor.startsAtBox = stream.startsAtBox;
    cursor.anchor = stream.anchor;
    if (stream.anchor != nullptr) cursor.bias = stream.base - *stream.anchor;
    for (const auto& [loop, stride] : llvm::enumerate(stream.strides)) {
      if (stride != 0) cursor.strides.emplace_back(loop, stride);
    }
  }

  Register pointAt(void* target) {
    machine_.registers_.push_back(target);
    return machine_.registers_.size() - 1;
  }

  Register newStrip(Lane lane) {
    return pointAt(machine_.strips_.emplace_back(schedule_.stripLength * bytesOf(lane)).data());
  }

  Register call(Steps& steps, Kernel kernel, Count count, Register result,
                ArrayRef<Register> operands, const Parameters& parameters = {}) {
    Step& step = steps.emplace_back(Step{.count = count,
                                         .result = result,
                                         .kernel = kernel.on(instructions_),
                                         .parameters = parameters});
    llvm::copy(operands, step.operands.begin());
    return result;
  }

  Register address(Steps& steps, unsigned stream) {
    steps.push_back({.kind = Step::Kind::Address, .result = pointAt(nullptr), .cursor = stream});
    return steps.back().result;
  }

  /// The node's value, with as many lanes as a step of that count reads.
  Register valueOf(NodeId id, Count count) {
    const Node& node = graph_.nodes[id];
    if (count == Count::One || countOf(node.loops) != Count::One) return values_[id];
    if (!splats_[id]) {
      splats_[id] = call(entryOf(node.loops), splatKernel(node.lane), Count::Full,
                         newStrip(node.lane), {values_[id]});
    }
    return *splats_[id];
  }

  Register addNode(const Node& node) {
    const Count count = countOf(node.loops);
    Steps& steps = entryOf(node.loops);
    SmallVector<Register, 3> operands;
    for (const NodeId operand : node.operands) operands.push_back(valueOf(operand, count));
    switch (node.kind) {
      case Node::Kind::Constant:
        return addConstant(node);
      case Node::Kind::Index:
        return call(steps, countKernel(node.lane), count, newStrip(node.lane),
                    {pointAt(&machine_.position_[node.immediate])});
      case Node::Kind::Load:
        return addLoad(node);
      case Node::Kind::Gather: {
        const Stream& stream = graph_.streams[node.immediate];
        return call(steps, gatherKernel(stream.elementBytes), count, newStrip(node.lane),
                    {address(steps, node.immediate), operands[0]});
      }
      case Node::Kind::Call:
        break;
    }
    return call(steps, node.kernels.lanewise, count, newStrip(node.lane), operands,
                node.parameters);
  }

  Register addConstant(const Node& node) {
    const Register constant = newStrip(node.lane);
    resizeKernel(Lane::Wide, node.lane)
        .portable(machine_.registers_[constant], &node.immediate, nullptr, nullptr, 1, {});
    return constant;
  }

  Parameters laneStrideOf(const Stream& stream) const {
    return {
        .numbers = {schedule_.lane ? static_cast<uint64_t>(stream.strides[*schedule_.lane]) : 0}};
  }
  bool isDense(const Stream& stream) const {
    const uint64_t stride = laneStrideOf(stream).numbers[0];
    return stride == 0 || stride == stream.elementBytes;
  }

  /// An output's element is loaded where its address last changes, and then stays in its register.
  Register addLoad(const Node& node) {
    const Stream& stream = graph_.streams[node.immediate];
    Steps& steps = entryOf(stream.loops());
    const Register elements = address(steps, node.immediate);
    if (isDense(stream) && stream.elementBytes == bytesOf(node.lane) && !node.readsOutput) {
      return elements;
    }
    return call(steps, loadKernel(stream.elementBytes, isDense(stream)), countOf(stream.loops()),
                newStrip(node.lane), {elements}, laneStrideOf(stream));
  }

  void addOutput(const Output& output) {
    const Stream& stream = graph_.streams[output.stream];
    const Count count = countOf(stream.loops());
    const size_t level = levelOf(stream.loops());
    const Register value = schedule_.folds()    ? addFold(output)
                           : level < innermost_ ? addCarry(output, count)
                                                : valueOf(output.after, count);
    Steps& steps = machine_.levels_[level].leave;
    call(steps, storeKernel(stream.elementBytes, isDense(stream)), count,
         address(steps, output.stream), {value}, laneStrideOf(stream));
  }

  Register addFold(const Output& output) {
    const Register strip = valueOf(*graph_.foldedInto(output), Count::Current);
    return call(machine_.levels_[innermost_].leave, graph_.nodes[output.after].kernels.fold,
                Count::Current, values_[*output.before], {strip});
  }

  /// Hands the new value to the next iteration, by trading strips with the old one.
  Register addCarry(const Output& output, Count count) {
    const Node& node = graph_.nodes[output.after];
    const auto yieldsIt = [&](const Output& other) { return other.after == output.after; };
    const bool isRewrittenEachTime = node.kind == Node::Kind::Call && node.readsOutput;
    Register fresh = valueOf(output.after, count);
    if (!isRewrittenEachTime || llvm::count_if(graph_.outputs, yieldsIt) > 1) {
      fresh = call(machine_.levels_[innermost_].leave, resizeKernel(node.lane, node.lane), count,
                   newStrip(node.lane), {fresh});
    }
    const Register carried =
        output.before && live_[*output.before] ? values_[*output.before] : newStrip(node.lane);
    swaps_.push_back({.kind = Step::Kind::Swap, .result = carried, .operands = {fresh}});
    return carried;
  }

  Machine& machine_;
  const Graph& graph_;
  const Schedule& schedule_;
  InstructionSet instructions_;
  size_t innermost_;
  std::vector<bool> live_ = graph_.liveNodes();
  std::vector<Register> values_;
  std::vector<std::optional<Register>> splats_;
  Steps swaps_;
};

Machine::Machine(const Graph& graph, const Schedule& schedule, InstructionSet instructions)
    : schedule_(schedule), counts_{1, 1, static_cast<size_t>(schedule.stripLength)} {
  MachineBuilder(*this, graph, instructions).build();
}

bool Machine::run(const Box& box) {
  llvm::copy(box.begin, position_.begin());
  for (Cursor& cursor : cursors_) {
    if (cursor.anchor != nullptr) cursor.base = *cursor.anchor;
    if (!cursor.startsAtBox) continue;
    cursor.bias = 0;
    for (const auto& [loop, stride] : cursor.strides) cursor.bias -= stride * box.begin[loop];
  }
  return runLevel(0, box);
}

bool Machine::runLevel(size_t level, const Box& box) {
  if (!runSteps(levels_[level].enter)) return false;
  if (level < schedule_.order.size()) {
    const unsigned loop = schedule_.order[level];
    const bool isLane = loop == schedule_.lane;
    const int64_t step = isLane ? schedule_.stripLength : 1;
    const int64_t end = box.end[loop];
    for (int64_t index = box.begin[loop]; index < end; index += step) {
      position_[loop] = index;
      if (isLane) counts_[static_cast<size_t>(Count::Current)] = std::min(step, end - index);
      if (!runLevel(level + 1, box)) return false;
    }
  }
  return runSteps(levels_[level].leave);
}

inline bool Machine::runSteps(const std::vector<Step>& steps) {
  void** registers = registers_.data();
  for (const Step& step : steps) {
    const auto [a, b, c] = step.operands;
    if (step.kind == Step::Kind::Call) {
      if (!step.kernel(registers[step.result], registers[a], registers[b], registers[c],
                       counts_[static_cast<size_t>(step.count)], step.parameters)) {
        return false;
      }
    } else if (step.kind == Step::Kind::Address) {
      const Cursor& cursor = cursors_[step.cursor];
      int64_t offset = cursor.bias;
      for (const auto& [loop, stride] : cursor.strides) offset += stride * position_[loop];
      registers[step.result] = cursor.base + offset;
    } else {
      std::swap(registers[step.result], registers[a]);
    }
  }
  return true;
}

}  // namespace oplens::exec::fast
