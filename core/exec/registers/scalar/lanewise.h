#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "core/exec/fast/aligned_bytes.h"
#include "core/exec/fast/kernels/kernel.h"
#include "core/exec/scalar/apply.h"

namespace oplens::exec::registers {

/// One scalar op as the kernels that a strip would run, for a vector or for a single value. Values
/// are in the lanes of fast/kernels/kernel.h.
class Lanewise {
 public:
  /// Nothing for an op with a flag, a rounding mode or a second result.
  static std::optional<Lanewise> of(const Operation& operation, ArrayRef<ScalarType> operands,
                                    size_t maxCount);

  /// False if a lane gives poison or undefined behaviour. `out` overlaps no operand.
  bool run(void* out, const void* a, const void* b, const void* c, size_t count) {
    void** strips = pointers_.data();
    strips[0] = const_cast<void*>(a);
    strips[1] = const_cast<void*>(b);
    strips[2] = const_cast<void*>(c);
    strips[kResult] = out;
    for (const Call& call : calls_) {
      const auto [x, y, z] = call.operands;
      if (!call.kernel(strips[call.result], strips[x], strips[y], strips[z], count,
                       call.parameters)) {
        return false;
      }
    }
    return true;
  }
  /// Whether it is one commutative kernel, which can reduce a whole strip.
  bool canFold() const { return fold_ != nullptr; }
  void fold(void* total, const void* values, size_t count) const {
    fold_(total, values, nullptr, nullptr, count, calls_.front().parameters);
  }
  /// Whether it runs at vector speed and cannot fail, so that spare lanes do no harm.
  bool isCheap() const { return isCheap_; }

 private:
  static constexpr unsigned kResult = 3;

  struct Call {
    fast::KernelFunction kernel = nullptr;
    unsigned result = 0;
    std::array<unsigned, 3> operands{};
    fast::Parameters parameters;
  };

  std::vector<Call> calls_;
  std::vector<fast::AlignedBytes> scratch_;
  /// The three operands, the result, and then the scratch strips.
  std::vector<void*> pointers_ = std::vector<void*>(kResult + 1);
  fast::KernelFunction fold_ = nullptr;
  bool isCheap_ = true;
};

}  // namespace oplens::exec::registers
