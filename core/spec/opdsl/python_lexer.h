// Cuts Python into logical lines of tokens: enough to read an op and to step over all the rest.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/source/result.h"

namespace oplens::spec::python {

struct Token {
  enum class Kind : uint8_t { Name, Number, String, Operator };

  Kind kind = Kind::Operator;
  StringRef text;
  Range range;
  /// How many brackets are open around it. A bracket does not count itself.
  unsigned depth = 0;

  bool isName() const { return kind == Kind::Name; }
};

/// A statement's physical lines, joined by brackets, strings or backslashes. Never empty.
struct Line {
  unsigned indent = 0;
  std::vector<Token> tokens;
  /// A string or bracket that does not close, or a character that Python does not have.
  std::optional<Problem> problem;

  Range range() const { return tokens.front().range.through(tokens.back().range); }
  bool startsWith(StringRef word) const { return tokens.front().text == word; }
};

struct Lines {
  std::vector<Line> lines;
  std::vector<Range> comments;
};

Lines splitLines(StringRef text);

bool isKeyword(StringRef word);
/// An ASCII identifier that is not a keyword.
bool isPlainName(StringRef word);

}  // namespace oplens::spec::python
