// The text as the formatter sees it: tokens and their brackets, with no grammar of any op. That is
// what lets it lay out every dialect. The passes of `formatIr` fill in a piece's fields in turn.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/lexer.h"
#include "core/source/result.h"

namespace oplens::formatter {

using ir::Tok;
using PieceId = uint32_t;

/// What a piece is for. Both brackets of a pair have the same role.
enum class Role : uint8_t {
  Plain,
  /// Printed without blanks: the `4x?x` of a shaped type, which is a `Tok::Integer`, or all of a
  /// plain one such as `tensor<4x?xf32>`, which is a `Tok::BangId`.
  Shape,
  OpName,
  Result,
  ResultCount,  ///< The colon of `%0:2 =`.
  LabelEnd,     ///< The colon after a block's label.
  Alternative,  ///< `else`, `do`, `case`: a word that leads to the op's next region.

  Region,
  ShortRegion,  ///< `{ arith.addf }`.
  Dictionary,
  Metadata,    ///< `{-# ... #-}`, and the braces in it.
  Arguments,   ///< `(%a: f32)` of a function or a block.
  Operands,    ///< `(%a : f32)` after `ins` or `outs`.
  Parameters,  ///< The `<...>` of a built-in type or attribute.
  Affine,      ///< That of `affine_map` or `affine_set`.
  Location,
};

struct Piece {
  Range range;
  PieceId partner = 0;  ///< The other bracket of a pair; 0 for any other piece.
  Tok kind = Tok::End;
  Role role = Role::Plain;
  bool startsLine = false;
  bool startsStatement : 1 = false;  ///< An op, an alias or a block's label begins here.
  bool hangs : 1 = false;            ///< Its region is indented from the line that opens it.
  bool spaced : 1 = false;           ///< A blank comes before it, unless it starts a line.
};

/// Comments are not pieces: they lie in the gaps between them.
class Pieces {
 public:
  /// Fails if a bracket or a string does not close.
  static Result<Pieces> read(StringRef text);

  /// An empty `Tok::End` stands before the first piece and at `end()`, so each has neighbours.
  static constexpr PieceId kFirst = 1;
  PieceId end() const { return static_cast<PieceId>(pieces_.size() - 1); }

  Piece& operator[](PieceId id) { return pieces_[id]; }
  const Piece& operator[](PieceId id) const { return pieces_[id]; }
  Tok kind(PieceId id) const { return id < pieces_.size() ? pieces_[id].kind : Tok::End; }
  bool opens(PieceId id) const { return pieces_[id].partner > id; }
  bool closes(PieceId id) const { return pieces_[id].partner != 0 && !opens(id); }
  /// The piece after this one, or after the group that it opens.
  PieceId after(PieceId id) const { return (opens(id) ? pieces_[id].partner : id) + 1; }
  StringRef spelling(PieceId id) const { return pieces_[id].range.in(text_); }
  /// Empty unless the piece is a bare identifier.
  StringRef word(PieceId id) const { return kind(id) == Tok::BareId ? spelling(id) : StringRef(); }
  Range gapBefore(PieceId id) const { return {pieces_[id - 1].range.end, pieces_[id].range.begin}; }

  StringRef text() const { return text_; }
  ArrayRef<Range> comments() const { return comments_; }

  /// Where the text first differs from `other` by more than white space between tokens.
  std::optional<Range> firstDifference(StringRef other) const;

 private:
  explicit Pieces(StringRef text) : text_(text) {}

  StringRef text_;
  std::vector<Piece> pieces_;
  std::vector<Range> comments_;
};

/// What MLIR skips within a line.
inline constexpr StringRef kBlanks{" \t\0", 3};

std::string withoutBlanks(StringRef text);

}  // namespace oplens::formatter
