#include "core/ir/parse/term_parser.h"
#include "core/types/feature.h"

namespace oplens::ir {

Attr TermParser::location() {
  const Offset begin = in_.bump().begin;
  in_.expect(Tok::LParen);
  locationBody();
  in_.expect(Tok::RParen);
  return asWritten(AttrKind::Location, begin);
}

void TermParser::locationBody() {
  const Cursor::Level level(in_);
  const Offset begin = in_.here();
  if (in_.at(Tok::HashId) && isAliasName(in_.spelling())) {
    Aliases::mention(in_, in_.bump(), true);
  } else if (in_.at(Tok::HashId)) {
    attribute();
  } else if (in_.eat(Tok::String)) {
    if (in_.eat(Tok::Colon)) return fileLocation(begin);
    if (!in_.eat(Tok::LParen)) return;
    locationBody();
    in_.expect(Tok::RParen);
  } else if (in_.eatWord("callsite")) {
    in_.expect(Tok::LParen);
    locationBody();
    in_.expectWord("at");
    locationBody();
    in_.expect(Tok::RParen);
  } else if (in_.eatWord("fused")) {
    if (in_.eat(Tok::Less)) {
      attribute();
      in_.expect(Tok::Greater);
    }
    in_.list(Tok::LSquare, Tok::RSquare, [&] { locationBody(); });
  } else if (!in_.eatWord("unknown")) {
    in_.expected("a location such as '\"file\":1:2'");
  }
}

/// What follows `"file":`.
void TermParser::fileLocation(Offset begin) {
  const auto position = [&] {
    if (!in_.eat(Tok::Integer)) in_.expected("a line or column number");
  };
  position();
  if (in_.eat(Tok::Colon)) {
    position();
    if (!in_.eatWord("to")) return;
    in_.eat(Tok::Integer);
    in_.expect(Tok::Colon);
    position();
  }
  in_.note(SpellingKind::LocationRange, in_.since(begin), releasesWith(Feature::LocationRanges));
}

}  // namespace oplens::ir
