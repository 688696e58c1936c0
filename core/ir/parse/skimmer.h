// Reads the text of an op whose grammar is not known, for the values, symbols, successors and
// regions in it. In
//
//   acme.loop %i in %range { ... }
//
// `%range` is in scope, so it is a use; `%i` is not, so it is taken for an argument of the region.
#pragma once

#include "core/ir/parse/op_parser.h"

namespace oplens::ir {

/// From the cursor, wherever in the op that stands.
void skimRestOfOp(OpParser& parser, Draft& draft);
/// The same after a syntax error.
void skimBrokenOp(OpParser& parser, Draft& draft);
/// Skips text until `isDone` outside all brackets, and adds its values to the group. False if the
/// op ends first, or holds a region, or a value when there is no group.
bool skipDirectiveText(OpParser& parser, Group* values, function_ref<bool()> isDone);

}  // namespace oplens::ir
