#include "formatter/ir/pieces.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "core/source/limits.h"
#include "core/source/text.h"

namespace oplens::formatter {
namespace {

/// A region in generic form takes two brackets for one level.
constexpr size_t kMaxOpenBrackets = 2 * size_t{kMaxNesting};

Offset startOf(StringRef text) {
  return text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
}

bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\0'; }

/// The end of the last `x` of the dimension list at `begin`, or `begin` if there is no list.
Offset endOfDimensions(StringRef text, Offset begin) {
  Offset at = begin;
  const auto eat = [&](char c) {
    while (at < text.size() && isBlank(text[at])) ++at;
    if (at == text.size() || text[at] != c) return false;
    ++at;
    return true;
  };
  Offset end = begin;
  for (bool scalable = false;;) {
    scalable |= eat('[');
    if (!eat('?') && !eat('*')) {
      const Offset digits = at;
      while (at < text.size() && llvm::isDigit(text[at])) ++at;
      if (at == digits) return end;
    }
    if (scalable && eat(']')) scalable = false;
    if (!eat('x')) return end;
    if (!scalable) end = at;
  }
}

/// The end of `<4x?xf32>` at `begin`, or `begin` if the brackets hold more than that.
Offset endOfPlainShape(StringRef text, Offset begin) {
  Offset at = begin;
  const auto skip = [&](auto belongs) {
    while (at < text.size() && belongs(text[at])) ++at;
  };
  skip(isBlank);
  if (at == text.size() || text[at] != '<') return begin;
  at = endOfDimensions(text, at + 1);
  skip(isBlank);
  if (at == text.size() || !llvm::isAlpha(text[at])) return begin;
  skip([](char c) { return llvm::isAlnum(c); });
  skip(isBlank);
  return at < text.size() && text[at] == '>' ? at + 1 : begin;
}

/// The lexer's tokens, but with each dimension list as one: `4 x f32` and `4xf32` must read alike.
/// Plain shaped types are half of the tokens of real IR, so each of those is one piece too.
class Scanner {
 public:
  explicit Scanner(StringRef text)
      : text_(text), lexer_(text, {startOf(text), static_cast<Offset>(text.size())}) {}

  void read(Piece& piece) {
    const ir::Token token = lexer_.next();
    piece.range = token.range;
    piece.kind = token.kind;
    piece.role = Role::Plain;
    piece.startsLine = token.startsLine;
    if (expectsDimensions_) {
      const Offset end = endOfDimensions(text_, token.range.begin);
      if (end != token.range.begin) extend(piece, end, Tok::Integer);
    }
    expectsDimensions_ = followsKeyword_ && token.kind == Tok::Less;
    followsKeyword_ = piece.kind == Tok::BareId && isShapedKeyword(token.range.in(text_));
    if (!followsKeyword_) return;
    if (const Offset end = endOfPlainShape(text_, token.range.end); end != token.range.end) {
      extend(piece, end, Tok::BangId);
      followsKeyword_ = false;
    }
  }

 private:
  static bool isShapedKeyword(StringRef word) {
    return word == "tensor" || word == "memref" || word == "vector";
  }

  void extend(Piece& piece, Offset end, Tok kind) {
    piece.range.end = end;
    piece.kind = kind;
    piece.role = Role::Shape;
    lexer_.seek(end);
  }

  StringRef text_;
  ir::Lexer lexer_;
  bool followsKeyword_ = false;
  bool expectsDimensions_ = false;
};

Role roleOfAngleAfter(StringRef word) {
  return llvm::StringSwitch<Role>(word)
      .Cases("tensor", "memref", "vector", "complex", "tuple", Role::Parameters)
      .Cases("dense", "dense_resource", "sparse", "opaque", "array", "strided", Role::Parameters)
      .Cases("affine_map", "affine_set", Role::Affine)
      .Default(Role::Plain);
}

Tok closerOf(Tok opener) {
  switch (opener) {
    case Tok::LParen:
      return Tok::RParen;
    case Tok::LSquare:
      return Tok::RSquare;
    case Tok::LBrace:
      return Tok::RBrace;
    case Tok::Less:
      return Tok::Greater;
    default:
      return Tok::MetadataEnd;
  }
}

/// Pairs brackets as they are read. `<` and `>` are also operators (`>=`, `=>`), so only the `<` of
/// a built-in keyword has to close.
class BracketMatcher {
 public:
  explicit BracketMatcher(Pieces& pieces) : pieces_(pieces) {}

