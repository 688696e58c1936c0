// What the traits of an op say of the symbol that it defines or calls, and of its function.
#pragma once

#include "core/ir/verify/check.h"

namespace oplens::ir {

/// A `Symbol` is the only one of its name, a `CallLike` op fits its callee, and a `ReturnLike` one
/// the function that holds it.
bool checkSymbolTraits(Check& check);

/// The op of that kind which the attribute names; `None` stands for a learned function. Null if it
/// has reported a fault, or cannot tell.
const Op* resolveSymbol(Check& check, StringRef attribute, OpKind kind);
/// The op passes these arguments to a function of this type, and has its results.
bool checkCallAgainst(Check& check, ArrayRef<Use> arguments, Type signature, StringRef callee,
                      Range calleeRange);

/// Null unless the function has a builtin function type.
Type signatureOf(const Op& function);
/// Where the op writes the name of the symbol that it defines.
Range placeOfName(const Op& op);

}  // namespace oplens::ir
