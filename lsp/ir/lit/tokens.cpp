#include "core/ir/lit/expectations.h"
#include "lsp/ir/lit/features.h"

namespace oplens::lsp {
namespace {

/// `names` are the variables of this piece and of those after it, in the order of the text.
void addPieceTokens(const ir::lit::Piece& piece, ArrayRef<const ir::lit::Variable*>& names,
                    std::vector<SemanticToken>& tokens) {
  using ir::lit::PieceKind;
  if (piece.kind == PieceKind::Text) return tokens.push_back({piece.range, TokenKind::String});
  if (piece.kind == PieceKind::Malformed) return;
  Offset at = piece.range.begin;
  const auto add = [&](SemanticToken token) {
    tokens.push_back({{at, token.range.begin}, TokenKind::Operator});
    tokens.push_back(token);
    at = token.range.end;
  };
  for (; !names.empty() && piece.range.contains(names.front()->range); names = names.drop_front()) {
    add({names.front()->range, TokenKind::Parameter, names.front()->isDefinition});
  }
  if (!piece.regex.empty()) add({piece.regex, TokenKind::Regexp});
  tokens.push_back({{at, piece.range.end}, TokenKind::Operator});
}

}  // namespace

std::vector<SemanticToken> tokensInTest(const ir::File& file, const ir::lit::Test& test) {
  std::vector<SemanticToken> tokens;
  for (const Range line : test.script().keywordLines()) {
    tokens.push_back(
        {Range::at(line.begin, line.in(file.text()).find(':') + 1), TokenKind::Keyword});
  }
  for (const ir::lit::Expectation& each : ir::lit::readExpectations(file.text(), file.comments())) {
    tokens.push_back({each.keyword, TokenKind::Keyword});
    tokens.push_back({each.place, TokenKind::Operator});
    tokens.push_back({each.message, TokenKind::String});
  }

  std::vector<const ir::lit::Variable*> variables;
  for (const ir::lit::Variable& variable : test.variables()) variables.push_back(&variable);
  llvm::sort(variables, [](const auto* a, const auto* b) { return a->range < b->range; });
  ArrayRef<const ir::lit::Variable*> names = variables;
  for (const ir::lit::Directive& directive : test.directives()) {
    names = names.drop_while([&](const auto* name) { return name->range < directive.head; });
    // An editor's grammar colours all that looks like a directive. One that is never read should
    // look like the comment that it is.
    if (!directive.isRead && test.checkers().areAllKnown) {
      tokens.push_back({directive.head, TokenKind::Comment});
      continue;
    }
    tokens.push_back({directive.head, TokenKind::Keyword});
    for (const ir::lit::Piece& piece : directive.pieces) addPieceTokens(piece, names, tokens);
  }
  return tokens;
}

}  // namespace oplens::lsp
