#pragma once

#include <cstdint>
#include <memory>

#include "core/exec/registers/program.h"

namespace oplens::exec::registers {

/// Offers a loop, or a structured op, to the strip kernels each time that it starts. It is lifted
/// to a `Nest` (nest.h) the first time.
class StripNest {
 public:
  /// `level` is that of the code inside.
  StripNest(const Program& program, const ir::Op& op, unsigned level);
  StripNest(const Program& program, const ir::Block& header, unsigned level);
  StripNest(StripNest&&) noexcept;
  ~StripNest();

  /// Gives how many iterations of the outermost loop it ran; with 0, it has had no visible effect.
  /// Only `scf.for`, `affine.for` and a loop of branches may have iterations left. For a loop of
  /// branches, it then advances the counter.
  uint64_t run(Register* r, Activation& activation) {
    if (pause_ == 0) return attempt(r, activation);
    --pause_;
    return 0;
  }

 private:
  class Runner;

  uint64_t attempt(Register* r, Activation& activation);

  const Program* program_;
  const ir::Op* op_ = nullptr;
  const ir::Block* header_ = nullptr;
  unsigned level_;
  std::unique_ptr<Runner> runner_;
  /// A nest that is declined again and again is offered less and less often.
  uint64_t pause_ = 0;
  unsigned refusals_ = 0;
};

}  // namespace oplens::exec::registers
