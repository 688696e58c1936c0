#include <llvm/ADT/StringSwitch.h>

#include "core/ir/dialect/dialect_set.h"
#include "core/types/scalar_type.h"
#include "formatter/ir/passes.h"

namespace oplens::formatter {
namespace {

/// What a word with no dot means at the start of a line.
enum class Word : uint8_t { Unknown, Op, Clause, Alternative };

Word meaningOf(StringRef word) {
  return llvm::StringSwitch<Word>(word)
      .Cases("return", "yield", "module", "func", "call", "call_indirect", "constant", Word::Op)
      .Cases("br", "cond_br", "switch", "assert", "unrealized_conversion_cast", Word::Op)
      .Cases("ins", "outs", "attributes", "attrs", "to", "into", "in", "step", Word::Clause)
      .Cases("iter_args", "shared_outs", "init", "loc", "output_shape", "low", "high", Word::Clause)
      .Cases("nofold", "restrict", "writable", "read_only", "true", "false", Word::Clause)
      .Cases("private", "public", "nested", Word::Clause)
      .Cases("else", "do", "case", "default", Word::Alternative)
      .Default(Word::Unknown);
}

bool isTerminator(StringRef name) {
  const StringRef last = name.substr(name.find_last_of("._") + 1);
  return last == "return" || last == "yield" || last == "terminator" || name == "scf.reduce";
}

bool definesFunction(StringRef opName) {
  return opName == "func" || opName.ends_with(".func") || opName.ends_with(".named_sequence");
}

/// These write a block's arguments in front of its region, or the region as one op's name.
bool isMapOrReduce(StringRef opName) { return opName == "linalg.map" || opName == "linalg.reduce"; }

class StructureFinder {
 public:
  explicit StructureFinder(Pieces& pieces) : pieces_(pieces) {}

  void readBlock(PieceId begin, PieceId end) {
    StringRef opName;
    PieceId head = begin;
    PieceId lineHead = begin;
    for (PieceId id = begin; id < end; id = pieces_.after(id)) {
      const bool isFirst = id == begin || pieces_[id - 1].role == Role::LabelEnd;
      if (isFirst || startsStatement(id, head)) {
        pieces_[id].startsStatement = true;
        head = lineHead = id;
        id = readHead(id);
        opName = pieces_[id].role == Role::OpName ? pieces_.spelling(id) : StringRef();
      } else if (pieces_[id].startsLine) {
        lineHead = id;
        if (meaningOf(pieces_.word(id)) == Word::Alternative) pieces_[id].role = Role::Alternative;
      }
      if (pieces_.opens(id)) readGroup(id, opName, /*enclosing=*/nullptr);
      if (lineHead != head && pieces_[id].role == Role::Region && !isKnownOp(opName)) {
        // Some dialects print a region as a clause, and then it closes under the clause's keyword.
        const size_t closer = writtenIndent(pieces_[id].partner);
        pieces_[id].hangs = closer == writtenIndent(lineHead) && closer > writtenIndent(head);
      }
    }
  }

 private:
  /// The `=` of `%a, %b:2 =`, or 0.
  PieceId endOfResults(PieceId id) const {
    while (pieces_.kind(id) == Tok::ValueId) {
      ++id;
      if (pieces_.kind(id) == Tok::Colon && pieces_.kind(id + 1) == Tok::Integer) id += 2;
      if (pieces_.kind(id) != Tok::Comma) break;
      ++id;
    }
    const Tok name = pieces_.kind(id + 1);
    return pieces_.kind(id) == Tok::Equal && (name == Tok::BareId || name == Tok::String) ? id : 0;
  }

  /// The colon of `^bb(...):`, or 0.
  PieceId endOfLabel(PieceId id) const {
    const PieceId next = pieces_.kind(id + 1) == Tok::LParen ? pieces_.after(id + 1) : id + 1;
    return pieces_.kind(next) == Tok::Colon ? next : 0;
  }

