#pragma once

#include "core/ir/lit/directive.h"

namespace oplens::lsp {

/// What FileCheck asks of a pattern under this kind of directive.
inline StringRef meaningOf(ir::lit::DirectiveKind kind) {
  using enum ir::lit::DirectiveKind;
  switch (kind) {
    case Plain:
      return "Must match somewhere after the previous match.";
    case Next:
      return "Must match on the line after the previous match.";
    case Same:
      return "Must match on the line of the previous match.";
    case Not:
      return "Must not match between the matches before and after it.";
    case Dag:
      return "Must match, in any order with the -DAG lines next to it.";
    case Label:
      return "Is matched first, and bounds the output that the directives around it see.";
    case Empty:
      return "The line after the previous match must be empty.";
    case Count:
      return "Must match this many times, one after another.";
  }
  return {};
}

}  // namespace oplens::lsp
