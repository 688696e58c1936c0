// Where a small vector lies among the registers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/exec/registers/scalar/code.h"
#include "core/exec/values/view.h"

namespace oplens::exec::registers {

/// Its lanes are in row-major order and have 4 or 8 bytes each, as kernels take them. An `OriginId`
/// for each follows, which counts only while the header's `undefined` is set. A number is a vector
/// of one lane in the same way, with both parts inside its own register.
struct Lanes {
  /// A larger vector stays in its slot, and its ops run on strips.
  static constexpr int64_t kMaxCount = 4096;
  /// There is room for a multiple of this, which is what a kernel's vectorized loop takes at once.
  static constexpr uint32_t kPadding = 32;

  RegisterId header = 0;
  // Bytes from the first register.
  uint32_t data = 0;
  uint32_t origins = 0;
  uint32_t count = 0;
  uint32_t laneBytes = 0;
  ScalarType element;

  static uint32_t laneBytesOf(ScalarType element) { return element.width() > 32 ? 8 : 4; }
  static Lanes ofNumber(TypedRegister number);

  std::byte* dataIn(Register* r) const { return reinterpret_cast<std::byte*>(r) + data; }
  OriginId* originsIn(Register* r) const {
    return reinterpret_cast<OriginId*>(reinterpret_cast<std::byte*>(r) + origins);
  }
  uint64_t bitsAt(const Register* r, size_t lane) const {
    const std::byte* from = reinterpret_cast<const std::byte*>(r) + data + lane * laneBytes;
    return laneBytes == 4 ? readWord<uint32_t>(from) : readWord<uint64_t>(from);
  }
  void setBits(Register* r, size_t lane, uint64_t bits) const {
    std::byte* to = dataIn(r) + lane * laneBytes;
    laneBytes == 4 ? writeWord(to, static_cast<uint32_t>(bits)) : writeWord(to, bits);
  }

  bool mayHavePoison(const Register* r) const { return r[header].undefined != 0; }
  bool hasPoison(Register* r) const { return mayHavePoison(r) && findPoison(r); }
  OriginId originAt(Register* r, size_t lane) const {
    return mayHavePoison(r) ? originsIn(r)[lane] : 0;
  }
  void setDefined(Register* r) const { r[header].undefined = 0; }
  /// Lets single lanes become poison, and gives their origins.
  OriginId* trackOrigins(Register* r) const {
    if (!mayHavePoison(r)) {
      r[header].undefined = 1;
      std::fill_n(originsIn(r), count, 0);
    }
    return originsIn(r);
  }
  /// For a vector of `i1`, whatever its poison.
  bool isAllTrue(Register* r) const;

  // These copy the lanes from and to a dense view with as many elements.
  void read(Register* r, const View& view, Origins& table) const;
  void write(Register* r, const View& view, const Origins& table) const;

 private:
  bool findPoison(Register* r) const;
};

/// Copies all lanes, with their poison.
void copyLanes(Register* r, const Lanes& from, const Lanes& to);

}  // namespace oplens::exec::registers
