// Takes apart the snippets of C++ that ODS records hold. All but `compact` expect compact text.
#pragma once

#include <optional>
#include <string>

#include "core/source/basics.h"

namespace oplens::tablegen::ods {

/// Without blanks and comments.
std::string compact(StringRef code);
/// `Type` for `::mlir::Type`.
StringRef unqualified(StringRef name);
/// Splits at each separator outside brackets. Empty for an empty text.
SmallVector<StringRef, 4> splitOutsideBrackets(StringRef code, StringRef separator);
/// If the code starts with a bracket, takes it off up to its partner and gives what is between.
std::optional<StringRef> takeBracketed(StringRef& code, char opener);

/// `name<type>(arguments)`.
struct Call {
  StringRef name;  ///< With its qualifiers.
  StringRef type;
  StringRef arguments;
};
std::optional<Call> takeCall(StringRef& code);

/// Turns casts into methods, so that an expression reads from left to right:
/// `::llvm::cast<T>($_self).getRank()>1` becomes `$_self.cast<T>().getRank()>1`.
std::string asMethodCalls(StringRef code);

}  // namespace oplens::tablegen::ods
