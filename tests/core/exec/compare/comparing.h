#pragma once

#include <string>

#include "core/exec/compare/compare.h"

namespace oplens::exec::test {

/// Compares the last entry of each text, in fewer trials than usual. A text that starts with a
/// name and a bracket is a formula. If they differ, checks that `evaluate` shows it.
Comparison compareTexts(StringRef before, StringRef after, CompareOptions options = {.trials = 26});

/// The verdict, and for `differs` the inputs: `differs: 2xi8=0,1 f32=0`.
std::string verdictOn(StringRef before, StringRef after, CompareOptions options = {.trials = 26});

/// A function of `%x`, `%y` and `%z`, as many as `arguments`, that returns `%r`. `T` in the body
/// stands for their type.
std::string scalarFunction(StringRef type, unsigned arguments, StringRef body,
                           StringRef resultType = "T");

/// With each `from` replaced; there must be one.
std::string replacing(StringRef text, StringRef from, StringRef to);

}  // namespace oplens::exec::test
