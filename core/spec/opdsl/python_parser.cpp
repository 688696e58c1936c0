#include "core/spec/opdsl/python_parser.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

#include "core/source/limits.h"
#include "core/source/text.h"
#include "core/spec/opdsl/refusal.h"

namespace oplens::spec::python {
namespace {

using Form = Expression::Kind;

constexpr int kUnaryPower = 4;

/// How tightly a binary operator binds; 0 for any other token.
int powerOf(StringRef spelling) {
  return llvm::StringSwitch<int>(spelling)
      .Cases("<<", ">>", 1)
      .Cases("+", "-", 2)
      .Cases("*", "/", "//", "%", 3)
      .Case("**", kUnaryPower)
      .Default(0);
}

/// Whether Python has expressions with this token that OpDSL has no use for.
bool opensOtherPython(StringRef spelling) {
  static constexpr llvm::StringLiteral kSpellings[] = {
      "if",    "for",   "lambda", "and", "or", "not", "in", "is", "await",
      "async", "yield", "{",      "<",   ">",  "<=",  ">=", "==", "!=",
      "&",     "|",     "^",      "~",   "@",  ":",   ":=", "..."};
  return llvm::is_contained(kSpellings, spelling);
}

Refusal tooDeep(Range range) {
  return Refusal::invalid(range, formatted("nested more than {0} levels deep", kMaxNesting));
}

void adopt(Expression& parent, Expression part) {
  parent.range = parent.range.through(part.range);
  parent.depth = std::max(parent.depth, part.depth + 1);
  if (parent.depth > kMaxNesting) throw tooDeep(parent.textRange);
  parent.parts.push_back(std::move(part));
}

Expression nodeAt(Form kind, const Token& token) {
  return {.kind = kind, .text = token.text, .textRange = token.range, .range = token.range};
}

class Parser {
 public:
  explicit Parser(ArrayRef<Token> tokens) : rest_(tokens), last_(&tokens.front()) {}

  Expression parseAll() {
    Expression all = parseItems(rest_.front(), "");
    if (!rest_.empty()) throw unexpected("the end of the statement");
    return all;
  }

 private:
  StringRef next(size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead].text : ""; }
  bool nextIs(Token::Kind kind) const { return !rest_.empty() && rest_.front().kind == kind; }
  const Token& take() {
    last_ = &rest_.front();
    rest_ = rest_.drop_front();
    return *last_;
  }
  bool takeIf(StringRef spelling) {
    if (next() != spelling) return false;
    take();
    return true;
  }

  Refusal unexpected(StringRef wanted) const {
    if (rest_.empty()) {
      return Refusal::invalid(last_->range, formatted("expected {0} after this", wanted));
    }
    if (opensOtherPython(next())) {
      return Refusal::notStatic(rest_.front().range, formatted("'{0}' is not OpDSL", next()));
    }
    return Refusal::invalid(rest_.front().range, formatted("expected {0}", wanted));
  }

  void close(Expression& node, StringRef closer) {
    if (!takeIf(closer)) throw unexpected(formatted("',' or '{0}'", closer));
    node.range = node.range.through(last_->range);
  }

  /// Stops before the closer. True if it met a comma.
  bool addItems(Expression& node, StringRef closer) {
    bool metComma = false;
    while (next() != closer) {
      adopt(node, parseItem(node.kind == Form::Call));
      if (!takeIf(",")) break;
      metComma = true;
    }
    return metComma;
  }

  Expression parseItems(const Token& first, StringRef closer) {
    Expression tuple = nodeAt(Form::Tuple, first);
    const bool isTuple =
        addItems(tuple, closer) || tuple.parts.empty() || tuple.parts[0].kind == Form::Starred;
    return isTuple ? std::move(tuple) : std::move(tuple.parts[0]);
  }