  std::optional<Problem> add(PieceId id) {
    switch (pieces_[id].kind) {
      case Tok::Less:
        if (isNumberOrValue(id - 1)) return std::nullopt;
        pieces_[id].role = roleOfAngleAfter(pieces_.word(id - 1));
        return open(id);
      case Tok::LParen:
      case Tok::LSquare:
      case Tok::LBrace:
      case Tok::MetadataBegin:
        return open(id);
      case Tok::Equal:
        if (!open_.empty() && open_.back() == id - 1 && mayBeOperator(id - 1)) open_.pop_back();
        return std::nullopt;
      case Tok::Greater:
        if (!open_.empty() && pieces_.kind(open_.back()) == Tok::Less &&
            pieces_.kind(id - 1) != Tok::Equal) {
          pair(id);
        }
        return std::nullopt;
      case Tok::RParen:
      case Tok::RSquare:
      case Tok::RBrace:
      case Tok::MetadataEnd:
      case Tok::End:
        return close(id);
      case Tok::UnclosedString:
        return Problem{pieces_[id].range, "this string does not close on its line"};
      case Tok::UnclosedBody:
        return Problem{pieces_[id].range, "the brackets and strings after this '<' do not close"};
      default:
        return std::nullopt;
    }
  }

 private:
  /// A `<` after one of these compares, unless it opens a list such as `%a <{...}>`.
  bool isNumberOrValue(PieceId id) const {
    if (pieces_.kind(id) != Tok::ValueId && pieces_.kind(id) != Tok::Integer) return false;
    const StringRef rest = pieces_.text().drop_front(pieces_[id + 1].range.end);
    // Formatting turns one kind of gap into another, so all kinds must count alike.
    return rest.empty() || isBlank(rest.front()) || StringRef("\r\n/%").contains(rest.front());
  }

  bool mayBeOperator(PieceId id) const {
    return pieces_.kind(id) == Tok::Less && pieces_[id].role == Role::Plain;
  }

  std::optional<Problem> open(PieceId id) {
    if (open_.size() == kMaxOpenBrackets) {
      return Problem{pieces_[id].range,
                     formatted("brackets are nested more than {0} deep", kMaxOpenBrackets)};
    }
    open_.push_back(id);
    return std::nullopt;
  }

  void pair(PieceId closer) {
    const PieceId opener = open_.pop_back_val();
    pieces_[opener].partner = closer;
    pieces_[closer].partner = opener;
    pieces_[closer].role = pieces_[opener].role;
  }

  std::optional<Problem> close(PieceId id) {
    while (!open_.empty() && mayBeOperator(open_.back())) open_.pop_back();
    const Tok kind = pieces_.kind(id);
    if (!open_.empty() && closerOf(pieces_.kind(open_.back())) == kind) {
      pair(id);
      return std::nullopt;
    }
    const auto awaits = [&](PieceId opener) { return closerOf(pieces_.kind(opener)) == kind; };
    if (kind != Tok::End && llvm::none_of(open_, awaits)) {
      return Problem{pieces_[id].range, formatted("this '{0}' closes nothing", spellingOf(kind))};
    }
    if (open_.empty()) return std::nullopt;
    const Piece& opener = pieces_[open_.back()];
    return Problem{opener.range, formatted("this '{0}' has no '{1}'", spellingOf(opener.kind),
                                           spellingOf(closerOf(opener.kind)))};
  }

  Pieces& pieces_;
  SmallVector<PieceId, 32> open_;
};

}  // namespace

std::string withoutBlanks(StringRef text) {
  std::string kept = text.str();
  std::erase_if(kept, isBlank);
  return kept;
}

Result<Pieces> Pieces::read(StringRef text) {
  constexpr size_t kUsualBytesPerPiece = 3;
  Pieces pieces(text);
  pieces.pieces_.reserve(text.size() / kUsualBytesPerPiece + 2);
  pieces.pieces_.push_back({.range = Range::at(startOf(text))});
  BracketMatcher matcher(pieces);
  Scanner scanner(text);
  for (;;) {
    Piece& piece = pieces.pieces_.emplace_back();
    for (scanner.read(piece); piece.kind == Tok::Comment; scanner.read(piece)) {
      pieces.comments_.push_back(piece.range);
    }
    if (std::optional<Problem> problem = matcher.add(pieces.end())) return *std::move(problem);
    if (piece.kind == Tok::End) break;
  }
  pieces[kFirst].startsLine = pieces[pieces.end()].startsLine = true;
  return pieces;
}

std::optional<Range> Pieces::firstDifference(StringRef other) const {
  Scanner scanner(other);
  ArrayRef<Range> comments = comments_;
  for (PieceId id = kFirst; id <= end(); ++id) {
    const Piece& ours = pieces_[id];
    Piece theirs;
    scanner.read(theirs);
    for (; !comments.empty() && comments.front().begin < ours.range.begin;
         comments = comments.drop_front(), scanner.read(theirs)) {
      if (comments.front().in(text_).rtrim(kBlanks) != theirs.range.in(other).rtrim(kBlanks)) {
        return comments.front();
      }
    }
    const StringRef theirSpelling = theirs.range.in(other);
    if (theirs.kind == ours.kind && theirSpelling == spelling(id)) continue;
    if (ours.role != Role::Shape || theirSpelling != withoutBlanks(spelling(id))) {
      return ours.range;
    }
  }
  return std::nullopt;
}

}  // namespace oplens::formatter
