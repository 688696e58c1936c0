#pragma once

#include <memory>

#include "lsp/features/analysis.h"
#include "tests/support/marked_text.h"

namespace oplens::test {

/// Marked IR, analysed.
struct MarkedIr : MarkedText {
  explicit MarkedIr(StringRef marked, std::optional<Release> target = std::nullopt)
      : MarkedText(marked), settings{.target = target}, analysis(lsp::analyzeIr(text, settings)) {}

  Offset cursor() const { return points.at(0); }
  Range whole() const { return Range::at(0, text.size()); }

  FileSettings settings;
  std::unique_ptr<lsp::Analysis> analysis;
};

/// A function around the body, with the tensors `%a`, `%b` and `%c` of a matmul and a scalar `%s`.
inline std::string inFunction(StringRef body) {
  return "func.func @f(%a: tensor<2x3xi8>, %b: tensor<3x4xi8>, %c: tensor<2x4xi32>, %s: f32) {\n "
         " " +
         body.str() + "\n  return\n}\n";
}

inline const std::string kMatmulOperands =
    " ins(%a, %b : tensor<2x3xi8>, tensor<3x4xi8>) outs(%c : tensor<2x4xi32>) -> tensor<2x4xi32>";

}  // namespace oplens::test
