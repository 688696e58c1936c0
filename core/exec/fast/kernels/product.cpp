#include <cstring>

#include "core/exec/fast/kernels/compile.h"

namespace oplens::exec::fast {
namespace {

template <typename T>
struct ProductLoop {
  /// Six rows of two vectors: with the two vectors of `b`, one of `a` and a product, that is all
  /// 16 registers of x86-64.
  template <size_t VectorBytes>
  [[gnu::always_inline]] static void addTile(T* out, const T* a, const T* b, size_t depth,
                                             size_t aPitch, size_t pitch) {
    // g++ drops the attribute from an alias declaration.
    typedef T Vector __attribute__((vector_size(VectorBytes)));  // NOLINT(modernize-use-using)
    constexpr size_t kLanes = VectorBytes / sizeof(T);
    Vector left[kProductRows];
    Vector right[kProductRows];
#pragma GCC unroll 6
    for (size_t row = 0; row < kProductRows; ++row) {
      std::memcpy(&left[row], out + row * pitch, VectorBytes);
      std::memcpy(&right[row], out + row * pitch + kLanes, VectorBytes);
    }
    for (size_t k = 0; k < depth; ++k) {
      Vector bLeft;
      Vector bRight;
      std::memcpy(&bLeft, b + k * pitch, VectorBytes);
      std::memcpy(&bRight, b + k * pitch + kLanes, VectorBytes);
#pragma GCC unroll 6
      for (size_t row = 0; row < kProductRows; ++row) {
        const T factor = a[row * aPitch + k];
        left[row] += factor * bLeft;
        right[row] += factor * bRight;
      }
    }
#pragma GCC unroll 6
    for (size_t row = 0; row < kProductRows; ++row) {
      std::memcpy(out + row * pitch, &left[row], VectorBytes);
      std::memcpy(out + row * pitch + kLanes, &right[row], VectorBytes);
    }
  }

  template <size_t VectorBytes>
  [[gnu::always_inline]] static bool run(void* out, const void* a, const void* b, const void* /*c*/,
                                         size_t depth, const Parameters& parameters) {
    const auto [rows, columns, aPitch] = parameters.numbers;
    const size_t pitch = productPitch(columns);
    for (size_t column = 0; column < columns; column += 2 * VectorBytes / sizeof(T)) {
      for (size_t row = 0; row < rows; row += kProductRows) {
        addTile<VectorBytes>(static_cast<T*>(out) + row * pitch + column,
                             static_cast<const T*>(a) + row * aPitch,
                             static_cast<const T*>(b) + column, depth, aPitch, pitch);
      }
    }
    return true;
  }
};

}  // namespace

Kernel productKernel(bool isFloat, Lane lane) {
  const auto choose = []<typename T>(T) { return compile<ProductLoop<T>>(); };
  return isFloat ? forFloats(lane, choose) : forIntegers(lane, choose);
}

}  // namespace oplens::exec::fast
