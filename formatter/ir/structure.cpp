// The tree says where statements and regions are. This adds what only layout asks about.

#include "core/ir/parse/forms/hooks.h"
#include "core/ir/parse/statements.h"
#include "formatter/ir/op_layout.h"
#include "formatter/ir/passes.h"

namespace oplens::formatter {
namespace {

Role roleFor(ir::TokenRole role) {
  switch (role) {
    case ir::TokenRole::Plain:
      return Role::Plain;
    case ir::TokenRole::Result:
      return Role::Result;
    case ir::TokenRole::OpName:
      return Role::OpName;
    case ir::TokenRole::LabelEnd:
      return Role::LabelEnd;
    case ir::TokenRole::Region:
      return Role::Region;
    case ir::TokenRole::Payload:
      return Role::ShortRegion;
    case ir::TokenRole::Dictionary:
      return Role::Dictionary;
    case ir::TokenRole::Parameters:
      return Role::Parameters;
    case ir::TokenRole::Affine:
      return Role::Affine;
  }
  llvm_unreachable("every role is handled");
}

class StructureFinder {
 public:
  explicit StructureFinder(Pieces& pieces) : pieces_(pieces), tokens_(pieces.tokens()) {}

  void readBlock(PieceId begin, PieceId end) {
    const ir::Op* op = nullptr;
    PieceId head = begin;
    PieceId lineHead = begin;
    for (PieceId id = begin; id < end; id = pieces_.after(id)) {
      Piece& piece = pieces_[id];
      piece.role = roleFor(tokens_[id].role);
      if (tokens_[id].startsStatement) op = pieces_.opStartingAt(id);
      if (id == begin || startsStatement(id, op, head)) {
        piece.startsStatement = true;
        head = lineHead = id;
      } else if (piece.startsLine) {
        lineHead = id;
        if (isAlternative(id, op)) piece.role = Role::Alternative;
      }
      if (!pieces_.opens(id)) continue;
      readGroup(id, op, /*enclosing=*/0);
      if (lineHead != head && piece.role == Role::Region && op != nullptr &&
          !isBuiltInOrGeneric(*op)) {
        // Some dialects print a region as a clause, and then it closes under the clause's keyword.
        const size_t closer = writtenIndent(pieces_.partner(id));
        piece.hangs = closer == writtenIndent(lineHead) && closer > writtenIndent(head);
      }
    }
  }

 private:
  size_t writtenIndent(PieceId id) const {
    const StringRef gap = pieces_.gapBefore(id).in(pieces_.text());
    return pieces_[id].startsLine ? gap.size() - gap.rtrim(kBlanks).size() : StringRef::npos;
  }

  bool startsStatement(PieceId id, const ir::Op* op, PieceId head) const {
    if (!tokens_[id].startsStatement) {
      return pieces_[id].startsLine && op != nullptr && standsAlone(id, *op, head);
    }
    const bool isAlias = pieces_.kind(id) == Tok::HashId || pieces_.kind(id) == Tok::BangId;
    return op != nullptr ? !isLeftover(id, *op) : !isAlias || pieces_[id].startsLine;
  }

  /// Text that the parser could make no op of is laid out as a part of the op before it.
  bool isLeftover(PieceId id, const ir::Op& op) const {
    if (pieces_[id - 1].role == Role::LabelEnd) return false;
    if (op.nameRange.empty()) return true;
    const bool isUnknownWord = op.isBroken && op.definition == nullptr && !op.name.contains('.');
    return isUnknownWord && pieces_.kind(id) == Tok::BareId &&
           (!pieces_[id].startsLine || !ir::mayBeShortOpName(op.name, pieces_.kind(id + 1)));
  }

