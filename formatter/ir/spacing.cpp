// Whether a blank stands between two pieces on a line. Punctuation means the same in any dialect;
// what goes around a keyword comes from the op's definition. With no rule, the author's choice
// stays.

#include "core/ir/parse/statements.h"
#include "formatter/ir/op_layout.h"
#include "formatter/ir/passes.h"

namespace oplens::formatter {
namespace {

/// Where a gap is.
struct Place {
  const ir::Op* op = nullptr;  ///< Null before its name.
  bool isKnownOp = false;
  PieceId group = 0;  ///< The innermost opener within the op; 0 at the op's own level.
  bool isAffine = false;

  bool isIn(ir::OpKind kind) const { return op != nullptr && op->kind == kind; }
};

bool isNumber(Tok kind) { return kind == Tok::Integer || kind == Tok::Float; }
bool isArithmetic(Tok kind) { return kind == Tok::Plus || kind == Tok::Minus || kind == Tok::Star; }
bool isDivision(StringRef word) { return word == "floordiv" || word == "ceildiv" || word == "mod"; }

class Spacer {
 public:
  Spacer(Pieces& pieces, OpLayouts& layouts) : layouts_(layouts), pieces_(pieces) {}

  void space(PieceId begin, PieceId end, Place place) {
    for (PieceId id = begin; id < end; id = pieces_.after(id)) {
      if (pieces_[id].startsStatement) place = {};
      set(id, place);
      if (pieces_[id].role == Role::OpName) {
        place.op = pieces_.opStartingAt(id);
        place.isKnownOp = isKnownOp(*place.op, pieces_.spelling(id));
      }
      if (!pieces_.opens(id)) continue;
      const Place inner = placeIn(id, place);
      space(id + 1, pieces_.partner(id), inner);
      set(pieces_.partner(id), inner);
    }
  }

 private:
  Place placeIn(PieceId opener, Place place) const {
    const bool isSubscript =
        pieces_.kind(opener) == Tok::LSquare && place.group == 0 && place.isKnownOp;
    place.isAffine |=
        pieces_[opener].role == Role::Affine || (isSubscript && hasAffineSubscripts(*place.op));
    place.group = opener;
    return place;
  }

  bool isWrittenApart(PieceId id) const { return !pieces_.gapBefore(id).empty(); }
  Role roleOfGroup(const Place& place) const { return pieces_[place.group].role; }

  void set(PieceId id, const Place& place) {
    const Gap gap = gapBefore(id, place);
    pieces_[id].spaced = gap == Gap::AsWritten ? isWrittenApart(id) : gap == Gap::Space;
  }

  Gap gapBefore(PieceId id, const Place& place) const {
    const Tok left = pieces_.kind(id - 1);
    const Tok right = pieces_.kind(id);
    const Role leftRole = pieces_[id - 1].role;
    if (left == Tok::Stray || right == Tok::Stray) return Gap::AsWritten;
    // Closing the gap would make `->`, or `{-#`.
    if (left == Tok::Minus && (right == Tok::Greater || right == Tok::HashId)) {
      return Gap::AsWritten;
    }
    if (pieces_.opens(id - 1)) return pieces_.closes(id) ? Gap::None : padding(id - 1);
    if (pieces_.closes(id)) return padding(id);
    if (right == Tok::Comma || left == Tok::Dimensions) return Gap::None;
    if (left == Tok::Comma || pieces_[id].startsStatement) return Gap::Space;
    if (left == Tok::Arrow || right == Tok::Arrow) return Gap::Space;
    if (left == Tok::Colon || right == Tok::Colon) {
      if (isForeignScope(id - 2) || isForeignScope(id)) return Gap::AsWritten;
      return right == Tok::Colon ? beforeColon(id, place) : afterColon(id - 1, place);
    }
    if (right == Tok::Equal) return besideEqual(id, id - 1, place);
    if (left == Tok::Equal) return besideEqual(id - 1, id, place);
    if (left == Tok::Minus && isSign(id - 1) && (place.isAffine || isNumber(right))) {
      return Gap::None;
    }
    if (place.isAffine) return inAffineExpression(id);
    if (pieces_.opens(id)) return beforeOpener(id, place);
    if (left == Tok::ValueId && isResultNumber(id)) return Gap::None;
    const bool isWord = right == Tok::BareId || right == Tok::ValueId;
    const bool followsBracket = pieces_.closes(id - 1) || left == Tok::ShapedType;
    if (followsBracket && isWord && (place.isKnownOp || leftRole == Role::Region)) {
      return place.group == 0 ? Gap::Space : Gap::AsWritten;
    }
    return leftRole == Role::OpName && place.isKnownOp ? Gap::Space : Gap::AsWritten;
  }

