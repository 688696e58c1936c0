// The values of `--input` and `--expect`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/exec/values/view.h"
#include "core/source/result.h"

namespace oplens::exec {

/// `2x3xf32=iota` in its parts. Any may be missing: `f32`, `2x3xf32`, `@a.npy`, `0.5`.
struct ValueSpec {
  std::optional<ScalarType> element;
  std::optional<Indices> shape;
  /// Elements, `iota`, `random`, or `@` and a path. It points into the text that was split.
  std::optional<StringRef> content;

  static Result<ValueSpec, std::string> split(StringRef text);
};

/// `-7`, `0xFF`, `true`, `2.5e3`, `nan`, `1-2i`.
Result<Scalar, std::string> parseScalar(StringRef text, ScalarType type);

/// Fills a dense view from a list of elements, a single one, `iota` or `random`. The same seed
/// gives the same random elements on any machine. Gives the reason if it cannot.
std::optional<std::string> fillFrom(const View& view, StringRef content, uint64_t seed);

/// Fills a dense view with small whole numbers that are easy to follow. None is 0 or negative, so
/// that dividing by them or taking their logarithm is harmless.
void fillMadeUp(const View& view, uint64_t seed);

}  // namespace oplens::exec
