// Reads an op's custom form by its definition.
//
// Where C++ parses a learned op or a part of it, the reader *guesses* by the op's traits or the
// directive's name. A guess that does not fit the text draws no fault: the rest of the op is
// skimmed instead, as an unknown op is.
#pragma once

#include "core/ir/parse/op_parser.h"

namespace oplens::ir {

/// With the cursor after the name of an op that has a definition. Sets `Op::reading`.
void readCustomForm(OpParser& parser, Draft& draft);

}  // namespace oplens::ir
