#include "core/exec/registers/scalar/code.h"

namespace oplens::exec::registers {

bool fitsRegister(ScalarType type) {
  return isSupported(type) && !type.isComplex() && type.width() > 0 && type.width() <= 64;
}

OriginId Origins::intern(Origin origin) {
  const uint64_t range = uint64_t{origin.range.begin} << 32 | origin.range.end;
  const auto [entry, isNew] =
      ids_.try_emplace({range, static_cast<unsigned>(origin.cause)}, origins_.size());
  if (isNew) origins_.push_back(origin);
  return entry->second;
}

}  // namespace oplens::exec::registers
