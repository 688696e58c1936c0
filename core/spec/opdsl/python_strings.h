// Python's string literals, both ways, and the string methods that OpDSL applies to them.
#pragma once

#include <optional>
#include <string>

#include "core/source/basics.h"

namespace oplens::spec::python {

/// The value of a closed literal, prefix and quotes included. Nothing for bytes, an f-string, a
/// `\N{...}` or a malformed escape.
std::optional<std::string> stringValue(StringRef literal);

/// A docstring as `inspect.getdoc` gives it: without its margin and outer empty lines.
std::string cleanDoc(StringRef raw);

/// A literal on one line.
std::string quoted(StringRef text);
/// A triple-quoted literal whose later lines open with `margin`.
std::string docLiteral(StringRef doc, StringRef margin);

/// The class that OpDSL gives an op: `conv_2d` is `Conv2DOp`.
std::string defaultClassName(StringRef opName);

}  // namespace oplens::spec::python