  bool awaitsMore(PieceId id) const {
    const Tok kind = pieces_.kind(id);
    return kind == Tok::Comma || kind == Tok::Equal || kind == Tok::Colon || kind == Tok::Arrow;
  }

  /// Braces that seemed to hold ops may hold a dialect's list: `{ read %a, write %b }`.
  bool isNextEntry(PieceId id, PieceId head) const {
    if (!pieces_[id].startsLine || pieces_.kind(id - 1) != Tok::Comma) return false;
    const StringRef first = pieces_.word(head);
    return !first.empty() && !first.contains('.') && meaningOf(first) == Word::Unknown &&
           pieces_.kind(id) == Tok::BareId && writtenIndent(id) == writtenIndent(head);
  }

  bool startsStatement(PieceId id, PieceId head) const {
    if (awaitsMore(id - 1)) return isNextEntry(id, head);
    const Tok next = pieces_.kind(id + 1);
    switch (pieces_.kind(id)) {
      case Tok::ValueId:
        // The counter of `affine.for %i = max ...` is no result.
        return (pieces_[id].startsLine || pieces_[id - 1].role != Role::OpName) &&
               endOfResults(id) != 0;
      case Tok::BlockId:
        return endOfLabel(id) != 0;
      case Tok::HashId:
      case Tok::BangId:
        return next == Tok::Equal && pieces_[id].startsLine;
      case Tok::String:
        return next == Tok::LParen && pieces_[id].startsLine;
      case Tok::BareId:
        return next != Tok::Equal && isOpName(id, head);
      default:
        return pieces_.kind(id) == Tok::MetadataBegin;
    }
  }

  bool isOpName(PieceId id, PieceId head) const {
    const StringRef word = pieces_.word(id);
    if (word.contains('.') || word == "return") return true;
    if (!pieces_[id].startsLine) return false;
    if (const Word meaning = meaningOf(word); meaning != Word::Unknown) return meaning == Word::Op;
    const Tok next = pieces_.kind(id + 1);
    if (llvm::is_contained({Tok::LParen, Tok::LSquare, Tok::Less, Tok::Comma}, next)) return false;
    // Only its dialect could tell a keyword from an op with no prefix, so we trust the author.
    return !ScalarType::parse(word) && writtenIndent(id) <= writtenIndent(head);
  }

  size_t writtenIndent(PieceId id) const {
    const StringRef gap = pieces_.gapBefore(id).in(pieces_.text());
    return pieces_[id].startsLine ? gap.size() - gap.rtrim(kBlanks).size() : StringRef::npos;
  }

  /// Marks the results and the name of an op, or a label. Gives the last piece that it read.
  PieceId readHead(PieceId id) {
    if (pieces_.kind(id) == Tok::BlockId) {
      if (const PieceId colon = endOfLabel(id)) pieces_[colon].role = Role::LabelEnd;
      if (pieces_.kind(id + 1) == Tok::LParen) setRole(id + 1, Role::Arguments);
      return id;
    }
    if (const PieceId equal = pieces_.kind(id) == Tok::ValueId ? endOfResults(id) : 0) {
      for (; id <= equal; ++id) {
        if (pieces_.kind(id) == Tok::ValueId) pieces_[id].role = Role::Result;
        if (pieces_.kind(id) == Tok::Colon) pieces_[id].role = Role::ResultCount;
      }
    }
    if (pieces_.kind(id) == Tok::BareId || pieces_.kind(id) == Tok::String) {
      pieces_[id].role = Role::OpName;
    }
    return id;
  }

  void setRole(PieceId opener, Role role) {
    pieces_[opener].role = pieces_[pieces_[opener].partner].role = role;
  }

