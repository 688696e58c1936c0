// The register program: how the fast engine runs a function.
//
//   scalar/      numbers in registers, and the instructions that compute with them
//   compiler     lowers the function once: each op becomes an instruction, or none
//   control, affine, memory, structured
//                the instructions of those ops
//   vectors/     and those of vector ops
//   fusion       finds the large tensors that need not be made
//   nests/       hands whole loop nests to the strip kernels of fast/
//   activation   is one call: the registers, beside the interpreter's frame
//
// A number lives in the register that its value's slot names, and a small vector in a run of
// registers (lanes.h). Anything else (a tensor, a memref, a complex number) stays in the frame's
// slot, where the interpreter has it.
//
// The interpreter remains the definition. An op with no instruction of its own calls its handler,
// with the operands copied to their slots and the results copied back. An instruction covers only
// the cases in which nothing goes wrong: it checks before it writes, and if a check fails it calls
// the handler too, which then stops the run with the same message as on the exact engine.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "core/exec/registers/branch_loops.h"
#include "core/exec/registers/lanes.h"
#include "core/exec/registers/scalar/code.h"
#include "core/ir/tree.h"

namespace oplens::exec::registers {

inline bool isInRegister(const ir::Value& value) { return fitsRegister(value.type.scalar()); }

struct CompiledBlock {
  struct Edge {
    Code moves;  ///< To the arguments of the target.
    const CompiledBlock* target = nullptr;
  };

  Code code;
  /// Null if the block ends in an implicit one, or in a branch.
  const ir::Op* terminator = nullptr;
  const ir::Op* branch = nullptr;  ///< Null if there is one edge or none.
  std::vector<Edge> edges;
};

struct CompiledRegion {
  /// The entry block is first.
  std::vector<CompiledBlock> blocks;
};

/// Its instructions keep plans and scratch memory, so it belongs to one `Machine`.
struct Program {
  struct RegisterInfo {
    /// How many regions and loops lie around the code that sets the register, or its slot.
    uint16_t level = 0;
    bool isConstant = false;
    /// For a vector that is in registers: 1 + its position in `vectors`.
    uint32_t lanes = 0;
  };

  /// Null unless the value is a vector in registers.
  const Lanes* lanesOf(const ir::Value& value) const {
    const uint32_t position = info[value.slot].lanes;
    return position != 0 ? &vectors[position - 1] : nullptr;
  }

  /// The registers at the start of each call, with the constants in place. Those past the frame's
  /// slots are temporaries.
  std::vector<Register> initial;
  std::vector<RegisterInfo> info;
  std::vector<Lanes> vectors;
  /// The bytes of `initial` that the vectors occupy.
  size_t vectorBytes = 0;
  /// Counts the frame's own slots, and those through which a branch passes tensors.
  uint32_t slotCount = 0;
  /// Of the most deeply nested region.
  unsigned depth = 0;
  Origins origins;

  /// The regions that the interpreter enters: the root's, and those of ops that call a handler.
  llvm::DenseMap<const ir::Region*, std::unique_ptr<CompiledRegion>> regions;
  /// The values in registers that the root's regions use, but do not define.
  SmallVector<const ir::Value*, 0> imports;
  BranchLoops branchLoops;
  /// See fusion.h.
  llvm::DenseMap<const ir::Op*, const ir::Op*> fusions;
};

/// The numbers and vectors that an op's regions use, but do not define.
SmallVector<const ir::Value*, 0> capturesOf(const ir::Op& op);

}  // namespace oplens::exec::registers
