#include "core/ir/dialect/format.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/source/limits.h"

namespace oplens::ir {
namespace {

struct Directive {
  StringRef name;
  FormatKind kind;
  std::optional<size_t> arguments;  ///< How many it takes; any number if empty.
};

constexpr Directive kDirectives[] = {
    {"attr-dict", FormatKind::Dictionary, 0},
    {"attr-dict-with-keyword", FormatKind::KeywordDictionary, 0},
    {"prop-dict", FormatKind::Properties, 0},
    {"operands", FormatKind::AllOperands, 0},
    {"results", FormatKind::AllResults, 0},
    {"regions", FormatKind::AllRegions, 0},
    {"successors", FormatKind::AllSuccessors, 0},
    {"params", FormatKind::Parameters, 0},
    {"type", FormatKind::Type, 1},
    {"ref", FormatKind::Ref, 1},
    {"functional-type", FormatKind::FunctionalType, 2},
    {"struct", FormatKind::Struct, std::nullopt},
    {"custom", FormatKind::Custom, std::nullopt},
};

bool standsForValues(const FormatElement& element) {
  using enum FormatKind;
  return llvm::is_contained({Operand, Result, AllOperands, AllResults}, element.kind);
}

/// After a problem the rest of the text is dropped, so that every loop ends.
class FormatCompiler {
 public:
  FormatCompiler(StringRef text, ArrayRef<FormatVariable> variables)
      : text_(text), rest_(text.ltrim()), variables_(variables) {}

  Result<FormatElement> compile() {
    FormatElement format = sequence();
    format.text = text_;
    if (!rest_.empty()) fail(rest_.take_front(), "this closes nothing");
    if (problem_) return *problem_;
    return format;
  }

 private:
  void fail(StringRef place, std::string message) {
    if (!problem_) problem_ = {Range::of(place, text_), std::move(message)};
    rest_ = rest_.take_back(0);
  }

  StringRef take(size_t size) {
    const StringRef taken = rest_.take_front(size);
    rest_ = rest_.substr(size).ltrim();
    return taken;
  }

  bool eat(StringRef mark) { return rest_.starts_with(mark) && !take(mark.size()).empty(); }

  void expect(StringRef mark) {
    if (!eat(mark)) fail(rest_.take_front(), formatted("expected '{0}'", mark));
  }

  StringRef word() {
    const auto belongs = [](char c) { return llvm::isAlnum(c) || c == '_' || c == '-'; };
    return take(rest_.take_while(belongs).size());
  }

  /// The text between the quote at the cursor and the next one.
  StringRef enclosed() {
    size_t close = 1;
    while (close < rest_.size() && rest_[close] != rest_.front()) {
      close += rest_.front() == '"' && rest_[close] == '\\' ? 2 : 1;
    }
    if (close < rest_.size()) return take(close + 1).drop_front().drop_back();
    fail(rest_.take_front(), "this quote is not closed");
    return rest_;
  }

  FormatElement sequence() {
    FormatElement list;
    Blank blank = Blank::Usual;
    while (!rest_.empty() && rest_.front() != ')' && rest_.front() != '|') {
      const StringRef start = rest_.take_front();
      FormatElement next = element();
      next.isAnchor = eat("^");
      if (next.is(FormatKind::Result) || next.is(FormatKind::AllResults)) {
        fail(start, "a result can only be an argument of 'type'");
      }
      if (next.is(FormatKind::Literal) && next.text.empty()) {
        blank = next.blankBefore;
      } else {
        next.blankBefore = std::exchange(blank, Blank::Usual);
        list.children.push_back(std::move(next));
      }
    }
    return list;
  }

  FormatElement element() {
    if (++depth_ > kMaxNesting) fail(rest_.take_front(), "this nests too deeply");
    FormatElement read = rest_.starts_with("`") ? literal()
                         : rest_.starts_with("\"")
                             ? FormatElement{.kind = FormatKind::Quoted, .text = enclosed()}
                         : eat("$") ? variable()
                         : eat("(") ? optionalGroup()
                                    : directive();
    --depth_;
    return read;
  }

