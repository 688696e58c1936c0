#pragma once

#include <cstdint>

namespace oplens {

/// All but `Ir` define ops.
enum class Language : uint8_t { Ir, Yaml, OpDsl, Tc, Formula };

}  // namespace oplens
