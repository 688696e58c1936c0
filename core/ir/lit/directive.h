// The head of a line for FileCheck: `CHECK-NEXT{LITERAL}:`.
#pragma once

#include <cstdint>
#include <optional>

#include "core/ir/lit/checkers.h"

namespace oplens::ir::lit {

enum class DirectiveKind : uint8_t { Plain, Next, Same, Not, Dag, Label, Empty, Count };

/// `-NEXT` and the others, in the order of their kinds from `Next` to `Empty`.
ArrayRef<StringRef> directiveSuffixes();

struct Head {
  StringRef prefix;
  DirectiveKind kind = DirectiveKind::Plain;
  bool isLiteral = false;
  size_t size = 0;  ///< With the colon.
};

bool isInPrefix(char c);
/// The head that opens the text, whatever its prefix. A whole word that a command enables is a
/// prefix even if it ends like a suffix.
std::optional<Head> readHead(StringRef text, const Checkers& checkers);
/// Whether the head looks meant for FileCheck although no command may enable it. lit's
/// configuration can enable a prefix too, and by custom it is in capitals.
bool looksLikeDirective(const Head& head);
/// `TODO`, `NOTE` and the like.
bool isForPeople(StringRef word);

/// A comment without its slashes and the blanks after them.
inline StringRef bodyOf(StringRef comment) { return comment.ltrim("/ \t"); }

/// Whether the comment is, or may be meant as, a line for lit or FileCheck, a split marker or the
/// header of a part. This holds even in a file with no `RUN` line.
bool isForTools(StringRef comment, const Script& script, const Checkers& checkers);

}  // namespace oplens::ir::lit
