#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/exec/interpreter/machine.h"
#include "core/exec/registers/program.h"
#include "core/exec/scalar/apply.h"

namespace oplens::exec::registers {

/// Null if the interpreter must run the whole of it. The root must have passed its checks.
std::unique_ptr<Program> compile(Machine& machine, const ir::Op& root);

/// Thrown to give up on compiling the current op, which the interpreter then runs.
struct NotCompilable {};

class Compiler {
 public:
  Compiler(Machine& machine, const ir::Op& root, Program& program);

  Machine& machine;
  Program& program;
  const Liveness& liveness;

  // Registers.

  /// Throws `NotCompilable` unless the value is in one.
  TypedRegister registerOf(const ir::Value& value) const;
  TypedRegister registerOf(const ir::Use& use) const { return registerOf(*use.value); }
  /// The same for a value that must be an `index`.
  RegisterId indexIn(const ir::Use& use) const;
  /// The first of `count` new registers in a row.
  RegisterId temporary(size_t count = 1);
  RegisterId constant(int64_t index);
  /// For a list such as `static_sizes`, whose `kDynamic` entries stand for the operands.
  SmallVector<RegisterId, 4> mixedList(ArrayRef<int64_t> statics, ArrayRef<ir::Use> operands);

  /// Of a vector or a number. Throws `NotCompilable` unless it is in registers.
  Lanes lanesOf(const ir::Value& value) const;
  Lanes temporaryLanes(ScalarType element, size_t count);
  /// Of a vector; empty for a number.
  Indices shapeOf(const ir::Value& value) const;

  // Instructions.

  void emit(std::unique_ptr<Instruction> next) {
    open_.back()->instructions.push_back(std::move(next));
  }
  template <typename Function>
  void emitLambda(Function function) {
    emit(instruction(std::move(function)));
  }
  /// Emits an instruction that has no effect and never stops the run, outside all the loops that do
  /// not change its operands.
  void hoist(std::unique_ptr<Instruction> next, RegisterId result, ArrayRef<RegisterId> operands);
  void emitScalar(const Operation& operation, RegisterId result, ArrayRef<TypedRegister> operands);

  /// Gives each target the value of its source, all at once. The slots in `dead` lose their
  /// elements in between.
  void emitMoves(ArrayRef<ir::Use> sources, ArrayRef<ir::Value> targets,
                 ArrayRef<uint32_t> dead = {});
  /// The same for sources that are not needed again.
  void emitMoves(ArrayRef<ir::Value> sources, ArrayRef<ir::Value> targets);
  void emitRelease(ArrayRef<uint32_t> dead);

  // Regions.

  /// Collects what `fill` emits as separate code, at the current level of nesting.
  Code aside(function_ref<void()> fill);
  /// The same, one level deeper, as for the body of a loop.
  Code nested(function_ref<void()> fill);
  /// The code of a region of one block. `finish` is given its terminator, or null for an implicit
  /// one.
  Code inlined(const ir::Region& region, function_ref<void(const ir::Op* terminator)> finish);
  /// The same, and what it yields goes to the targets. A region with no block gives no code.
  Code inlined(const ir::Region& region, ArrayRef<ir::Value> targets);
  /// Compiles a region for the interpreter to enter.
  void addRegion(const ir::Region& region);
  /// An instruction that calls the op's handler, and runs its regions compiled.
  std::unique_ptr<Instruction> handled(const ir::Op& op);
  /// Emits the block's ops up to its terminator or branch, which it gives.
  const ir::Op* emitOps(const ir::Block& block);

  /// For each op that others are fused into: the code of those others, in order, with the code that
  /// frees their dead values.
  llvm::DenseMap<const ir::Op*, Code> postponed;

  /// How many regions lie around the op at hand.
  unsigned depth() const { return depth_; }
  /// The level of the code that `nested` would open.
  unsigned nextLevel() const { return open_.size(); }

 private:
  struct Move {
    const ir::Value* source;
    const ir::Value* target;
    bool isLastUse;
  };

  void emitOp(const ir::Op& op);
  void postpone(const ir::Op& op, const ir::Op& last);
  bool emitOwnInstruction(const ir::Op& op);
  bool emitArithmetic(const ir::Op& op);
  void emitMoves(ArrayRef<Move> moves, ArrayRef<uint32_t> dead);
  void emitMove(const Move& move, uint32_t from, uint32_t to);
  void placeValuesOf(const ir::Block& block);
  void placeVector(const ir::Value& value);
  void fillBlock(const ir::Block& block, CompiledBlock& compiled,
                 function_ref<const CompiledBlock*(const ir::Block*)> find);

  /// The code that is being filled at each level.
  std::vector<Code*> open_;
  unsigned depth_ = 0;
  /// By slot.
  std::vector<bool> isTensor_;
};

// Each gives false if it has no instruction for the op.

bool compileControl(Compiler& compiler, const ir::Op& op);
bool compileAffine(Compiler& compiler, const ir::Op& op);
bool compileMemory(Compiler& compiler, const ir::Op& op);
bool compileVector(Compiler& compiler, const ir::Op& op);
bool compileStructured(Compiler& compiler, const ir::Op& op);

/// Emits the loop that starts at this header. It ends before the header's second edge.
void compileBranchLoop(Compiler& compiler, const ir::Block& header);

struct LoopBounds {
  RegisterId lower = 0;
  RegisterId upper = 0;
  RegisterId step = 0;
};
/// Emits `scf.for` or `affine.for`.
void compileCountedLoop(Compiler& compiler, const ir::Op& op, LoopBounds bounds,
                        ArrayRef<ir::Use> inits);
/// Emits `scf.if` or `affine.if`.
void compileChoice(Compiler& compiler, const ir::Op& op, RegisterId condition);
/// Emits a load or a store of one element.
bool compileAccess(Compiler& compiler, const ir::Op& op, ArrayRef<RegisterId> indices);

}  // namespace oplens::exec::registers
