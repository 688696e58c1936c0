#include "core/affine/affine_parser.h"

#include <utility>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>

#include "core/source/limits.h"

namespace oplens {
namespace {

bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == '\0'; }
bool continuesName(char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || c == '.'; }

/// Stops at the first problem: after it, nothing matches and every loop ends.
class Parser {
 public:
  Parser(StringRef text, Offset& position) : text_(text), end_(position) { skipTrivia(); }

  template <typename T>
  Result<T> finish(T value) {
    if (problem_) return std::move(*problem_);
    return value;
  }

  AffineExpr sum(AffineResolver resolve) {
    AffineExpr total = product(resolve);
    while (true) {
      if (eat("+")) {
        total = guardDepth(total + product(resolve));
      } else if (!rest().starts_with("->") && eat("-")) {
        total = guardDepth(total - product(resolve));
      } else {
        return total;
      }
    }
  }

  AffineMap map(AffineSpelling* spelling) {
    AffineMap result = declarations(spelling);
    expect("->");
    result.results.reserve(result.dimCount);
    list("(", ")", [&] {
      const Offset begin = next_;
      result.results.push_back(declaredSum());
      if (spelling != nullptr) spelling->results.push_back({begin, std::max(begin, end_)});
    });
    return result;
  }

  AffineMap mapAttribute(AffineSpelling* spelling) {
    if (!eatWord("affine_map")) expected("'affine_map<...>'");
    expect("<");
    AffineMap result = map(spelling);
    expect(">");
    if (!rest().empty()) fail(Range::of(rest().rtrim(), text_), "unexpected text after the map");
    return result;
  }

  AffineSet set() {
    AffineSet result{declarations(nullptr), {}};
    expect(":");
    list("(", ")", [&] {
      const AffineExpr left = declaredSum();
      const bool atMost = eat("<");
      const bool equal = !atMost && eat("=");
      if (!atMost && !equal && !eat(">")) expected("'>=', '<=' or '=='");
      expect("=");
      const AffineExpr right = declaredSum();
      result.constraints.results.push_back(atMost ? right - left : left - right);
      result.isEquality.push_back(equal);
    });
    return result;
  }

 private:
  StringRef rest() const { return problem_ ? text_.substr(text_.size()) : text_.substr(next_); }

  void skipTrivia() {
    for (next_ = end_; next_ < text_.size();) {
      if (isBlank(text_[next_])) {
        ++next_;
      } else if (text_[next_] == '/' && text_.substr(next_).starts_with("//")) {
        next_ = std::min(text_.find_first_of("\r\n", next_), text_.size());
      } else {
        return;
      }
    }
  }

  Range take(size_t length) {
    const Range taken = Range::at(next_, length);
    end_ = taken.end;
    skipTrivia();
    return taken;
  }

  /// The bare identifier or SSA name that comes next, if any.
  StringRef peekName() const {
    const StringRef ahead = rest();
    if (ahead.starts_with("%")) {
      const bool numbered = ahead.size() > 1 && llvm::isDigit(ahead[1]);
      size_t length = 1 + ahead.drop_front()
                              .take_while([&](char c) {
                                return numbered ? llvm::isDigit(c) : continuesName(c) || c == '-';
                              })
                              .size();
      if (ahead.substr(length).starts_with("#")) {
        length += 1 + ahead.substr(length + 1).take_while(llvm::isDigit).size();
      }
      return ahead.take_front(length);
    }
    const bool starts = !ahead.empty() && (llvm::isAlpha(ahead.front()) || ahead.front() == '_');
    return starts ? ahead.take_while(continuesName) : StringRef();
  }

  bool eat(StringRef mark) {
    if (!rest().starts_with(mark)) return false;
    take(mark.size());
    return true;
  }
  bool eatWord(StringRef word) {
    return rest().starts_with(word) && peekName() == word && eat(word);
  }
  void expect(StringRef mark) {
    if (!eat(mark)) expected("'" + mark.str() + "'");
  }

  AffineExpr fail(Range range, std::string message) {
    if (!problem_) problem_ = Problem{range, std::move(message)};
    return {};
  }

  AffineExpr expected(const std::string& what) {
    StringRef found = peekName();
    if (found.empty()) found = rest().take_while([](char c) { return !llvm::isASCII(c); });
    if (found.empty()) found = rest().take_front();
    if (found.empty()) return fail(Range::at(end_), "expected " + what + ", but the text ends");
    return fail(Range::of(found, text_), formatted("expected {0}, found '{1}'", what, found));
  }

  AffineExpr tooDeep() {
    return fail(Range::at(end_),
                formatted("the expression nests deeper than {0} levels", kMaxNesting));
  }
  AffineExpr guardDepth(const AffineExpr& expr) {
    return expr.depth() > kMaxNesting ? tooDeep() : expr;
  }

  void list(StringRef open, StringRef close, function_ref<void()> item) {
    expect(open);
    if (eat(close)) return;
    do {
      item();
    } while (eat(","));
    if (!eat(close)) expected(formatted("',' or '{0}'", close));
  }