  /// When in doubt the parser takes two statements for one. A line that the author did not indent
  /// under such an op stays where it is, as do the entries of `{ read %a, \n write %b }`.
  bool standsAlone(PieceId id, const ir::Op& op, PieceId head) const {
    const StringRef word = pieces_.word(id);
    if (word.empty() || (op.reading == ir::Reading::Exact && !op.isBroken)) return false;
    if (op.definition != nullptr && ir::hasKeyword(*op.definition, word)) return false;
    const Tok before = pieces_.kind(id - 1);
    if (before == Tok::Comma) {
      return op.definition == nullptr && !op.name.contains('.') &&
             pieces_.kind(head) == Tok::BareId && writtenIndent(id) == writtenIndent(head);
    }
    return before != Tok::Equal && before != Tok::Colon && before != Tok::Arrow &&
           writtenIndent(id) <= writtenIndent(head) &&
           (word == "module" || ir::mayBeShortOpName(word, pieces_.kind(id + 1)));
  }

  bool isAlternative(PieceId id, const ir::Op* op) const {
    if (pieces_.kind(id) != Tok::BareId) return false;
    const bool joinsRegions =
        pieces_[id - 1].role == Role::Region && tokens_[id + 1].role == ir::TokenRole::Region;
    return ir::leadsToRegion(pieces_.spelling(id)) ||
           (joinsRegions && op != nullptr && op->reading == ir::Reading::Exact);
  }

  Role roleOfParentheses(PieceId id, const ir::Op* op, PieceId enclosing) const {
    const StringRef word = pieces_.word(id - 1);
    if (ir::leadsToTypedOperands(word)) return Role::Operands;
    if (word == "loc") return Role::Location;
    if (enclosing != 0) return Role::Plain;
    const Tok before = pieces_.kind(id - 1);
    if (before == Tok::BlockId && pieces_[id - 1].startsStatement) return Role::Arguments;
    if (op == nullptr || op->isGenericForm) return Role::Plain;
    // These two write a block's arguments in front of its region.
    const bool isMapOrReduce =
        op->kind == ir::OpKind::LinalgMap || op->kind == ir::OpKind::LinalgReduce;
    const bool declares =
        before == Tok::SymbolId ? ir::looksLikeFunction(*op) : word.empty() && isMapOrReduce;
    return declares ? Role::Arguments : Role::Plain;
  }

  /// Empty braces, and a dialect's list such as `{ "key"[%i] -> %a }`, are laid out as a region is.
  bool readsLikeRegion(PieceId brace) const {
    return pieces_.closes(brace + 1) ||
           (tokens_[brace].role == ir::TokenRole::Plain && pieces_.kind(brace + 1) == Tok::String &&
            pieces_.kind(brace + 2) != Tok::Colon);
  }

  Role roleOf(PieceId id, const ir::Op* op, PieceId enclosing) const {
    const Tok kind = pieces_.kind(id);
    if (kind == Tok::MetadataBegin) return Role::Metadata;
    const Role around = pieces_[enclosing].role;
    if (kind != Tok::Less &&
        (around == Role::Metadata || around == Role::Location || around == Role::Affine)) {
      return around;
    }
    if (kind == Tok::LParen) return roleOfParentheses(id, op, enclosing);
    const bool mayBeRegion = around == Role::Plain && pieces_.kind(enclosing) != Tok::LSquare &&
                             pieces_.kind(enclosing) != Tok::Less;
    if (kind == Tok::LBrace && mayBeRegion && readsLikeRegion(id)) return Role::Region;
    return roleFor(tokens_[id].role);
  }

  /// `enclosing` is the opener around it within its statement, or 0.
  void readGroup(PieceId opener, const ir::Op* op, PieceId enclosing) {
    const PieceId closer = pieces_.partner(opener);
    const Role role = pieces_[opener].role = pieces_[closer].role = roleOf(opener, op, enclosing);
    if (role == Role::Region) return readBlock(opener + 1, closer);
    for (PieceId id = opener + 1; id < closer; id = pieces_.after(id)) {
      if (pieces_.opens(id)) readGroup(id, op, opener);
    }
  }

  Pieces& pieces_;
  const ir::Tokens& tokens_;
};

}  // namespace

void findStructure(Pieces& pieces) {
  StructureFinder(pieces).readBlock(Pieces::kFirst, pieces.end());
}

}  // namespace oplens::formatter
