// NumPy's `.npy` files.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/exec/values/view.h"
#include "core/source/result.h"

namespace oplens::exec {

/// Versions 1 to 3, in either byte order and either C or Fortran order. The view is dense. Signed
/// integers become signless, and `bool` becomes `i1`.
///
/// NumPy saves the types of `ml_dtypes` as bare bytes. Two of them are a `bf16`; one is taken for
/// `oneByteType`, since the file does not tell the small floats and integers apart.
Result<View, std::string> readNpy(StringRef bytes, const std::shared_ptr<MemoryBudget>& budget,
                                  std::optional<ScalarType> oneByteType = std::nullopt);

/// The bytes that `numpy.save` writes for a dense view. A type that NumPy lacks is widened to one
/// that holds all of its values, as `bf16` is to `float32`; it is an error if none does.
Result<std::string> writeNpy(const View& view);

}  // namespace oplens::exec
