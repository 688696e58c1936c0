#include "lsp/ir/statement.h"

#include <utility>

namespace oplens::lsp {
namespace {

using ir::Tok;

bool isOpName(StringRef word) {
  return word.contains('.') || word == "return" || word == "call" || word == "module";
}

/// Whether `%a, %b:2 =` follows; `rest` is just past the first name.
bool definesResults(ir::Lexer rest) {
  // A longer run is a list of operands, and to look further would be quadratic in it.
  constexpr unsigned kMaxTokens = 64;
  for (unsigned count = 0; count < kMaxTokens; ++count) {
    const Tok kind = rest.next().kind;
    if (kind != Tok::Comma && kind != Tok::ValueId && kind != Tok::Colon && kind != Tok::Integer) {
      return kind == Tok::Equal;
    }
  }
  return false;
}

class Scanner {
 public:
  Scanner(StringRef text, Range scope) : text_(text), lexer_(text, scope), current_{text} {}

  Statement run() && {
    for (ir::Token token = lexer_.next(); token.kind != Tok::End; token = lexer_.next()) {
      if (token.kind == Tok::Comment) continue;
      if (token.startsLine && startsStatement(token)) current_ = {text_};
      take(token);
    }
    if (!outer_.empty()) current_.holder = std::move(outer_.back().tokens);
    return std::move(current_);
  }

 private:
  /// An earlier op's unclosed bracket does not keep these from starting anew.
  bool startsStatement(const ir::Token& token) const {
    switch (token.kind) {
      case Tok::ValueId:
        return definesResults(lexer_);
      case Tok::BareId:
        return isOpName(token.range.in(text_)) && !isInDictionary();
      case Tok::HashId:
      case Tok::BangId:
        return ir::Lexer(lexer_).next().kind == Tok::Equal;
      case Tok::String:
        return ir::Lexer(lexer_).next().kind == Tok::LParen;
      default:
        return token.kind == Tok::BlockId && current_.open.empty();
    }
  }

  bool isInDictionary() const {
    return llvm::any_of(current_.open, [](const auto& open) { return open.kind == Tok::LBrace; });
  }

  bool opensDictionary() const {
    ir::Lexer ahead = lexer_;
    const Tok first = ahead.next().kind;
    if ((first == Tok::BareId || first == Tok::String) && ahead.next().kind == Tok::Equal) {
      return true;
    }
    const Tok previous = current_.kindBack();
    if (previous == Tok::Equal || previous == Tok::Less || isInDictionary()) return true;
    // A structured op's attributes come before its operands.
    return current_.spellingBack() == "attributes" ||
           (current_.opName.contains('.') && current_.spellingBack() == current_.opName &&
            !current_.opName.ends_with(".module") && first != Tok::ValueId);
  }

  void take(const ir::Token& token) {
    if (token.kind == Tok::LBrace && !opensDictionary()) {
      outer_.push_back(std::exchange(current_, {text_}));
      return;
    }
    if (token.kind == Tok::RBrace && !isInDictionary()) {
      current_ = outer_.empty() ? Statement{text_} : outer_.pop_back_val();
    } else if (token.kind == Tok::BareId || token.kind == Tok::String) {
      if (current_.expectsOpName()) current_.opName = token.range.in(text_).trim('"');
    } else {
      takeBracket(token.kind);
    }
    current_.tokens.push_back(token);
    const bool endsLabel = token.kind == Tok::Colon && current_.open.empty() &&
                           current_.tokens.front().kind == Tok::BlockId;
    if (endsLabel) current_ = {text_};
  }

  void takeBracket(Tok kind) {
    for (const auto& [opener, closer] : {std::pair(Tok::LParen, Tok::RParen),
                                         {Tok::LSquare, Tok::RSquare},
                                         {Tok::LBrace, Tok::RBrace},
                                         {Tok::Less, Tok::Greater}}) {
      if (kind == opener) {
        const StringRef label = current_.spellingBack(current_.kindBack() == Tok::Equal ? 1 : 0);
        current_.open.push_back({kind, label, current_.tokens.size() + 1});
      } else if (kind == closer) {
        closeInnermost(opener);
      }
    }
  }

  void closeInnermost(Tok opener) {
    std::vector<Statement::Bracket>& open = current_.open;
    // A `>` may be a comparison, so it closes nothing but a `<`.
    while (opener != Tok::Less && !open.empty() && open.back().kind != opener) open.pop_back();
    if (!open.empty() && open.back().kind == opener) open.pop_back();
  }

  StringRef text_;
  ir::Lexer lexer_;
  Statement current_;
  SmallVector<Statement, 4> outer_;
};

}  // namespace

Statement Statement::before(StringRef text, Range scope) { return Scanner(text, scope).run(); }

Tok Statement::kindBack(size_t distance) const {
  return distance < tokens.size() ? tokens[tokens.size() - 1 - distance].kind : Tok::End;
}

StringRef Statement::spellingBack(size_t distance) const {
  return distance < tokens.size() ? spelling(tokens.size() - 1 - distance) : StringRef();
}

ArrayRef<ir::Token> Statement::innerTokens() const {
  return ArrayRef(tokens).drop_front(open.empty() ? 0 : open.back().firstToken);
}

bool Statement::hasWord(StringRef word) const {
  return llvm::any_of(tokens, [&](const ir::Token& token) { return token.range.in(text) == word; });
}

bool Statement::expectsOpName() const {
  return tokens.empty() || (opName.empty() && open.empty() && kindBack() == Tok::Equal &&
                            tokens.front().kind == Tok::ValueId);
}

unsigned itemAtEnd(ArrayRef<ir::Token> tokens) {
  unsigned item = 0;
  int depth = 0;
  for (const ir::Token& token : tokens) {
    if (llvm::is_contained({Tok::Less, Tok::LParen, Tok::LSquare}, token.kind)) ++depth;
    if (llvm::is_contained({Tok::Greater, Tok::RParen, Tok::RSquare}, token.kind)) --depth;
    if (depth == 0 && token.kind == Tok::Comma) ++item;
    if (depth == 0 && token.kind == Tok::Colon) item = 0;
  }
  return item;
}

}  // namespace oplens::lsp