  Role roleOfParentheses(PieceId id, StringRef opName) const {
    const StringRef word = pieces_.word(id - 1);
    if (word == "ins" || word == "outs") return Role::Operands;
    if (word == "loc") return Role::Location;
    const bool declares = pieces_.kind(id - 1) == Tok::SymbolId
                              ? definesFunction(opName)
                              : word.empty() && isMapOrReduce(opName);
    return declares ? Role::Arguments : Role::Plain;
  }

  Role roleOfBraces(PieceId id, StringRef opName, bool mayBeRegion) const {
    const Tok first = pieces_.kind(id + 1);
    const Tok second = pieces_.kind(id + 2);
    const bool opensWithKey = first == Tok::BareId || first == Tok::String;
    if (opensWithKey && (second == Tok::Equal || second == Tok::Comma)) return Role::Dictionary;
    if (!mayBeRegion) {
      const bool isShort = first == Tok::RBrace || (opensWithKey && second == Tok::RBrace);
      return isShort ? Role::Dictionary : Role::Plain;
    }
    if (first == Tok::RBrace || first == Tok::BlockId) return Role::Region;
    if (first == Tok::ValueId) return endOfResults(id + 1) != 0 ? Role::Region : Role::Plain;
    if (!opensWithKey || second == Tok::Colon) return Role::Plain;
    if (isMapOrReduce(opName) && pieces_[id - 1].role == Role::OpName) return Role::ShortRegion;
    return second != Tok::RBrace || holdsLoneTerminator(id) ? Role::Region : Role::Dictionary;
  }

  /// `{ scf.yield }` is a region, but `attributes {vm.yield}` and `(f32 {my.return})` are not.
  bool holdsLoneTerminator(PieceId brace) const {
    if (!isTerminator(pieces_.word(brace + 1))) return false;
    const Tok before = pieces_.kind(brace - 1);
    const Tok after = pieces_.kind(pieces_.after(brace));
    const bool endsItem = after == Tok::RParen || after == Tok::Comma;
    return pieces_.word(brace - 1) != "attributes" && before != Tok::Equal &&
           (!endsItem || before == Tok::LParen || before == Tok::Comma ||
            pieces_.kind(pieces_.after(brace) + 1) == Tok::LBrace);
  }

  Role roleOf(PieceId id, StringRef opName, const Piece* enclosing) const {
    const Tok kind = pieces_.kind(id);
    if (kind == Tok::MetadataBegin) return Role::Metadata;
    if (enclosing != nullptr && kind != Tok::Less &&
        (enclosing->role == Role::Metadata || enclosing->role == Role::Location ||
         enclosing->role == Role::Affine)) {
      return enclosing->role;
    }
    if (pieces_[id].role != Role::Plain) return pieces_[id].role;
    if (kind == Tok::LParen) return roleOfParentheses(id, opName);
    if (kind != Tok::LBrace) return Role::Plain;
    return roleOfBraces(id, opName,
                        enclosing == nullptr ||
                            (enclosing->role == Role::Plain &&
                             (enclosing->kind == Tok::LParen || enclosing->kind == Tok::LBrace)));
  }

  void readGroup(PieceId opener, StringRef opName, const Piece* enclosing) {
    setRole(opener, roleOf(opener, opName, enclosing));
    const Piece& group = pieces_[opener];
    if (group.role == Role::Region) return readBlock(opener + 1, group.partner);
    for (PieceId id = opener + 1; id < group.partner; id = pieces_.after(id)) {
      if (pieces_.opens(id)) readGroup(id, /*opName=*/{}, &group);
    }
  }

  Pieces& pieces_;
};

}  // namespace

bool isKnownOp(StringRef name) {
  if (name.starts_with("\"")) return true;
  const auto [dialect, rest] = name.split('.');
  if (!rest.empty()) return ir::DialectSet::isBuiltIn(dialect);
  return name == "return" || name == "call" || name == "module" || name == "func";
}

void findStructure(Pieces& pieces) {
  StructureFinder(pieces).readBlock(Pieces::kFirst, pieces.end());
}

}  // namespace oplens::formatter
