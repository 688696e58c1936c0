#pragma once

#include <cstdint>
#include <memory>

#include "core/exec/registers/program.h"

namespace oplens::exec::registers {

/// Offers a loop, or a structured op, to the strip kernels each time that it starts. It is looked
/// at when it first does. See nest.h.
class StripNest {
 public:
  /// `level` is that of the code inside.
  StripNest(const Program& program, const ir::Op& op, unsigned level);
  StripNest(const Program& program, const ir::Block& header, unsigned level);
  StripNest(StripNest&&) noexcept;
  ~StripNest();

  /// How many iterations of the outermost loop it ran. With 0, the program is as good as untouched.
  /// Only `scf.for`, `affine.for` and a loop of branches are ever left with some to do; the last
  /// then has its counter advanced.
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
