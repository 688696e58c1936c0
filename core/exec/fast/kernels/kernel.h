// A kernel does one thing to a strip of values. Each value is the bits of an element in a lane of
// 32 or 64 bits, with the unused high bits zero.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/exec/scalar/libm.h"
#include "core/types/scalar_type.h"

namespace oplens::exec::fast {

enum class InstructionSet : uint8_t { Portable, Avx2 };

InstructionSet bestInstructionSet();

enum class Lane : uint8_t { Narrow, Wide };

constexpr unsigned bitsOf(Lane lane) { return lane == Lane::Wide ? 64 : 32; }
constexpr size_t bytesOf(Lane lane) { return bitsOf(lane) / 8; }

/// What a kernel needs beside its strips. kernels.h says which of these each one reads.
struct Parameters {
  std::array<uint64_t, 3> numbers{};
  double low = 0;
  double high = 0;
  LibmFunction libm{};
  /// For `interpretKernel`, which calls the exact engine.
  ScalarOp op = ScalarOp::AddI;
  ScalarType resultType;
  std::array<ScalarType, 3> operandTypes{};
};

/// `out` overlaps no input. False if a value gives poison or undefined behaviour.
using KernelFunction = bool (*)(void* out, const void* a, const void* b, const void* c,
                                size_t count, const Parameters& parameters);

/// One kernel, compiled for each instruction set.
struct Kernel {
  KernelFunction portable = nullptr;
  KernelFunction avx2 = nullptr;

  explicit operator bool() const { return portable != nullptr; }
  KernelFunction on(InstructionSet set) const {
    return set == InstructionSet::Avx2 ? avx2 : portable;
  }
};

}  // namespace oplens::exec::fast
