// A file's tokens, each with what the layout adds to it. The passes of `formatIr` fill in a piece's
// fields in turn.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/tokens.h"

namespace oplens::formatter {

using ir::Tok;
using PieceId = ir::TokenId;

/// The token's own role, or one that matters only to layout. Both brackets of a pair have the same.
enum class Role : uint8_t {
  Plain,
  OpName,
  Result,
  LabelEnd,
  Alternative,  ///< `else`, `do`, `case`: a word that leads to the op's next region.

  Region,
  ShortRegion,  ///< `{ arith.addf }`.
  Dictionary,
  Metadata,   ///< `{-# ... #-}`, and the braces in it.
  Arguments,  ///< `(%a: f32)` of a function or a block.
  Operands,   ///< `(%a : f32)` after `ins` or `outs`.
  Parameters,
  Affine,  ///< The `<...>` of a map or a set, and the brackets in it.
  Location,
};

struct Piece {
  Role role = Role::Plain;
  bool startsLine : 1 = false;
  bool startsStatement : 1 = false;
  bool hangs : 1 = false;   ///< Its region is indented from the line that opens it.
  bool spaced : 1 = false;  ///< A blank comes before it, unless it starts a line.
  bool inTable : 1 =
      false;  ///< It follows the first `[` of a table, and keeps the blanks before it.
  /// Of a bracket or a statement: the lines that were aligned in it hang instead, so as to fit.
  bool alignsNothing : 1 = false;
};

class Pieces {
 public:
  /// The tokens are those of that part of the text, and their brackets balance.
  Pieces(const ir::Tokens& tokens, StringRef text, Range part);

  static constexpr PieceId kFirst = ir::Tokens::kFirst;
  PieceId end() const { return tokens_.end(); }

  Piece& operator[](PieceId id) { return pieces_[id]; }
  const Piece& operator[](PieceId id) const { return pieces_[id]; }

  const ir::Tokens& tokens() const { return tokens_; }
  Tok kind(PieceId id) const { return tokens_.kind(id); }
  Range range(PieceId id) const { return tokens_[id].range; }
  PieceId partner(PieceId id) const { return tokens_[id].partner; }
  bool opens(PieceId id) const { return tokens_.opens(id); }
  bool closes(PieceId id) const { return tokens_.closes(id); }
  PieceId after(PieceId id) const { return tokens_.after(id); }
  StringRef spelling(PieceId id) const { return tokens_.spelling(id); }
  StringRef word(PieceId id) const { return tokens_.word(id); }
  Range gapBefore(PieceId id) const { return tokens_.gapBefore(id); }
  /// Whether it is printed without the blanks that it may hold.
  bool isShape(PieceId id) const {
    return kind(id) == Tok::Dimensions || kind(id) == Tok::ShapedType;
  }
  /// In characters, once formatted.
  unsigned width(PieceId id) const;
  unsigned blanksBefore(PieceId id) const {
    return pieces_[id].inTable ? gapBefore(id).size() : pieces_[id].spaced ? 1 : 0;
  }
  /// Where the piece is in the text as written, from 0. Any larger number if that is past `most`.
  unsigned writtenColumn(PieceId id, unsigned most = std::numeric_limits<unsigned>::max()) const;
  /// The piece starts a statement, or is an op's name. Null if the statement is no op.
  const ir::Op* opStartingAt(PieceId id) const;

  StringRef text() const { return text_; }
  Range part() const { return part_; }
  ArrayRef<Range> comments() const { return tokens_.comments(); }

  /// Where the part first differs from `other` by more than white space between tokens.
  std::optional<Range> firstDifference(StringRef other) const;

 private:
  const ir::Tokens& tokens_;
  StringRef text_;
  Range part_;
  std::vector<Piece> pieces_;
  mutable size_t lastStatement_ = 0;  ///< A pass asks in order, so the next one is near.
};

/// What MLIR skips within a line.
inline constexpr StringRef kBlanks{" \t\0", 3};

std::string withoutBlanks(StringRef text);
/// In characters. A tab counts as one, so lines that share their tabs still line up.
unsigned widthOf(StringRef text);

}  // namespace oplens::formatter
