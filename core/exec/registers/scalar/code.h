// What a register program is made of. See ../program.h for the whole design.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "core/exec/values/scalar.h"

namespace oplens::exec::registers {

/// An `Origin` as a small number. 0 means defined.
using OriginId = uint32_t;

/// The bits of a number, with the unused high bits zero.
struct Register {
  uint64_t bits = 0;
  OriginId undefined = 0;
};

using RegisterId = uint32_t;

struct TypedRegister {
  RegisterId id = 0;
  ScalarType type;
};

/// Integers, `index` and floats of up to 64 bits.
bool fitsRegister(ScalarType type);

class Origins {
 public:
  OriginId idOf(Origin origin) { return origin ? intern(origin) : 0; }
  Origin operator[](OriginId id) const { return origins_[id]; }

  Scalar toScalar(Register value, ScalarType type) const {
    return {type, llvm::APInt(type.width(), value.bits), origins_[value.undefined]};
  }
  Register toRegister(const Scalar& value) {
    return {value.bits.getZExtValue(), idOf(value.undefined)};
  }

 private:
  OriginId intern(Origin origin);

  std::vector<Origin> origins_{Origin()};
  llvm::DenseMap<std::pair<uint64_t, unsigned>, OriginId> ids_;
};

/// One call of a function. Code that only computes runs without one.
class Activation;

class Instruction {
 public:
  virtual ~Instruction() = default;
  virtual void run(Register* r, Activation* activation) = 0;
};

/// From a lambda that takes the registers, and the `Activation` if it needs one.
template <typename Function>
std::unique_ptr<Instruction> instruction(Function function) {
  struct Closure final : Instruction {
    explicit Closure(Function&& function) : function(std::move(function)) {}
    void run(Register* r, [[maybe_unused]] Activation* activation) override {
      if constexpr (std::is_invocable_v<Function&, Register*>) {
        function(r);
      } else {
        function(r, *activation);
      }
    }
    Function function;
  };
  return std::make_unique<Closure>(std::move(function));
}

/// Straight-line code. A loop or an `if` is one instruction, which holds code of its own.
struct Code {
  std::vector<std::unique_ptr<Instruction>> instructions;

  void run(Register* r, Activation* activation) const {
    for (const std::unique_ptr<Instruction>& next : instructions) next->run(r, activation);
  }
};

/// Calls a generic lambda with a value of the unsigned type that has 1, 2, 4 or 8 bytes.
template <typename Choose>
auto withWordOf(size_t bytes, Choose choose) {
  if (bytes == 4) return choose(uint32_t{});
  if (bytes == 8) return choose(uint64_t{});
  return bytes == 1 ? choose(uint8_t{}) : choose(uint16_t{});
}

template <typename Word>
Word readWord(const std::byte* from) {
  Word word;
  std::memcpy(&word, from, sizeof word);
  return word;
}

template <typename Word>
void writeWord(std::byte* to, Word word) {
  std::memcpy(to, &word, sizeof word);
}

}  // namespace oplens::exec::registers
