// The syntax of the notation that ops are defined in (docs/definitions.md): records of fields,
// whose values are lists of terms.
//
//   op my.scale                                    a record
//   operands input: tensor element(float), by*     a field with two items; `input` has two terms
//   format $input `by` $by attr-dict `:`           a field that goes on in the indented line
//     type(operands)
#pragma once

#include <string>
#include <vector>

#include "core/source/result.h"

namespace oplens::ir::notation {

struct Field {
  StringRef key;
  StringRef value;  ///< With its continuation lines.
};

/// The parts of the text between empty lines, without the comment lines that open them.
std::vector<StringRef> recordsOf(StringRef text);
/// The first field gives the record's kind and name.
SmallVector<Field, 8> fieldsOf(StringRef record);
/// A value of several lines, without the indent of its continuation lines.
std::string paragraphsOf(StringRef value);
/// The reverse: `key` and the text as one field, with its line break. Empty for an empty text.
std::string field(StringRef key, StringRef text);

/// `word`, `"string"` or `word(term, ...)`.
struct Term {
  StringRef word;  ///< A string keeps its quotes.
  std::vector<Term> arguments;

  /// The word, or what the string stands for.
  std::string text() const;
};

/// `head`, `head: term term ...` or `head = term`.
struct Item {
  Term head;
  std::vector<Term> terms;
};

/// A list with commas. The error is a message.
Result<std::vector<Item>, std::string> itemsOf(StringRef value);
/// Any text as a string term.
std::string quoted(StringRef text);

}  // namespace oplens::ir::notation
