#include "core/ir/lexer.h"

#include <algorithm>
#include <array>

#include <llvm/ADT/StringExtras.h>

#include "core/source/limits.h"

namespace oplens::ir {
namespace {

constexpr uint8_t kBlank = 1;
constexpr uint8_t kDigit = 2;
constexpr uint8_t kHexDigit = 4;
constexpr uint8_t kStartsBareId = 8;
constexpr uint8_t kInBareId = 16;
constexpr uint8_t kInName = 32;
constexpr uint8_t kInLine = 64;
constexpr uint8_t kNotAscii = 128;

constexpr std::array<uint8_t, 256> kClasses = [] {
  std::array<uint8_t, 256> classes{};
  for (int c = 0; c < 256; ++c) {
    const int lower = c | 0x20;
    const bool letter = (lower >= 'a' && lower <= 'z') || c == '_';
    const bool digit = c >= '0' && c <= '9';
    const bool lineBreak = c == '\n' || c == '\r';
    if (lineBreak || c == ' ' || c == '\t' || c == '\0') classes[c] |= kBlank;
    if (digit) classes[c] |= kDigit;
    if (digit || (lower >= 'a' && lower <= 'f')) classes[c] |= kHexDigit;
    if (letter) classes[c] |= kStartsBareId;
    if (letter || digit || c == '$' || c == '.') classes[c] |= kInBareId | kInName;
    if (c == '-') classes[c] |= kInName;
    if (!lineBreak) classes[c] |= kInLine;
    if (c >= 0x80) classes[c] |= kNotAscii;
  }
  return classes;
}();

constexpr bool is(char c, uint8_t characterClass) {
  return (kClasses[static_cast<unsigned char>(c)] & characterClass) != 0;
}

/// Text in which one body did not close is read again for each body in it, so not as deeply.
constexpr size_t kShallowNesting = 8;

/// From `Tok::LParen` on.
constexpr StringRef kPunctuation[] = {"(",  ")", "[", "]", "{", "}", "<", ">",   ",",   ":",  "=",
                                      "->", "-", "+", "*", "?", "|", "/", "...", "{-#", "#-}"};

/// The kind that a first character settles, or `Tok::Stray` if it takes more to tell.
constexpr std::array<Tok, 256> kKindByFirst = [] {
  std::array<Tok, 256> tokens{};
  tokens.fill(Tok::Stray);
  auto kind = static_cast<uint8_t>(Tok::LParen);
  for (const StringRef mark : kPunctuation) {
    if (mark.size() == 1) tokens[static_cast<unsigned char>(*mark.data())] = Tok{kind};
    ++kind;
  }
  tokens['{'] = tokens['-'] = tokens['/'] = Tok::Stray;
  for (int c = 0; c < 256; ++c) {
    if ((kClasses[c] & kStartsBareId) != 0) tokens[c] = Tok::BareId;
  }
  return tokens;
}();

/// The length of the escape that opens the text, or 0 if MLIR refuses it.
size_t escapeLength(StringRef text) {
  if (text.size() > 1 && StringRef("\"\\nt").contains(text[1])) return 2;
  return text.size() > 2 && is(text[1], kHexDigit) && is(text[2], kHexDigit) ? 3 : 0;
}

}  // namespace

// The commonest tokens are read here, since `scan` is too big to be cheap to call.
Token Lexer::next() {
  bool startsLine = false;
  Offset begin = at_;
  if (begin < end_ && text_[begin] == ' ') ++begin;
  for (; begin < end_ && is(text_[begin], kBlank); ++begin) {
    if (text_[begin] != ' ') startsLine |= !is(text_[begin], kInLine);
  }
  at_ = begin;
  if (begin >= end_) return {Tok::End, startsLine, {begin, begin}};
  const char first = text_[at_++];
  Tok kind = kKindByFirst[static_cast<unsigned char>(first)];
  if (kind == Tok::BareId) {
    skipWhile(kInBareId);
  } else if (first == '%') {
    kind = scanName(Tok::ValueId);
  } else if (kind == Tok::Stray) {
    kind = scan(first);
  }
  return {kind, startsLine, {begin, at_}};
}

bool Lexer::eat(StringRef rest) {
  if (!StringRef(text_ + at_, end_ - at_).starts_with(rest)) return false;
  at_ += rest.size();
  return true;
}

void Lexer::skipWhile(uint8_t characterClass) {
  Offset at = at_;
  while (at < end_ && is(text_[at], characterClass)) ++at;
  at_ = at;
}

Tok Lexer::scan(char first) {
  switch (first) {
    case '^':
      return scanName(Tok::BlockId);
    case '!':
      return scanDialectName(Tok::BangId);
    case '#':
      return eat("-}") ? Tok::MetadataEnd : scanDialectName(Tok::HashId);
    case '@':
      if (eat("\"")) return scanString() == Tok::String ? Tok::SymbolId : Tok::UnclosedString;
      if (!is(peek(), kStartsBareId)) return Tok::Stray;
      skipWhile(kInBareId);
      return Tok::SymbolId;
    case '"':
      return scanString();
    case '{':
      return eat("-#") ? Tok::MetadataBegin : Tok::LBrace;
    case '-':
      return eat(">") ? Tok::Arrow : Tok::Minus;
    case '.':
      return eat("..") ? Tok::Ellipsis : Tok::Stray;
    case '/':
      if (!eat("/")) return Tok::Slash;
      skipWhile(kInLine);
      return Tok::Comment;
    default:
      if (is(first, kDigit)) return scanNumber(first);
      if (is(first, kNotAscii)) skipWhile(kNotAscii);
      return Tok::Stray;
  }
}

Tok Lexer::scanNumber(char first) {
  if (first == '0' && peek() == 'x' && is(peek(1), kHexDigit)) {
    ++at_;
    skipWhile(kHexDigit);
    return Tok::Integer;
  }
  skipWhile(kDigit);
  if (!eat(".")) return Tok::Integer;
  skipWhile(kDigit);
  const Offset sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
  if ((peek() == 'e' || peek() == 'E') && is(peek(1 + sign), kDigit)) {
    at_ += 1 + sign;
    skipWhile(kDigit);
  }
  return Tok::Float;
}

Tok Lexer::scanString() {
  while (at_ < end_ && is(text_[at_], kInLine)) {
    const char c = text_[at_++];
    if (c == '"') return Tok::String;
    if (c == '\\' && (peek() == '"' || peek() == '\\')) ++at_;
  }
  return Tok::UnclosedString;
}

Tok Lexer::scanName(Tok kind) {
  if (!is(peek(), kInName)) return Tok::Stray;
  skipWhile(is(peek(), kDigit) ? kDigit : kInName);
  return kind;
}

Tok Lexer::scanDialectName(Tok kind) {
  const bool isNumbered = is(peek(), kDigit);
  if (scanName(kind) == Tok::Stray) return Tok::Stray;
  if (isNumbered || !eat("<")) return kind;
  const Offset bodyBegin = at_;
  if (skipBody(bodyBegin < unbalancedEnd_ ? kShallowNesting : kMaxNesting)) return kind;
  unbalancedEnd_ = std::max(unbalancedEnd_, at_);
  at_ = bodyBegin;
  return Tok::UnclosedBody;
}

std::optional<Range> Lexer::body() {
  const Offset begin = at_;
  if (!eat("<") || !skipBody(kMaxNesting)) return std::nullopt;
  return Range{begin, at_};
}

std::optional<Offset> Lexer::endOfBraces() {
  // The characters that are a brace, or that start a token which may hold one.
  static constexpr std::array<bool, 256> kMatters = [] {
    std::array<bool, 256> matters{};
    for (const char c : {'{', '}', '"', '/', '#', '!'}) matters[c] = true;
    return matters;
  }();
  for (int64_t depth = 0; at_ < end_;) {
    at_ = std::find_if(text_ + at_, text_ + end_, [](unsigned char c) { return kMatters[c]; }) -
          text_;
    const Tok kind = next().kind;
    if (kind == Tok::LBrace) ++depth;
    if (kind == Tok::RBrace && --depth == 0) return at_;
  }
  return std::nullopt;
}

bool Lexer::skipBody(size_t mostLevels) {
  constexpr StringRef kOpeners = "<([{";
  constexpr StringRef kClosers = ">)]}";
  SmallVector<char, 16> closers{'>'};
  while (at_ < end_ && closers.size() <= mostLevels) {
    const char c = text_[at_++];
    if (is(c, kInBareId | kBlank) || (c == '-' && eat(">"))) continue;
    if (c == '"' && scanString() != Tok::String) return false;
    if (const size_t bracket = kOpeners.find(c); bracket != StringRef::npos) {
      closers.push_back(kClosers[bracket]);
    } else if (kClosers.contains(c)) {
      if (closers.pop_back_val() != c) return false;
      if (closers.empty()) return true;
    }
  }
  return false;
}

StringRef spellingOf(Tok kind) {
  if (kind < Tok::LParen || kind > Tok::MetadataEnd) return {};
  return kPunctuation[static_cast<size_t>(kind) - static_cast<size_t>(Tok::LParen)];
}

bool isBareId(StringRef text) {
  const Token token = Lexer(text).next();
  return token.kind == Tok::BareId && token.range.size() == text.size();
}

std::string unescape(StringRef quoted) {
  std::string text;
  for (StringRef rest = quoted.drop_front().drop_back(); !rest.empty();) {
    const size_t length = rest.front() == '\\' ? escapeLength(rest) : 0;
    if (length == 3) {
      text += static_cast<char>(llvm::hexFromNibbles(rest[1], rest[2]));
    } else if (length == 2) {
      text += rest[1] == 'n' ? '\n' : rest[1] == 't' ? '\t' : rest[1];
    } else {
      text += rest.front();
    }
    rest = rest.drop_front(length == 0 ? 1 : length);
  }
  return text;
}

size_t findBadEscape(StringRef quoted) {
  size_t at = quoted.find('\\');
  while (at != StringRef::npos) {
    const size_t length = escapeLength(quoted.substr(at));
    if (length == 0) break;
    at = quoted.find('\\', at + length);
  }
  return at;
}

}  // namespace oplens::ir