  FormatElement literal() {
    const StringRef written = enclosed();
    const StringRef text = written.trim();
    if (text.empty() || text == "\\n" || text == "~") {
      const Blank blank = written.empty() ? Blank::None : text.empty() ? Blank::One : Blank::Either;
      return {.kind = FormatKind::Literal, .blankBefore = blank};
    }
    const Token token = Lexer(text).next();
    if (token.range.size() != text.size() ||
        (token.kind != Tok::BareId && spellingOf(token.kind).empty())) {
      fail(text, formatted("'{0}' is no keyword or punctuation", text));
    }
    return {.kind = FormatKind::Literal, .token = token.kind, .text = text};
  }

  static FormatElement elementOf(const FormatVariable& variable) {
    return {.kind = variable.kind, .index = variable.index, .text = variable.name};
  }

  FormatElement variable() {
    const StringRef name = word();
    for (const FormatVariable& variable : variables_) {
      if (variable.name == name) return elementOf(variable);
    }
    fail(name, formatted("nothing is named '{0}'", name));
    return {};
  }

  FormatElement optionalGroup() {
    FormatElement group{FormatKind::Optional};
    group.children = {sequence(), {}};
    if (group.children[0].children.empty()) fail(rest_.take_front(), "this group is empty");
    expect(")");
    if (eat(":")) {
      expect("(");
      group.children[1] = sequence();
      expect(")");
    }
    expect("?");
    return group;
  }

  FormatElement anyOrder() {
    FormatElement list{FormatKind::AnyOrder};
    expect("(");
    do {
      const StringRef start = rest_.take_front();
      const FormatElement& clause = list.children.emplace_back(sequence());
      if (clause.children.empty() || !clause.children.front().is(FormatKind::Literal)) {
        fail(start, "a clause of 'oilist' starts with a literal");
      }
    } while (eat("|"));
    expect(")");
    return list;
  }

  std::vector<FormatElement> arguments() {
    std::vector<FormatElement> list;
    expect("(");
    if (eat(")")) return list;
    do {
      list.push_back(element());
    } while (eat(","));
    expect(")");
    return list;
  }

  FormatElement qualified(StringRef name) {
    std::vector<FormatElement> inner = arguments();
    if (inner.size() != 1) fail(name, "'qualified' takes one argument");
    inner.resize(1);
    inner.front().isQualified = true;
    return std::move(inner.front());
  }

  FormatElement directive() {
    const StringRef name = word();
    if (name == "oilist") return anyOrder();
    if (name == "qualified") return qualified(name);
    const auto* known =
        llvm::find_if(kDirectives, [&](const Directive& each) { return each.name == name; });
    if (known == std::end(kDirectives)) {
      fail(name, formatted("expected a directive, a variable or a literal, not '{0}'",
                           name.empty() ? rest_.take_front() : name));
      return {};
    }
    FormatElement read{known->kind};
    if (read.is(FormatKind::Custom)) {
      expect("<");
      read.text = word();
      expect(">");
    }
    if (known->arguments != 0) read.children = arguments();
    if (known->arguments && read.children.size() != *known->arguments) {
      fail(name, formatted("'{0}' has the wrong number of arguments", name));
    }
    complete(read, name);
    return read;
  }

  void complete(FormatElement& directive, StringRef name) {
    using enum FormatKind;
    std::vector<FormatElement>& children = directive.children;
    if (directive.is(Parameters)) {
      for (const FormatVariable& variable : variables_) children.push_back(elementOf(variable));
    } else if (directive.is(Struct) && children.size() == 1 && children[0].is(Parameters)) {
      children = std::exchange(children[0].children, {});
    } else if ((directive.is(Type) || directive.is(FunctionalType)) &&
               !llvm::all_of(children, standsForValues)) {
      fail(name, formatted("'{0}' takes operands or results", name));
    }
  }

  StringRef text_;
  StringRef rest_;
  ArrayRef<FormatVariable> variables_;
  unsigned depth_ = 0;
  std::optional<Problem> problem_;
};

}  // namespace

bool FormatElement::contains(function_ref<bool(const FormatElement&)> predicate) const {
  return predicate(*this) || llvm::any_of(children, [&](const FormatElement& child) {
           return child.contains(predicate);
         });
}

Result<FormatElement> compileFormat(StringRef text, ArrayRef<FormatVariable> variables) {
  return FormatCompiler(text, variables).compile();
}

}  // namespace oplens::ir
