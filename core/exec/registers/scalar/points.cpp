#include "core/exec/registers/scalar/points.h"

#include <llvm/Support/MathExtras.h>

#include "core/exec/registers/scalar/arithmetic.h"
#include "core/exec/structured/exact.h"

namespace oplens::exec::registers {
namespace {

constexpr uint64_t kPointsBetweenPolls = 1 << 14;

/// Moves an operand's elements to or from a register.
class ElementPort {
 public:
  ElementPort(const View& view, const AffineMap& map, RegisterId id)
      : addressing_(view, map),
        buffer_(*view.buffer),
        start_(view.byteAt(0)),
        bytes_(bytesOf(view.element)),
        mask_(llvm::maxUIntN(view.element.width())),
        id_(id) {}

  void load(ArrayRef<int64_t> point, Register* r, Origins& origins) const {
    const size_t byte = byteAt(point);
    const uint64_t bits = withWordOf(bytes_, [&]<typename Word>(Word) -> uint64_t {
      return readWord<Word>(buffer_.data() + byte);
    });
    r[id_] = {bits & mask_, origins.idOf(buffer_.originAt(byte, bytes_))};
  }

  void store(ArrayRef<int64_t> point, const Register* r, const Origins& origins) const {
    const size_t byte = byteAt(point);
    withWordOf(bytes_, [&]<typename Word>(Word) {
      writeWord(buffer_.data() + byte, static_cast<Word>(r[id_].bits));
    });
    buffer_.setOrigin(byte, bytes_, origins[r[id_].undefined]);
  }

 private:
  size_t byteAt(ArrayRef<int64_t> point) const {
    return start_ + addressing_.positionAt(point) * bytes_;
  }

  Addressing addressing_;
  Buffer& buffer_;
  size_t start_;
  size_t bytes_;
  uint64_t mask_;
  RegisterId id_;
};

}  // namespace

bool runPoints(const LoopNest& nest, const PointCode& code, KeepGoing keepGoing) {
  SmallVector<ElementPort, 4> loads;
  SmallVector<ElementPort, 2> stores;
  for (const auto [view, map, argument] : llvm::zip(nest.operands, nest.maps, code.arguments)) {
    if (argument) loads.emplace_back(view, map, *argument);
  }
  for (const auto [view, map, yield] :
       llvm::zip_equal(nest.outputs(), nest.maps.drop_front(nest.inputCount), code.yields)) {
    stores.emplace_back(view, map, yield);
  }
  double pointCount = 1;
  for (const int64_t size : nest.sizes) pointCount *= static_cast<double>(size);

  Indices point(nest.sizes.size(), 0);
  uint64_t done = 0;
  do {
    for (const ElementPort& port : loads) port.load(point, code.registers, *code.origins);
    code.body(point);
    for (const ElementPort& port : stores) port.store(point, code.registers, *code.origins);
    ++done;
    if (done % kPointsBetweenPolls == 0 && !keepGoing(static_cast<double>(done) / pointCount)) {
      return false;
    }
  } while (advance(point, nest.sizes));
  return true;
}

bool runPoints(const LoopNest& nest, Range where, ArrayRef<Range> ranges, KeepGoing keepGoing) {
  using Kind = ScalarInstruction::Kind;
  const ScalarProgram& body = *nest.body;
  std::vector<Register> registers(body.instructions.size());
  Origins origins;
  PointCode points{.registers = registers.data(), .origins = &origins, .yields = body.yields};
  SmallVector<std::pair<RegisterId, unsigned>, 4> loopIndices;
  Code code;
  for (const auto [position, step] : llvm::enumerate(body.instructions)) {
    const auto id = static_cast<RegisterId>(position);
    if (step.kind == Kind::Argument) {
      points.arguments.push_back(readsOperand(body, id) ? std::optional(id) : std::nullopt);
    }
    if (step.kind == Kind::LoopIndex) loopIndices.emplace_back(id, step.immediate);
    if (step.kind == Kind::Constant) registers[id].bits = step.bits.getZExtValue();
    if (step.kind != Kind::Apply) continue;
    SmallVector<TypedRegister, 3> operands;
    for (const ScalarId operand : step.operands)
      operands.push_back({operand, body.typeOf(operand)});
    code.instructions.push_back(
        scalarInstruction({step.op, step.type, step.immediate, ranges.empty() ? where : ranges[id]},
                          id, operands, origins));
  }
  points.body = [&](ArrayRef<int64_t> point) {
    for (const auto& [id, loop] : loopIndices) registers[id].bits = point[loop];
    code.run(registers.data(), nullptr);
  };
  return runPoints(nest, points, keepGoing);
}

}  // namespace oplens::exec::registers
