#include "core/ir/fresh_names.h"

#include "core/ir/lexer.h"

namespace oplens::ir {

std::string FreshNames::take(StringRef stem) {
  if (!taken_) {
    taken_.emplace();
    Lexer lexer(text_);
    for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
      if (token.kind == Tok::ValueId) taken_->insert(token.range.in(text_));
    }
  }
  std::string name = stem.str();
  while (!taken_->insert(name).second) name = formatted("{0}_{1}", stem, ++lastNumber_[stem]);
  return name;
}

}  // namespace oplens::ir