  Expression parseItem(bool isArgument) {
    if (isArgument && next() == "**") {
      throw Refusal::notStatic(rest_.front().range, "'**' hides the names of the arguments");
    }
    const bool isKeywordArgument = isArgument && nextIs(Token::Kind::Name) && next(1) == "=";
    if (!isKeywordArgument && next() != "*") return parseOperation(1);
    Expression item = nodeAt(isKeywordArgument ? Form::Keyword : Form::Starred, take());
    if (isKeywordArgument) take();
    adopt(item, parseOperation(1));
    return item;
  }

  Expression parseOperation(int weakest) {
    const llvm::SaveAndRestore deeper(nesting_, nesting_ + 1);
    if (nesting_ > kMaxNesting) throw tooDeep(last_->range);
    Expression left = parseOperand();
    while (powerOf(next()) >= weakest) {
      Expression operation = nodeAt(Form::Binary, take());
      const int power = powerOf(operation.text);
      adopt(operation, std::move(left));
      adopt(operation, parseOperation(operation.text == "**" ? power : power + 1));
      left = std::move(operation);
    }
    return left;
  }

  Expression parseOperand() {
    if (next() == "-" || next() == "+") {
      Expression unary = nodeAt(Form::Unary, take());
      adopt(unary, parseOperation(kUnaryPower));
      return unary;
    }
    Expression operand = parseAtom();
    while (next() == "." || next() == "(" || next() == "[") {
      operand = parseSuffix(std::move(operand));
    }
    return operand;
  }

  Expression parseSuffix(Expression base) {
    const Token& opener = take();
    const bool isMember = opener.text == ".";
    if (isMember && !nextIs(Token::Kind::Name)) throw unexpected("a name");
    Expression node = isMember ? nodeAt(Form::Member, take())
                               : nodeAt(opener.text == "(" ? Form::Call : Form::Subscript, opener);
    adopt(node, std::move(base));
    if (node.kind == Form::Call) {
      addItems(node, ")");
      close(node, ")");
    } else if (node.kind == Form::Subscript) {
      if (next() == "]") throw unexpected("an index; a tensor of rank 0 is read with [None]");
      adopt(node, parseItems(rest_.empty() ? opener : rest_.front(), "]"));
      close(node, "]");
    }
    return node;
  }

  Expression parseAtom() {
    if (nextIs(Token::Kind::Number)) return nodeAt(Form::Number, take());
    if (nextIs(Token::Kind::String)) {
      Expression strings = nodeAt(Form::Strings, rest_.front());
      while (nextIs(Token::Kind::String)) adopt(strings, nodeAt(Form::Strings, take()));
      return strings;
    }
    if (next() == "(") {
      const Token& opener = take();
      Expression inner = parseItems(opener, ")");
      inner.range = inner.range.through(opener.range);
      close(inner, ")");
      return inner;
    }
    if (next() == "[") {
      Expression list = nodeAt(Form::List, take());
      addItems(list, "]");
      close(list, "]");
      return list;
    }
    const bool isLiteral = next() == "None" || next() == "True" || next() == "False";
    if (!nextIs(Token::Kind::Name) || (isKeyword(next()) && !isLiteral)) {
      throw unexpected("an expression");
    }
    return nodeAt(Form::Name, take());
  }

  ArrayRef<Token> rest_;
  const Token* last_;
  unsigned nesting_ = 0;
};

}  // namespace

Expression parseExpression(ArrayRef<Token> tokens) { return Parser(tokens).parseAll(); }

SmallVector<ArrayRef<Token>> splitAt(ArrayRef<Token> tokens, StringRef separator, unsigned depth) {
  SmallVector<ArrayRef<Token>> runs;
  while (true) {
    runs.push_back(tokens.take_until(
        [&](const Token& token) { return token.depth == depth && token.text == separator; }));
    if (runs.back().size() == tokens.size()) return runs;
    tokens = tokens.drop_front(runs.back().size() + 1);
  }
}

}  // namespace oplens::spec::python