  /// Just inside a bracket.
  Gap padding(PieceId bracket) const {
    const Piece& piece = pieces_[bracket];
    if (piece.role == Role::Region || piece.role == Role::ShortRegion) return Gap::Space;
    const bool isBrace =
        pieces_.kind(bracket) == Tok::LBrace || pieces_.kind(bracket) == Tok::RBrace;
    const bool isForeign =
        (isBrace && piece.role != Role::Dictionary) || (piece.role == Role::Metadata && !isBrace);
    return isForeign ? Gap::AsWritten : Gap::None;
  }

  bool isResultNumber(PieceId id) const {
    return pieces_.kind(id) == Tok::HashId &&
           pieces_.spelling(id).find_first_not_of("#0123456789") == StringRef::npos;
  }

  bool isSign(PieceId minus) const {
    const Tok before = pieces_.kind(minus - 1);
    return pieces_.opens(minus - 1) || before == Tok::Comma || before == Tok::Equal ||
           before == Tok::Colon || isArithmetic(before) || isDivision(pieces_.word(minus - 1)) ||
           pieces_[minus - 1].role == Role::OpName;
  }

  bool isComparison(PieceId id) const {
    return (pieces_.kind(id) == Tok::Less || pieces_.kind(id) == Tok::Greater) &&
           pieces_.partner(id) == 0;
  }

  Gap inAffineExpression(PieceId id) const {
    const auto isOperator = [&](PieceId at) {
      return isArithmetic(pieces_.kind(at)) || isDivision(pieces_.word(at)) || isComparison(at);
    };
    if (isOperator(id - 1) || isOperator(id)) return Gap::Space;
    return pieces_.opens(id) && pieces_.kind(id) != Tok::Less ? Gap::None : Gap::AsWritten;
  }

  Gap besideEqual(PieceId equal, PieceId other, const Place& place) const {
    const Tok kind = pieces_.kind(other);
    if (kind == Tok::Equal || isComparison(other) || (other < equal && isArithmetic(kind))) {
      return place.isAffine ? Gap::None : Gap::AsWritten;
    }
    const bool isKind =
        place.isIn(ir::OpKind::LinalgElementwise) && pieces_.word(equal - 1) == "kind";
    return isKind && place.group == 0 ? Gap::None : Gap::Space;
  }

  /// Whether a `::` that joins no symbols begins here.
  bool isForeignScope(PieceId id) const {
    return pieces_.kind(id) == Tok::Colon && pieces_.kind(id + 1) == Tok::Colon &&
           pieces_.kind(id + 2) != Tok::SymbolId;
  }

  /// `%0:2`, `@a::@b`, `loc("f":1:2)`.
  bool isJoiningColon(PieceId colon, const Place& place) const {
    return pieces_[colon].role == Role::Result || pieces_.kind(colon + 1) == Tok::Colon ||
           pieces_.kind(colon - 1) == Tok::Colon ||
           (roleOfGroup(place) == Role::Location && pieces_.kind(colon + 1) == Tok::Integer);
  }

  /// `%a: f32`, `^bb0:`, `offset: ?`, `array<i32: 1>`, `42: ^bb1`.
  bool isNamingColon(PieceId colon, const Place& place) const {
    const Role group = roleOfGroup(place);
    const StringRef word = pieces_.word(colon - 1);
    return pieces_[colon].role == Role::LabelEnd || group == Role::Metadata ||
           (group == Role::Arguments && pieces_.kind(colon - 1) == Tok::ValueId) ||
           (group == Role::Parameters && !word.empty() && colon == place.group + 2 &&
            pieces_.word(place.group - 1) == "array") ||
           ir::isCommonLabel(word) ||
           (pieces_.kind(place.group) == Tok::LSquare && pieces_.kind(colon + 1) == Tok::BlockId);
  }

