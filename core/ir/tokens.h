// A file's tokens, the brackets that pair, and the statements that the parser made of them.
//
//   %r = scf.if %c -> (f32) { scf.yield %x : f32 } else { ... } {fast}
//
// is a statement that holds another. `%r` has the role `Result` and `scf.if` that of `OpName`; the
// first two pairs of braces are a `Region`, and the last is a `Dictionary`.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/ir/file.h"
#include "core/ir/lexer.h"
#include "core/source/result.h"

namespace oplens::ir {

using TokenId = uint32_t;

/// What a token is for. Both brackets of a pair have the same role.
enum class TokenRole : uint8_t {
  Plain,
  Result,  ///< Each token of `%a, %b:2`, before the `=`.
  OpName,
  LabelEnd,  ///< The colon after a block's label.

  Region,
  Payload,     ///< `{ arith.addf }`: a region that is written as one op's name.
  Dictionary,  ///< Other braces that are empty or open with `key =`, `key,` or `key}`.
  Parameters,  ///< The `<...>` of a built-in type or attribute.
  Affine,      ///< That of `affine_map` or `affine_set`.
};

struct FileToken {
  Range range;
  TokenId partner = 0;  ///< The other bracket of a pair; 0 for any other token.
  Tok kind = Tok::End;
  TokenRole role = TokenRole::Plain;
  bool startsLine = false;
  bool startsStatement = false;
};

/// An op with its regions, a block's label, the definition of an alias, or `{-# ... #-}`.
struct Statement {
  TokenId first = 0;
  TokenId end = 0;                   ///< The token after its last.
  const Op* op = nullptr;            ///< Null if it is no op.
  const Statement* outer = nullptr;  ///< The op in whose region it stands.
};

/// The tokens are those of `ShapeLexer`. Comments and text that is not IR lie in the gaps between.
class Tokens {
 public:
  explicit Tokens(const File& file) : Tokens(file, Range::at(0, file.text().size())) {}
  /// Those of a part that holds whole top-level statements.
  Tokens(const File& file, Range part);
  Tokens(const Tokens&) = delete;
  Tokens& operator=(const Tokens&) = delete;

  /// An empty `Tok::End` stands before the first token and at `end()`, so each has neighbours.
  static constexpr TokenId kFirst = 1;
  TokenId end() const { return static_cast<TokenId>(tokens_.size() - 1); }

  const FileToken& operator[](TokenId id) const { return tokens_[id]; }
  /// `Tok::End` for any id that is out of range.
  Tok kind(TokenId id) const { return id < tokens_.size() ? tokens_[id].kind : Tok::End; }
  StringRef spelling(TokenId id) const { return tokens_[id].range.in(text_); }
  /// Empty unless the token is a bare identifier.
  StringRef word(TokenId id) const { return kind(id) == Tok::BareId ? spelling(id) : StringRef(); }
  Range gapBefore(TokenId id) const { return {tokens_[id - 1].range.end, tokens_[id].range.begin}; }

  /// The first token that starts at the offset or after it, or `end()`.
  TokenId firstFrom(Offset offset) const;
  /// Those that start in the range.
  ArrayRef<FileToken> in(Range range) const;

  // A bracket that has no partner neither opens nor closes.
  bool opens(TokenId id) const { return tokens_[id].partner > id; }
  bool closes(TokenId id) const { return tokens_[id].partner != 0 && !opens(id); }
  /// The token after this one, or after the group that it opens.
  TokenId after(TokenId id) const { return (opens(id) ? tokens_[id].partner : id) + 1; }
  /// The first bracket or string that does not close, or the start of a merge conflict. A plain `<`
  /// or `>` may be an operator.
  const std::optional<Problem>& unbalanced() const { return unbalanced_; }

  /// In the order of their first tokens.
  ArrayRef<Statement> statements() const { return statements_; }
  /// The innermost one that holds the token. Null for the two `Tok::End`.
  const Statement* statementOf(TokenId id) const;

  ArrayRef<Range> comments() const { return comments_; }

 private:
  StringRef text_;
  std::vector<FileToken> tokens_;
  std::vector<Statement> statements_;
  std::vector<Range> comments_;
  std::optional<Problem> unbalanced_;
};

}  // namespace oplens::ir
