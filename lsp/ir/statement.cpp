#include "lsp/ir/statement.h"

namespace oplens::lsp {
namespace {

using ir::Tok;

void append(Statement& statement, const ir::FileToken& token, ir::TokenId id) {
  std::vector<Statement::Bracket>& open = statement.open;
  if (nestingChange(token.kind) > 0) {
    const StringRef label = statement.spellingBack(statement.kindBack() == Tok::Equal ? 1 : 0);
    open.push_back({token.kind, id, label, statement.tokens.size() + 1});
  } else if (token.kind == Tok::Greater && token.partner == 0) {
    // The tree takes the end of a half-typed `<key = >` for an operator.
    if (statement.isInside(Tok::Less)) open.pop_back();
  } else if (nestingChange(token.kind) < 0) {
    // It also closes what was left open after its partner, or everything if it has none.
    while (!open.empty() && open.back().id >= token.partner) open.pop_back();
  }
  statement.tokens.push_back(token);
}

}  // namespace

Statement Statement::before(const ir::File& file, Offset cursor) {
  const ir::Tokens& tokens = file.tokens();
  const ir::TokenId end = tokens.firstFrom(cursor);
  const ir::FileToken& last = tokens[end - 1];
  const ir::Statement* written = tokens.statementOf(end - 1);
  const bool opensBlock = last.role == ir::TokenRole::LabelEnd ||
                          (last.role == ir::TokenRole::Region && last.kind == Tok::LBrace);
  Statement statement{file.text()};
  if (written == nullptr || opensBlock || last.range.begin < file.unitAt(cursor).range.begin) {
    return statement;
  }

  Statement lastLine{file.text()};
  for (ir::TokenId id = written->first; id < end;) {
    const ir::FileToken& token = tokens[id];
    if (token.startsLine && statement.open.empty()) lastLine.tokens.clear();
    append(statement, token, id);
    lastLine.tokens.push_back(token);
    const bool opensRegion = token.role == ir::TokenRole::Region && tokens.opens(id);
    id = opensRegion && token.partner < end ? token.partner : id + 1;
  }
  // Until a name follows, the tree may take `%x =` for a part of the op before.
  if (lastLine.namedResults() > 0) return lastLine;
  const ir::Op* op = written->op;
  if (op != nullptr && !op->nameRange.empty() && op->nameRange.end <= cursor) statement.op = op;
  return statement;
}

Tok Statement::kindBack(size_t distance) const {
  return distance < tokens.size() ? tokens[tokens.size() - 1 - distance].kind : Tok::End;
}

StringRef Statement::spellingBack(size_t distance) const {
  return distance < tokens.size() ? tokens[tokens.size() - 1 - distance].range.in(text) : "";
}

ArrayRef<ir::FileToken> Statement::afterName() const {
  return ArrayRef(tokens).drop_while([&](const ir::FileToken& token) {
    return op != nullptr && token.range.begin < op->nameRange.end;
  });
}

ArrayRef<ir::FileToken> Statement::innerTokens() const {
  return open.empty() ? afterName() : ArrayRef(tokens).drop_front(open.back().firstToken);
}

bool Statement::isAnywhereInside(Tok bracket) const {
  return llvm::any_of(open, [&](const Bracket& each) { return each.kind == bracket; });
}

bool Statement::hasWord(StringRef word) const {
  return llvm::any_of(tokens,
                      [&](const ir::FileToken& token) { return token.range.in(text) == word; });
}

unsigned Statement::namedResults() const {
  if (kindBack() != Tok::Equal || tokens.front().kind != Tok::ValueId) return 0;
  unsigned count = 0;
  for (const ir::FileToken& token : ArrayRef(tokens).drop_back()) {
    constexpr unsigned kMostCounted = 64;
    unsigned number = 0;
    if (token.kind == Tok::ValueId) {
      ++count;
    } else if (!token.range.in(text).getAsInteger(10, number) && number - 1 < kMostCounted) {
      count += number - 1;
    } else if (token.kind != Tok::Comma && token.kind != Tok::Colon) {
      return 0;
    }
  }
  return count;
}

int nestingChange(Tok kind) {
  if (llvm::is_contained({Tok::Less, Tok::LParen, Tok::LSquare, Tok::LBrace}, kind)) return 1;
  return llvm::is_contained({Tok::Greater, Tok::RParen, Tok::RSquare, Tok::RBrace}, kind) ? -1 : 0;
}

unsigned itemAtEnd(ArrayRef<ir::FileToken> tokens) {
  unsigned item = 0;
  int depth = 0;
  for (const ir::FileToken& token : tokens) {
    depth += nestingChange(token.kind);
    if (depth == 0 && token.kind == Tok::Comma) ++item;
    if (depth == 0 && token.kind == Tok::Colon) item = 0;
  }
  return item;
}

}  // namespace oplens::lsp
