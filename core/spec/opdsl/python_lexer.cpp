#include "core/spec/opdsl/python_lexer.h"

#include <array>
#include <string>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"

namespace oplens::spec::python {
namespace {

constexpr unsigned kTabWidth = 8;

bool isNameCharacter(char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); }
bool isLineBreak(char c) { return c == '\n' || c == '\r'; }
bool isQuote(char c) { return c == '"' || c == '\''; }

bool isStringPrefix(StringRef word) {
  return word.size() <= 2 && word.find_first_not_of("rRbBuUfFtT") == StringRef::npos;
}

size_t operatorLength(StringRef rest) {
  // Longest first.
  static constexpr auto kCompound = std::to_array<llvm::StringLiteral>(
      {"**=", "//=", ">>=", "<<=", "...", "**", "//", ">>", "<<", "<=", ">=", "==",
       "!=",  "->",  ":=",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "@="});
  for (const StringRef spelling : kCompound) {
    if (rest.starts_with(spelling)) return spelling.size();
  }
  return StringRef("()[]{}+-*/%&|^~<>=,:;.@").contains(rest.front()) ? 1 : 0;
}

class Lexer {
 public:
  explicit Lexer(StringRef text)
      : text_(text), at_(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0) {}

  Lines run() && {
    while (at_ < text_.size()) readPhysicalLine();
    endLine();
    return std::move(result_);
  }

 private:
  char peek(size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  StringRef rest() const { return text_.substr(at_); }
  void skipLineBreak() { at_ += rest().starts_with("\r\n") ? 2 : 1; }

  void fail(Range range, std::string message) {
    if (!line_.problem) line_.problem = Problem{range, std::move(message)};
  }

  void endLine() {
    if (!open_.empty()) {
      fail(open_.back(), formatted("this '{0}' is never closed", open_.back().in(text_)));
    }
    open_.clear();
    if (!line_.tokens.empty()) result_.lines.push_back(std::move(line_));
    line_ = {};
  }

  unsigned readIndent() {
    unsigned indent = 0;
    for (; peek() == ' ' || peek() == '\t' || peek() == '\f'; ++at_) {
      if (peek() == ' ') ++indent;
      if (peek() == '\t') indent += kTabWidth - indent % kTabWidth;
    }
    return indent;
  }

  void readPhysicalLine() {
    const unsigned indent = readIndent();
    // Neither can stand in brackets, so one lost `)` does not take the later ops with it.
    const bool opensDefinition =
        rest().starts_with("def ") || (indent == 0 && peek() == '@' && isNameCharacter(peek(1)));
    if (opensDefinition) endLine();
    if (line_.tokens.empty()) line_.indent = indent;
    while (at_ < text_.size() && !isLineBreak(peek())) {
      if (peek() == '\\' && isLineBreak(peek(1))) {
        ++at_;
        skipLineBreak();
      } else {
        readPiece();
      }
    }
    if (at_ < text_.size()) skipLineBreak();
    if (open_.empty()) endLine();
  }

  void readPiece() {
    const size_t begin = at_;
    const char first = peek();
    if (first == ' ' || first == '\t' || first == '\f') {
      ++at_;
    } else if (first == '#') {
      at_ += rest().take_until(isLineBreak).size();
      result_.comments.push_back(Range::at(begin, at_ - begin));
    } else if (llvm::isDigit(first) || (first == '.' && llvm::isDigit(peek(1)))) {
      readNumber();
    } else if (isNameCharacter(first) || isQuote(first)) {
      const StringRef word = rest().take_while(isNameCharacter);
      at_ += word.size();
      const bool isString = isQuote(peek()) && isStringPrefix(word);
      if (isString) skipString();
      add(isString ? Token::Kind::String : Token::Kind::Name, begin);
    } else {
      readOperator();
    }
  }

  void readNumber() {
    const size_t begin = at_;
    const bool isHex = rest().starts_with_insensitive("0x");
    while (isNameCharacter(peek()) || peek() == '.') {
      const bool signedExponent =
          !isHex && llvm::toLower(peek()) == 'e' && (peek(1) == '+' || peek(1) == '-');
      at_ += signedExponent ? 2 : 1;
    }
    add(Token::Kind::Number, begin);
  }

  void skipString() {
    const bool isTriple = peek(1) == peek() && peek(2) == peek();
    const StringRef quote = rest().take_front(isTriple ? 3 : 1);
    at_ += quote.size();
    while (at_ < text_.size() && (isTriple || !isLineBreak(peek()))) {
      if (rest().starts_with(quote)) {
        at_ += quote.size();
        return;
      }
      if (peek() == '\\' && at_ + 1 < text_.size()) ++at_;
      at_ += rest().starts_with("\r\n") ? 2 : 1;
    }
    fail(Range::of(quote, text_), "this string is never closed");
  }

  void readOperator() {
    const size_t begin = at_;
    const char first = peek();
    const size_t length = operatorLength(rest());
    at_ += std::max<size_t>(length, 1);
    const Range range = Range::at(begin, at_ - begin);
    if (length == 0) fail(range, formatted("unexpected '{0}'", printable(range.in(text_))));
    if (const size_t pair = StringRef(")]}").find(first); pair != StringRef::npos) {
      if (open_.empty() || text_[open_.back().begin] != "([{"[pair]) {
        fail(range, formatted("this '{0}' closes no '{1}'", first, "([{"[pair]));
      }
      if (!open_.empty()) open_.pop_back();
    }
    add(Token::Kind::Operator, begin);
    if (StringRef("([{").contains(first)) open_.push_back(range);
  }

  void add(Token::Kind kind, size_t begin) {
    line_.tokens.push_back({kind, text_.slice(begin, at_), Range::at(begin, at_ - begin),
                            static_cast<unsigned>(open_.size())});
  }

  StringRef text_;
  size_t at_;
  Lines result_;
  Line line_;
  std::vector<Range> open_;
};

}  // namespace

Lines splitLines(StringRef text) { return Lexer(text).run(); }

bool isKeyword(StringRef word) {
  static constexpr auto kKeywords = std::to_array<llvm::StringLiteral>(
      {"False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
       "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
       "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
       "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"});
  return llvm::is_contained(kKeywords, word);
}

bool isPlainName(StringRef word) {
  return !word.empty() && !llvm::isDigit(word.front()) && llvm::isASCII(word) &&
         llvm::all_of(word, isNameCharacter) && !isKeyword(word);
}

}  // namespace oplens::spec::python
