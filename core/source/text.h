// Small questions about a text, for code that has no need of a whole line index.
#pragma once

#include <optional>
#include <string>

#include "core/source/range.h"

namespace oplens {

inline constexpr llvm::StringLiteral kByteOrderMark = "\xEF\xBB\xBF";

/// The bytes of the character that opens the text. A byte that is not UTF-8 is a character of its
/// own, as editors show it.
unsigned characterBytes(StringRef text);

/// The line that holds the offset, without its break.
Range lineAt(StringRef text, Offset offset);
/// The lines that the range touches, with the last one's break.
Range wholeLines(StringRef text, Range range);
/// The blanks that open the line of the offset.
StringRef indentAt(StringRef text, Offset offset);
/// Whether only blanks stand before the offset on its line.
bool startsItsLine(StringRef text, Offset offset);

/// "\r\n" if the text's first line ends so, else "\n".
StringRef lineBreakOf(StringRef text);
/// Respells every LF or CRLF.
std::string withLineBreaks(StringRef text, StringRef lineBreak);

/// Insertions, deletions, replacements and swaps of neighbours, each counting one.
unsigned typoDistance(StringRef a, StringRef b);
/// The one candidate that `word` is probably a typo of; nothing if none is near or two tie.
/// By default "near" is one edit for up to four letters, else two; case counts for nothing.
std::optional<StringRef> nearMatch(StringRef word, ArrayRef<StringRef> candidates,
                                   std::optional<unsigned> maxEdits = std::nullopt);

/// "unknown rule 'x'; did you mean 'y'?", with the question only if a candidate is near.
std::string unknownName(StringRef noun, StringRef word, ArrayRef<StringRef> candidates);

/// Safe to show on one line of a terminal: control characters and stray bytes become `\xNN`.
std::string printable(StringRef text);

/// "1 input", "2 inputs". `plural` is for nouns that do not just take an s.
std::string counted(size_t count, StringRef noun, StringRef plural = {});
/// "'a', 'b' or 'c'".
std::string quotedList(ArrayRef<StringRef> items, StringRef conjunction = "or");

}  // namespace oplens
