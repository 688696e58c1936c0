// How hovers and signature help show the definition of an op, a type or an attribute.
#pragma once

#include "core/ir/dialect/definition.h"
#include "lsp/features/answers.h"

namespace oplens::lsp {

/// The op's custom form, as in `my.scale %input (by %factor)? : type(input)`, with a parameter for
/// each variable; `active` is the one to mark, and may be null. If hooks hide the form, the op's
/// operands are listed instead: `scf.for(%lower, %upper, %step, %inits...)`.
Signature syntaxOf(const ir::OpDefinition& op, const ir::FormatElement* active = nullptr);

Prose describeDefinition(const ir::OpDefinition& op);
/// `sigil` is `!` or `#`.
Prose describeDefinition(const ir::TermDefinition& term, char sigil);

}  // namespace oplens::lsp
