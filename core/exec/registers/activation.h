#pragma once

#include <optional>
#include <vector>

#include "core/exec/interpreter/machine.h"
#include "core/exec/registers/program.h"
#include "core/exec/registers/scalar/points.h"

namespace oplens::exec::registers {

/// One call of a program, and its bridge to the interpreter.
class Activation {
 public:
  /// The frame must have the program's number of slots.
  Activation(Frame& frame, Value* slots, Program& program);
  Activation(const Activation&) = delete;
  Activation& operator=(const Activation&) = delete;

  // For the interpreter.

  /// As `Frame::runInPlace`. False, with nothing done, if the interpreter must run the region.
  bool run(const ir::Region& region, Values& values);
  /// For the region of a structured op, if it is compiled and its elements fit registers.
  std::optional<PointCode> pointCodeOf(const ir::Op& op, const LoopNest& nest);

  // For instructions.

  Frame& frame;
  RunContext& context;
  Races& races;
  Origins& origins;

  Value& slot(uint32_t position) const { return slots_[position]; }
  View* viewAt(uint32_t position) const { return std::get_if<View>(&slots_[position]); }
  /// Null unless the elements may be read.
  View* liveViewAt(uint32_t position) const {
    View* view = viewAt(position);
    return view != nullptr && view->buffer && !view->buffer->life.freedAt ? view : nullptr;
  }
  /// Gives the slot a dense tensor that nothing else sees, whose elements the caller must set. It
  /// reuses the previous iteration's tensor if that was kept.
  View& freshTensor(uint32_t position, ScalarType element, ArrayRef<int64_t> shape, Range where);
  /// Gives the slot the tensor of `use`, for writing, as `Frame::writable` would. True if it was
  /// moved there, and false if it was copied.
  bool claimTensor(const ir::Use& use, bool isLastUse, uint32_t position);

  /// Runs an op that has no regions by its handler.
  void handle(const ir::Op& op);
  /// The same for any op that lies in `depth` regions of the function.
  void handle(const ir::Op& op, ArrayRef<const ir::Value*> captures, unsigned depth);
  /// The same, but its regions are interpreted too, not run as compiled code.
  void interpret(const ir::Op& op, unsigned depth);
  /// Copies a value that is kept in registers to its slot.
  void spill(const ir::Value& value);

 private:
  void reload(const ir::Value& value);
  /// Gives the block that left the region.
  const CompiledBlock& runBlocks(const CompiledRegion& region);
  const CompiledRegion* enter(const ir::Region& region);

  Program& program_;
  Value* const slots_;
  const unsigned baseDepth_;
  std::vector<Register> registers_;
  bool isInterpreting_ = false;
};

}  // namespace oplens::exec::registers
