#include "core/rewrite/lit/check_line.h"

#include <llvm/ADT/StringExtras.h>

namespace oplens::rewrite {
namespace {

/// `\[\[` and `[[]` stand for brackets, which a pattern cannot always write plainly.
std::string bracketsOf(StringRef regex) {
  std::string brackets;
  while (!regex.empty()) {
    if (regex.consume_front("\\[") || regex.consume_front("[[]")) {
      brackets += '[';
    } else if (regex.consume_front("\\]") || regex.consume_front("[]]")) {
      brackets += ']';
    } else {
      return {};
    }
  }
  return brackets;
}

std::string shapeOfPattern(StringRef pattern, bool isLiteral) {
  std::string shape = pattern.str();
  if (isLiteral) return shape;
  for (const ir::lit::Piece& piece :
       ir::lit::readPattern(pattern, Range::at(0, pattern.size())).pieces) {
    if (piece.kind == ir::lit::PieceKind::Text) continue;
    const std::string brackets =
        piece.kind == ir::lit::PieceKind::Regex ? bracketsOf(piece.regex.in(pattern)) : "";
    const std::string blank(piece.range.size() - brackets.size(), brackets.empty() ? kHole : ' ');
    shape.replace(piece.range.begin, piece.range.size(), blank + brackets);
  }
  return shape;
}

int depthChange(StringRef shape, size_t at) {
  if (StringRef("([{<").contains(shape[at])) return 1;
  const bool isArrow = shape[at] == '>' && at > 0 && shape[at - 1] == '-';
  return StringRef(")]}>").contains(shape[at]) && !isArrow ? -1 : 0;
}

bool isInOpName(char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; }

}  // namespace

CheckLine::CheckLine(StringRef fileText, ArrayRef<ir::lit::Directive> directives)
    : text_(directives.front().pattern.in(fileText)),
      kind_(directives.front().kind),
      isLiteral_(directives.front().isLiteral) {
  shape_ = shapeOfPattern(text_, isLiteral_);
  // Each `-SAME` line reads on like this too.
  constexpr size_t kMostLines = 32;
  for (const ir::lit::Directive& next : directives.drop_front().take_front(kMostLines)) {
    if (next.kind != ir::lit::DirectiveKind::Same) break;
    if (next.prefix != directives.front().prefix) continue;
    continuation_ += " " + shapeOfPattern(next.pattern.in(fileText), next.isLiteral);
  }
}

CheckLine::CheckLine(StringRef literal) : text_(literal), shape_(literal) {}

void CheckLine::replace(Range range, StringRef text) {
  text_.replace(range.begin, range.size(), text.str());
  shape_ = shapeOfPattern(text_, isLiteral_);
}

std::optional<StringRef> enclosed(StringRef shape) {
  if (shape.empty() || depthChange(shape, 0) != 1) return std::nullopt;
  int64_t depth = 0;
  for (size_t at = 0; at < shape.size(); ++at) {
    depth += depthChange(shape, at);
    if (depth == 0) return shape.slice(1, at);
  }
  return std::nullopt;
}

std::optional<StringRef> clauseOf(StringRef shape, StringRef keyword) {
  const size_t at = shape.find(keyword.str() + "(");
  return at == StringRef::npos ? std::nullopt : enclosed(shape.substr(at + keyword.size()));
}

SmallVector<StringRef, 4> listItems(StringRef shape, char separator) {
  SmallVector<StringRef, 4> items;
  if (shape.trim().empty()) return items;
  int64_t depth = 0;
  size_t start = 0;
  for (size_t at = 0; at < shape.size(); ++at) {
    depth += depthChange(shape, at);
    if (depth != 0 || shape[at] != separator) continue;
    items.push_back(shape.slice(start, at).trim());
    start = at + 1;
  }
  items.push_back(shape.substr(start).trim());
  return items;
}

std::optional<StringRef> leadingType(StringRef shape) {
  const StringRef keyword = shape.take_while(llvm::isLower);
  if (!llvm::is_contained({"tensor", "memref", "vector"}, keyword)) return std::nullopt;
  if (!shape.drop_front(keyword.size()).starts_with("<")) return std::nullopt;
  const std::optional<StringRef> inside = enclosed(shape.drop_front(keyword.size()));
  if (!inside || hasHole(*inside) || inside->trim().empty()) return std::nullopt;
  return shape.take_front(keyword.size() + inside->size() + 2);
}

SmallVector<StringRef, 4> sizesAndElement(StringRef type) {
  StringRef rest = listItems(type.split('<').second.drop_back()).front();
  SmallVector<StringRef, 4> parts;
  while (rest.contains('x') && (llvm::isDigit(rest.front()) || rest.find_first_of("?*[") == 0)) {
    parts.push_back(rest.split('x').first);
    rest = rest.split('x').second;
  }
  parts.push_back(rest);
  return parts;
}

SmallVector<StringRef, 8> wordsOf(StringRef shape) {
  SmallVector<StringRef, 8> words;
  for (StringRef rest = shape; !(rest = rest.drop_until(isInOpName)).empty();) {
    const StringRef before = shape.drop_back(rest.size());
    const StringRef word = rest.take_while(isInOpName);
    rest = rest.drop_front(word.size());
    const bool hasSigil = !before.empty() && StringRef("%@#!^$").contains(before.back());
    if (!hasSigil && llvm::isLower(word.front())) words.push_back(word);
  }
  return words;
}

}  // namespace oplens::rewrite
