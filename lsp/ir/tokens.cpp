// Semantic tokens: what a grammar cannot tell, such as whether a value is an argument.
#include <llvm/ADT/StringExtras.h>

#include "lsp/ir/features.h"
#include "lsp/ir/queries.h"

namespace oplens::lsp {
namespace {

TokenKind kindOf(const ir::Value& value) {
  return value.ownerBlock != nullptr ? TokenKind::Parameter : TokenKind::Variable;
}

void addTokensOf(StringRef text, const ir::Op& op, std::vector<SemanticToken>& tokens) {
  const auto declare = [&](ArrayRef<ir::Value> values) {
    for (const ir::Value& value : values) tokens.push_back({value.nameRange, kindOf(value), true});
  };
  declare(op.results);
  // Symbols are the functions of IR, so ops take the colour of what a language has built in.
  tokens.push_back({bareNameRange(op), TokenKind::Keyword});
  for (const ir::Use& use : op.operands) {
    if (use.value != nullptr) tokens.push_back({use.range, kindOf(*use.value)});
  }
  for (const ir::Successor& successor : op.successors) {
    const StringRef label = successor.range.in(text).take_until([](char c) { return c == '('; });
    tokens.push_back({Range::of(label.rtrim(), text), TokenKind::Label});
  }
  for (const ir::NamedAttr& attribute : op.attributes) {
    if (attribute.nameRange.in(text) == attribute.name) {
      tokens.push_back({attribute.nameRange, TokenKind::Property});
    }
    if (!attribute.value.dialectName().starts_with("linalg.")) continue;
    const StringRef function = attribute.value.dialectBody();
    if (const size_t at = attribute.valueRange.in(text).rfind(function); at != StringRef::npos) {
      tokens.push_back(
          {Range::at(attribute.valueRange.begin + at, function.size()), TokenKind::EnumMember});
    }
  }
  forEachBlockOf(op, [&](const ir::Block& block) {
    tokens.push_back({block.labelRange, TokenKind::Label, true});
    declare(block.arguments);
  });
}

}  // namespace

std::vector<SemanticToken> tokensInIr(const ir::File& file, const ir::DumpLog& log, Range range) {
  std::vector<SemanticToken> tokens;
  for (const ir::Unit& unit : file.units()) {
    for (const ir::AliasDef& alias : unit.aliases) {
      const TokenKind kind =
          file.text()[alias.nameRange.begin] == '!' ? TokenKind::Type : TokenKind::Macro;
      tokens.push_back({alias.nameRange, kind, true});
      for (const Range mention : alias.mentions) tokens.push_back({mention, kind});
    }
    for (const ir::SymbolMention& mention : unit.symbols) {
      tokens.push_back({mention.range, TokenKind::Function, mention.isDefinition});
    }
  }
  // A grammar would colour the diagnostics in a log as if they were IR.
  for (const Range foreign : log.foreign()) {
    for (const StringRef line : llvm::split(foreign.in(file.text()), '\n')) {
      tokens.push_back({Range::of(line.rtrim(), file.text()), TokenKind::Comment});
    }
  }
  forEachOpIn(file, range, [&](const ir::Op& op) { addTokensOf(file.text(), op, tokens); });
  return tokens;
}

}  // namespace oplens::lsp