  AffineMap declarations(AffineSpelling* spelling) {
    AffineMap result;
    const auto declare = [&](const AffineExpr& meaning) {
      const StringRef name = peekName();
      if (name.empty() || name.front() == '%') {
        expected(meaning.hasDims() ? "a name such as 'd0'" : "a name such as 's0'");
        return;
      }
      const Range range = take(name.size());
      if (!declared_.try_emplace(name, meaning).second) {
        fail(range, formatted("'{0}' is declared twice", name));
      }
      if (spelling == nullptr) return;
      (meaning.hasDims() ? spelling->dims : spelling->symbols).push_back(range);
    };
    list("(", ")", [&] { declare(AffineExpr::dim(result.dimCount++)); });
    if (rest().starts_with("[")) {
      list("[", "]", [&] { declare(AffineExpr::symbol(result.symbolCount++)); });
    }
    return result;
  }

  AffineExpr declaredSum() {
    return sum([&](StringRef name, Range, bool) -> std::optional<AffineExpr> {
      const auto found = declared_.find(name);
      if (found == declared_.end()) return std::nullopt;
      return found->second;
    });
  }

  std::optional<AffineKind> eatProductOperator() {
    if (eat("*")) return AffineKind::Mul;
    if (eatWord("floordiv")) return AffineKind::FloorDiv;
    if (eatWord("ceildiv")) return AffineKind::CeilDiv;
    if (eatWord("mod")) return AffineKind::Mod;
    return std::nullopt;
  }

  AffineExpr product(AffineResolver resolve) {
    const Offset begin = next_;
    AffineExpr total = operand(resolve);
    while (const std::optional<AffineKind> kind = eatProductOperator()) {
      const AffineExpr right = operand(resolve);
      if (right.hasDims() && kind != AffineKind::Mul) {
        return fail({begin, end_}, "not affine: a divisor must be a constant or a symbol");
      }
      if (right.hasDims() && total.hasDims()) {
        return fail({begin, end_}, "not affine: one factor must be a constant or a symbol");
      }
      total = guardDepth(AffineExpr::binary(*kind, total, right));
    }
    return total;
  }

  AffineExpr operand(AffineResolver resolve) {
    if (nesting_ == kMaxNesting) return tooDeep();
    ++nesting_;
    AffineExpr result;
    if (eat("-")) {
      result = -operand(resolve);
    } else if (eat("(")) {
      result = sum(resolve);
      expect(")");
    } else {
      result = !rest().empty() && llvm::isDigit(rest().front()) ? number() : reference(resolve);
    }
    --nesting_;
    return result;
  }

  AffineExpr number() {
    const StringRef ahead = rest();
    const bool hex = ahead.starts_with("0x") && ahead.size() > 2 && llvm::isHexDigit(ahead[2]);
    const StringRef digits =
        hex ? ahead.drop_front(2).take_while(llvm::isHexDigit) : ahead.take_while(llvm::isDigit);
    const Range range = take(digits.size() + (hex ? 2 : 0));
    int64_t value = 0;
    if (digits.getAsInteger(hex ? 16 : 10, value)) {
      return fail(range, "this constant does not fit in 64 bits");
    }
    return AffineExpr::constant(value);
  }

  AffineExpr reference(AffineResolver resolve) {
    StringRef name = peekName();
    if (name.empty()) return expected("a name, a number or '('");
    Range range = take(name.size());
    const bool isSymbol = name == "symbol" && eat("(");
    if (isSymbol) {
      name = peekName();
      if (!name.starts_with("%")) return expected("a value such as '%n'");
      range = take(name.size());
      expect(")");
    }
    if (problem_) return {};
    if (const std::optional<AffineExpr> meaning = resolve(name, range, isSymbol)) return *meaning;
    return fail(range, formatted("'{0}' is not declared", name));
  }

  StringRef text_;
  Offset& end_;      ///< Of the last token taken.
  Offset next_ = 0;  ///< Where the next token starts.
  unsigned nesting_ = 0;
  llvm::SmallDenseMap<StringRef, AffineExpr, 32> declared_;
  std::optional<Problem> problem_;
};

}  // namespace

Result<AffineExpr> parseAffineExpr(StringRef text, Offset& position, AffineResolver resolve) {
  Parser parser(text, position);
  return parser.finish(parser.sum(resolve));
}

Result<AffineMap> parseAffineMap(StringRef text, Offset& position, AffineSpelling* spelling) {
  Parser parser(text, position);
  return parser.finish(parser.map(spelling));
}

Result<AffineSet> parseAffineSet(StringRef text, Offset& position) {
  Parser parser(text, position);
  return parser.finish(parser.set());
}

Result<AffineMap> parseAffineMapAttribute(StringRef text, AffineSpelling* spelling) {
  Offset position = 0;
  Parser parser(text, position);
  return parser.finish(parser.mapAttribute(spelling));
}

}  // namespace oplens