  /// An unknown op may have argument lists, keys and slices of its own.
  bool mayBeDialectColon(PieceId colon, const Place& place) const {
    if (place.isKnownOp || place.op == nullptr || roleOfGroup(place) != Role::Plain) return false;
    const Tok before = pieces_.kind(colon - 1);
    const Tok after = pieces_.kind(colon + 1);
    if (place.group != 0 && (after == Tok::ValueId || isNumber(after))) return true;
    const bool isAlone =
        pieces_.kind(colon - 2) != Tok::Comma || pieces_.kind(colon - 3) != Tok::ValueId;
    const bool mayName = before == Tok::BareId || before == Tok::BlockId ||
                         (before == Tok::ValueId && place.group != 0 && isAlone);
    // A gap that is always closed cannot tell, or a second pass would read it otherwise.
    const bool endsItem = pieces_.closes(colon + 1) || after == Tok::Comma;
    return mayName && !isWrittenApart(colon) && (endsItem || isWrittenApart(colon + 1));
  }

  Gap beforeColon(PieceId colon, const Place& place) const {
    if (isJoiningColon(colon, place)) {
      return pieces_.word(colon - 1) == "to" ? Gap::Space : Gap::None;
    }
    if (isNamingColon(colon, place)) return Gap::None;
    return mayBeDialectColon(colon, place) ? Gap::AsWritten : Gap::Space;
  }

  Gap afterColon(PieceId colon, const Place& place) const {
    // The second is `[:i32 1]`.
    if (isJoiningColon(colon, place) || pieces_.opens(colon - 1)) return Gap::None;
    if (isNamingColon(colon, place)) return Gap::Space;
    return mayBeDialectColon(colon, place) ? Gap::AsWritten : Gap::Space;
  }

  Gap beforeOpener(PieceId id, const Place& place) const {
    switch (pieces_[id].role) {
      case Role::Region:
        // In an unknown op, `{}` may be an empty list that clings to a type.
        return place.isKnownOp || !pieces_.closes(id + 1) ? Gap::Space : Gap::AsWritten;
      case Role::ShortRegion:
        return Gap::Space;
      case Role::Dictionary:
        return place.isKnownOp || pieces_.kind(id - 1) != Tok::BareId ? Gap::Space : Gap::AsWritten;
      case Role::Parameters:
      case Role::Affine:
      case Role::Location:
        return Gap::None;
      case Role::Arguments:
        return pieces_.closes(id - 1) ? Gap::Space : Gap::None;
      default:
        break;
    }
    if (!place.isKnownOp || place.group != 0) return Gap::AsWritten;
    return beforeBracketOfOp(id, *place.op);
  }

  Gap beforeBracketOfOp(PieceId id, const ir::Op& op) const {
    const Tok left = pieces_.kind(id - 1);
    const Tok bracket = pieces_.kind(id);
    // The regions and the properties of the generic form.
    if (bracket == Tok::LParen && pieces_[id + 1].role == Role::Region) return Gap::Space;
    if (bracket == Tok::Less && pieces_.kind(id + 1) == Tok::LBrace && pieces_.closes(id - 1)) {
      return Gap::Space;
    }
    if (pieces_[id - 1].role == Role::OpName) return layouts_.afterName(op, bracket);
    if (left == Tok::BareId) return layouts_.afterKeyword(op, pieces_.spelling(id - 1), bracket);
    if (bracket == Tok::LParen) {
      // The arguments of a callee or a successor, or the dims of a map or a set.
      const bool clings = left == Tok::SymbolId || left == Tok::BlockId || left == Tok::HashId ||
                          pieces_[id - 1].role == Role::Affine;
      return clings && isBuiltInOrGeneric(op) ? Gap::None : Gap::AsWritten;
    }
    if (bracket != Tok::LSquare) return Gap::AsWritten;
    if (!isBuiltInOrGeneric(op)) {
      return left == Tok::ValueId ? layouts_.afterOperand(op, bracket) : Gap::AsWritten;
    }
    if (left == Tok::ValueId || left == Tok::HashId) {
      const bool isList =
          op.definition != nullptr && op.definition->findAttribute("reassociation") != nullptr;
      return isList ? Gap::Space : Gap::None;
    }
    // The symbols of a map or an allocation, or the successors in generic form.
    if (left == Tok::RParen) return Gap::None;
    if (left != Tok::RSquare) return Gap::AsWritten;
    return op.kind == ir::OpKind::MemRefView ? Gap::None : Gap::Space;
  }

  OpLayouts& layouts_;
  Pieces& pieces_;
};

}  // namespace

void chooseSpacing(Pieces& pieces, OpLayouts& layouts) {
  Spacer(pieces, layouts).space(Pieces::kFirst, pieces.end(), {});
}

}  // namespace oplens::formatter
