// Templates, and the quoting that keeps a spec's text from being read as TableGen or C++.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "core/source/basics.h"

namespace oplens::spec::codegen {

using Substitution = std::pair<StringRef, std::string>;

/// Replaces each `@name@`, in one pass. A value that has a line to itself is indented as that line
/// is, and if it is empty the line is dropped.
std::string fillTemplate(StringRef text, ArrayRef<Substitution> values);

/// With its quotes.
std::string cppString(StringRef text);
std::string cppInteger(int64_t value);
/// A TableGen string of any number of lines, with its delimiters.
std::string tableGenText(StringRef text);
/// `//` lines, which both languages have.
std::string commentLines(StringRef text);

}  // namespace oplens::spec::codegen
