// The shortest way to write an op, as text with holes between backquotes:
//
//   tensor.extract `%source`[`%indices`] : `!source`
//
//   %g  !g     the values of the group g, and their types; g may be `operands` or `results`
//   >g  ->g    its types as the results of a function type; the same with an arrow, or nothing
//   =a|b       the first of these that suits the op
//   ~a         `a`, which is edited together with each hole like it
//   *a         `a` for each dimension of the op's shaped operand
//   +x  ?T     a new name such as `%x`; a value in scope of that type
//   @  @+  ^   a symbol, a new symbol, a block
//   (  )       around a part that is left out if it has an empty group, or does not suit the op
//   .          where the cursor ends
//   a word     what follows from the operands' types, such as `maps`; see op_snippet.cpp
#pragma once

#include <string>

#include "core/ir/dialect/dialect_set.h"

namespace oplens::lsp {

/// What follows the op's name. It ends early at syntax that only a dialect's C++ knows.
std::string patternOf(const ir::OpDefinition& op, const ir::DialectSet& dialects, Release release);

}  // namespace oplens::lsp
