#include "formatter/ir/pieces.h"

#include "core/ir/shape_lexer.h"
#include "core/source/text.h"

namespace oplens::formatter {

std::string withoutBlanks(StringRef text) {
  std::string kept = text.str();
  std::erase_if(kept, [](char c) { return kBlanks.contains(c); });
  return kept;
}

unsigned widthOf(StringRef text) {
  unsigned width = 0;
  for (size_t i = 0; i < text.size(); ++width) {
    i += static_cast<unsigned char>(text[i]) < 0x80 ? 1 : characterBytes(text.drop_front(i));
  }
  return width;
}

Pieces::Pieces(const ir::Tokens& tokens, StringRef text, Range part)
    : tokens_(tokens), text_(text), part_(part), pieces_(tokens.end() + 1) {
  for (PieceId id = kFirst; id <= end(); ++id) pieces_[id].startsLine = tokens[id].startsLine;
}

unsigned Pieces::width(PieceId id) const {
  return isShape(id) ? widthOf(withoutBlanks(spelling(id))) : widthOf(spelling(id));
}

unsigned Pieces::writtenColumn(PieceId id, unsigned most) const {
  constexpr size_t kMostBytesPerCharacter = 4;
  const Offset end = range(id).begin;
  Offset begin = end;
  for (; begin > range(0).end && text_[begin - 1] != '\n' && text_[begin - 1] != '\r'; --begin) {
    if (end - begin > kMostBytesPerCharacter * most) return most + 1;
  }
  return widthOf(text_.slice(begin, end));
}

const ir::Op* Pieces::opStartingAt(PieceId id) const {
  const ArrayRef<ir::Statement> statements = tokens_.statements();
  size_t at = lastStatement_;
  while (at + 1 < statements.size() && statements[at + 1].first <= id) ++at;
  while (statements[at].first > id) --at;
  lastStatement_ = at;
  return statements[at].op;
}

std::optional<Range> Pieces::firstDifference(StringRef other) const {
  ir::ShapeLexer lexer(other, Range::at(0, other.size()));
  ArrayRef<Range> ourComments = comments();
  for (PieceId id = kFirst; id <= end(); ++id) {
    ir::Token theirs = lexer.next();
    for (; !ourComments.empty() && ourComments.front().begin < range(id).begin;
         ourComments = ourComments.drop_front(), theirs = lexer.next()) {
      if (ourComments.front().in(text_).rtrim(kBlanks) != theirs.range.in(other).rtrim(kBlanks)) {
        return ourComments.front();
      }
    }
    const StringRef theirSpelling = theirs.range.in(other);
    if (theirs.kind == kind(id) && theirSpelling == spelling(id)) continue;
    if (!isShape(id) || theirSpelling != withoutBlanks(spelling(id))) return range(id);
  }
  return std::nullopt;
}

}  // namespace oplens::formatter
