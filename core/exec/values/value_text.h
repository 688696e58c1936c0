// Values as text.
#pragma once

#include <string>

#include "core/exec/values/view.h"

namespace oplens::exec {

/// A float has the fewest digits that read back the same in its own type: `0.1`, `-32`, `1e+20`,
/// `-0`, `nan`, `-inf`. A complex number is `1-2i`.
std::string scalarText(const Scalar& value);
/// As in `run --format json`: `0.5`, `-0.0`, `"nan"`, `[1.0, -2.0]`. A float is its exact value.
std::string scalarJson(const Scalar& value);

/// `2x3xf32`, or `f32` for rank 0.
std::string valueTypeText(const View& view);
/// Whether a dense view has several elements, all with the same bits.
bool isSplat(const View& view);
/// As `--input` takes it, and as short as it can be: `2x2xi8=1,2,3,4`, `4x16xi8=-1`. The view
/// must be dense.
std::string valueText(const View& view);
/// The same, with a long run of one element written as a repetition: `64xf32=40*0,1,23*0`.
std::string shortValueText(const View& view);
/// Aligned rows, each indented and ended; a big tensor shows only its edges.
std::string tableText(const View& view);

}  // namespace oplens::exec
