#include "tablegen/statements.h"

#include <algorithm>
#include <utility>

#include "tablegen/tokens.h"

namespace oplens::tablegen {
namespace {

int depthChangeOf(StringRef token) {
  if (token.size() != 1) return 0;
  if (StringRef("([{<").contains(token.front())) return 1;
  return StringRef(")]}>").contains(token.front()) ? -1 : 0;
}

bool startsDefinition(StringRef token) {
  return token == "def" || token == "class" || token == "defvar" || token == "defm";
}

/// How many of the tokens make up the statement that they start with.
size_t statementSize(ArrayRef<StringRef> tokens) {
  if (tokens.front() == "}") return 1;
  int depth = depthChangeOf(tokens.front());
  for (size_t i = 1; i < tokens.size(); ++i) {
    const StringRef token = tokens[i];
    const StringRef before = tokens[i - 1];
    if (depth <= 0 && (before == ";" || before == "}") &&
        !llvm::is_contained({";", "else", "in", "then", "#", ",", "."}, token)) {
      return i;
    }
    // Definitions do not nest, so one that lacks a bracket or a `;` need not swallow the next.
    if (startsDefinition(token) && startsDefinition(tokens.front())) return i;
    if (depth == 0 && token == "{" && before == "in" && tokens.front() == "let") return i + 1;
    depth += depthChangeOf(token);
  }
  return tokens.size();
}

}  // namespace

std::vector<StringRef> Statement::definedNames() const {
  std::vector<StringRef> names;
  for (size_t i = 1; i < tokens.size(); ++i) {
    const bool isNamed = startsDefinition(tokens[i - 1]) || tokens[i - 1] == "multiclass";
    if (isNamed && isWordCharacter(tokens[i].front())) names.push_back(tokens[i]);
  }
  return names;
}

bool Statement::derivesFrom(StringRef name) const {
  for (size_t i = 0; (i = findOutsideBrackets(i, {":", ","}) + 1) < tokens.size();) {
    if (tokens[i] == name) return true;
  }
  return false;
}

size_t Statement::findOutsideBrackets(size_t first, ArrayRef<StringRef> wanted) const {
  int depth = 0;
  for (size_t i = first; i < tokens.size(); ++i) {
    if (depth <= 0 && llvm::is_contained(wanted, tokens[i])) return i;
    depth += depthChangeOf(tokens[i]);
  }
  return tokens.size();
}

Statements::Statements(std::string text) : text_(std::move(text)), tokens_(tokensOf(text_)) {
  std::vector<size_t> open;
  for (ArrayRef<StringRef> rest = tokens_; !rest.empty();) {
    const ArrayRef<StringRef> tokens = rest.take_front(statementSize(rest));
    rest = rest.drop_front(tokens.size());
    const size_t index = statements_.size();
    const Range range = Range::of(tokens.front(), text_).through(Range::of(tokens.back(), text_));
    statements_.push_back({tokens, range, open.empty() ? index : open.front()});
    if (tokens.front() == "let" && tokens.back() == "{") {
      open.push_back(index);
    } else if (tokens.front() == "}" && !open.empty()) {
      statements_[open.back()].close = index;
      open.pop_back();
    }
  }
}

size_t Statements::indexAt(Offset offset) const {
  const auto after = std::ranges::upper_bound(statements_, offset, {},
                                              [](const Statement& s) { return s.range.begin; });
  return std::max<ptrdiff_t>(after - statements_.begin(), 1) - 1;
}

void Statements::blank(ArrayRef<StringRef> tokens) {
  const Range range = Range::of(tokens.front(), text_).through(Range::of(tokens.back(), text_));
  std::fill_n(text_.begin() + range.begin, range.size(), ' ');
}

}  // namespace oplens::tablegen
