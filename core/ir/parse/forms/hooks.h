// The C++ behind `custom<...>`, and behind the families of ops that upstream parses in C++.
#pragma once

#include "core/ir/parse/op_parser.h"

namespace oplens::ir::forms {

/// One use of `custom<Name>(arguments)`.
struct Directive {
  OpParser& parser;
  Draft& draft;
  const FormatElement& element;
  Offset begin;  ///< Of the text of the sequence or group that it stands in.
  function_ref<Group&(const FormatElement&)> groupOf;

  /// Of an argument that is a variable, or its text if it is a string.
  StringRef name(size_t position) const { return element.children[position].text; }
  /// Of an argument `$x` or `type($x)`.
  Group& group(size_t position) const {
    const FormatElement& argument = element.children[position];
    return groupOf(argument.is(FormatKind::Type) ? argument.children.front() : argument);
  }
};

using Hook = void (*)(const Directive&);
using FamilyHook = void (*)(OpParser&, Draft&);

/// Null if there is none of this name that takes such arguments, or if it is for built-in ops only.
Hook findHook(const FormatElement& directive, const OpDefinition& op);
/// For an op with no format, by its traits or its role. May be null.
FamilyHook findFamilyHook(const OpDefinition& op, Role role);
/// What stands between one of the hook's keywords and a `(` after it.
Blank blankBeforeParenthesis(const FormatElement& directive, const OpDefinition& op,
                             StringRef word);

}  // namespace oplens::ir::forms

namespace oplens::ir {

/// Whether no part of its custom form has to be guessed or skimmed.
bool isReadExactly(const OpDefinition& op);
/// Whether the word may be a part of its custom form.
bool hasKeyword(const OpDefinition& op, StringRef word);

}  // namespace oplens::ir
