// Breaks Python expressions into lines, much as Black does.
#pragma once

#include <string>
#include <vector>

#include "core/source/basics.h"

namespace oplens::spec {

struct PythonText {
  std::string opener;  ///< All of a word; else up to the bracket, as in `cast(` or `A[`.
  std::vector<PythonText> items;
  std::string closer;
  /// For a chain of operations: the operator before each item but the first. Its brackets are
  /// empty unless precedence needs them.
  std::vector<std::string> operators;

  static PythonText word(std::string text) { return {.opener = std::move(text)}; }
  static PythonText call(const std::string& callee, std::vector<PythonText> arguments) {
    return {callee + "(", std::move(arguments), ")"};
  }

  std::string onOneLine() const;
  /// Whole lines: `prefix`, this, `suffix`.
  std::string lines(size_t indent, StringRef prefix = {}, StringRef suffix = {}) const;
};

}  // namespace oplens::spec
