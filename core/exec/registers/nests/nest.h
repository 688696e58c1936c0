// A loop nest of the IR in the form of one structured op. Take a tiled matmul:
//
//   scf.for %i ... { scf.for %j ... { scf.for %k ... {
//     %a = tensor.extract_slice %A[%i, %k] [8, 8] [1, 1]
//     ...
//     linalg.matmul ins(%a, %b) outs(%c)
//
// It has six loops, three of them the matmul's. The root `%A` is read at [i + m, k + kk], and the
// body is the matmul's. The same nest results from loads and stores in six loops, or from vectors.
#pragma once

#include <optional>
#include <vector>

#include "core/exec/registers/nests/index_program.h"
#include "core/exec/registers/program.h"
#include "core/types/scalar_program.h"

namespace oplens::exec {
struct Machine;
}

namespace oplens::exec::registers {

struct Nest {
  /// A tensor or a memref that exists when the nest starts.
  struct Root {
    const ir::Value* value = nullptr;
    bool isWritten = false;
    /// It stands for its whole allocation, as one dim: the source of a `reinterpret_cast`.
    bool isFlat = false;
    /// For a structured op by itself: a tensor that it writes is this operand, and then this
    /// result.
    const ir::Use* init = nullptr;
    const ir::Value* result = nullptr;
  };

  /// Elements of a root, or else a register: a number that the nest reads, or that it carries.
  struct Operand {
    ScalarType element;
    std::optional<unsigned> root;
    SmallVector<IndexId, 4> index;
    RegisterId id = 0;
    /// The op to report to `Races` for this access, if any.
    const ir::Op* noted = nullptr;
    /// It is not read just before the writes of the same point, so no output may be in its buffer.
    bool mustNotAlias = false;
    bool isRead = false;
    /// The whole root, in which the body looks elements up. It has no index.
    bool isTable = false;
  };

  IndexProgram indices;
  std::vector<Root> roots;
  /// Inputs, then outputs.
  std::vector<Operand> operands;
  unsigned inputCount = 0;
  ScalarProgram body;
  /// A bit for each loop whose iterations must write different elements.
  uint64_t parallelLoops = 0;
  /// And for those over the lanes of a vector, all of which are read before any is written.
  uint64_t laneLoops = 0;
  /// Whether the program reads lanes that the nest does not, which may still race.
  bool skipsLanes = false;
  /// Whether the innermost statement is a whole tile or vector, and not one element.
  bool hasTiles = false;
  /// For a loop of branches, which goes on from the counter's register.
  std::optional<IndexId> branchCounter;
};

// These give nothing if the loop or op cannot be expressed as a `Nest`. `level` is that of the code
// inside it. The outermost loop of `scf.for`, `affine.for` or a header starts at the value that its
// counter has in its register.

/// A loop, or a structured op by itself.
std::optional<Nest> liftNest(Machine& machine, const Program& program, const ir::Op& op,
                             unsigned level);
std::optional<Nest> liftNest(Machine& machine, const Program& program, const ir::Block& header,
                             unsigned level);

}  // namespace oplens::exec::registers
