#include "core/ir/fresh_names.h"

#include "core/ir/lexer.h"
#include "core/source/text.h"

namespace oplens::ir {

/// Only a line that seems to hold a new such name is lexed, which spares most of a large text.
void FreshNames::collectNamesLike(StringRef start) {
  if (!starts_.insert(start).second) return;
  for (size_t at = 0; (at = text_.find(start.back(), at + 1)) != StringRef::npos;) {
    const StringRef rest = text_.drop_front(at + 1 - start.size());
    if (!rest.starts_with(start) || taken_.contains(Lexer(rest).next().range.in(rest))) continue;
    const Range line = lineAt(text_, at);
    Lexer lexer(text_, line);
    for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
      const StringRef name = token.range.in(text_);
      if (token.kind == Tok::ValueId && name.starts_with(start)) taken_.insert(name);
    }
    at = line.end;
  }
}

std::string FreshNames::take(StringRef stem) {
  collectNamesLike(stem.take_front(2));
  std::string name = stem.str();
  while (!taken_.insert(name).second) name = formatted("{0}_{1}", stem, ++lastNumber_[stem]);
  return name;
}

}  // namespace oplens::ir
