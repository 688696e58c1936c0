#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/exec/values/view.h"
#include "core/source/result.h"

namespace oplens::exec {

/// What to do with a number that a float type cannot hold exactly.
enum class Loss : uint8_t { Refuse, Round };

/// The values of a dense view in another type, for crossing to and from NumPy's few types. Integers
/// of one width keep their bits. Otherwise an integer type must hold each value exactly, and a real
/// type takes only complex numbers with no imaginary part.
Result<View, std::string> convertElements(const View& view, ScalarType to, Loss loss,
                                          const std::shared_ptr<MemoryBudget>& budget);

}  // namespace oplens::exec
