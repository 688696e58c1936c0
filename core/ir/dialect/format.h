// Upstream's `assemblyFormat`, compiled to a tree. For example
//
//   $input (`by` $factor^)? attr-dict `:` type($input)
//
// is a sequence of an operand, an optional group, a dictionary, a literal and a type.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/lexer.h"
#include "core/source/result.h"

namespace oplens::ir {

enum class FormatKind : uint8_t {
  Sequence,  ///< Its children, in order.
  Literal,   ///< A keyword or punctuation. One that only lays text out becomes a `Blank`.
  Quoted,    ///< A string, as an argument of `custom`.

  // `$name`.
  Operand,
  Result,  ///< Only within `type`.
  Attribute,
  Region,
  Successor,
  Parameter,  ///< Of a type or an attribute.

  // The words `operands`, `results`, `regions` and `successors`.
  AllOperands,
  AllResults,
  AllRegions,
  AllSuccessors,

  Dictionary,         ///< `attr-dict`.
  KeywordDictionary,  ///< `attr-dict-with-keyword`.
  Properties,         ///< `prop-dict`.
  Type,               ///< Of its child.
  FunctionalType,     ///< From its first child to its second.
  Ref,                ///< An argument of `custom` that was read before.
  Custom,             ///< A hook, by the name in `text`; its children are its arguments.
  Optional,           ///< Two sequences: the group, and its `else` branch.
  AnyOrder,           ///< `oilist`: a sequence for each clause, which opens with a literal.
  Parameters,         ///< `params`: its children, with commas.
  Struct,             ///< Its children as `name = value`, with commas, in any order.
};

/// What a format says about the blank before an element.
enum class Blank : uint8_t {
  Usual,   ///< None before a bracket that is a literal; one before anything else.
  One,     ///< After a literal that holds a blank.
  None,    ///< After an empty literal.
  Either,  ///< After `~` or `\n`: the author decides.
};

struct FormatElement {
  FormatKind kind = FormatKind::Sequence;
  Tok token = Tok::BareId;   ///< Of a literal.
  bool isAnchor = false;     ///< Marked with `^`.
  bool isQualified = false;  ///< Within `qualified`, so never written without its name.
  /// Of a variable: its place in the definition's groups, attributes, regions, successors or
  /// parameters.
  uint16_t index = 0;
  Blank blankBefore = Blank::Usual;
  StringRef text;  ///< Of a literal, a string or a variable, or the name of a hook.
  std::vector<FormatElement> children;

  bool is(FormatKind other) const { return kind == other; }
  /// Whether the predicate holds for this element or one below it.
  bool contains(function_ref<bool(const FormatElement&)> predicate) const;
};

/// A `$name` that a format may use.
struct FormatVariable {
  StringRef name;
  FormatKind kind = FormatKind::Operand;
  uint16_t index = 0;
};

/// Gives a sequence that refers into `text`. The problem's range is in `text` too.
Result<FormatElement> compileFormat(StringRef text, ArrayRef<FormatVariable> variables);

}  // namespace oplens::ir
