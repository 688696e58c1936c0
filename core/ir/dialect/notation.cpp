#include "core/ir/dialect/notation.h"

#include <string_view>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/lexer.h"
#include "core/source/limits.h"

namespace oplens::ir::notation {
namespace {

constexpr StringRef kIndent = "  ";

class ItemReader {
 public:
  explicit ItemReader(StringRef text) : rest_(text.ltrim()) {}

  Result<std::vector<Item>, std::string> read() {
    std::vector<Item> items;
    while (!rest_.empty() && error_.empty()) {
      Item& item = items.emplace_back(Item{term(0)});
      if (eat(':') || eat('=')) {
        do {
          item.terms.push_back(term(0));
        } while (error_.empty() && !rest_.empty() && rest_.front() != ',');
      }
      if (!rest_.empty() && !eat(',')) expected("','");
    }
    if (!error_.empty()) return error_;
    return items;
  }

 private:
  StringRef take(size_t size) {
    const StringRef taken = rest_.take_front(size);
    rest_ = rest_.substr(size).ltrim();
    return taken;
  }

  bool eat(char mark) { return !rest_.empty() && rest_.front() == mark && !take(1).empty(); }

  void expected(StringRef what) {
    if (error_.empty()) error_ = formatted("expected {0} at '{1}'", what, rest_.take_front(20));
  }

  Term term(unsigned depth) {
    if (rest_.starts_with("\"")) {
      const Token string = Lexer(rest_).next();
      if (string.kind != Tok::String) expected("a closed string");
      return {take(string.range.end)};
    }
    Term read{take(rest_.find_first_of(" \n,:=()\""))};
    if (read.word.empty() || depth > kMaxNesting) expected("a word");
    if (!error_.empty() || !eat('(') || eat(')')) return read;
    do {
      read.arguments.push_back(term(depth + 1));
    } while (error_.empty() && eat(','));
    if (!eat(')')) expected("')'");
    return read;
  }

  StringRef rest_;
  std::string error_;
};

}  // namespace

std::vector<StringRef> recordsOf(StringRef text) {
  std::vector<StringRef> records;
  while (!(text = text.ltrim('\n')).empty()) {
    const bool isComment = text.front() == '#';
    // The standard library's search is many times faster than LLVM's for so short a needle.
    const StringRef part = text.take_front(std::string_view(text).find(isComment ? "\n" : "\n\n"));
    if (!isComment) records.push_back(part);
    text = text.drop_front(part.size());
  }
  return records;
}

SmallVector<Field, 8> fieldsOf(StringRef record) {
  SmallVector<Field, 8> fields;
  while (!record.empty()) {
    size_t end = record.find('\n');
    while (end != StringRef::npos && record.substr(end + 1).starts_with(kIndent)) {
      end = record.find('\n', end + 1);
    }
    const StringRef lines = record.take_front(end);
    const StringRef key = lines.take_until(llvm::isSpace);
    if (!key.starts_with("#")) fields.push_back({key, lines.drop_front(key.size()).ltrim(' ')});
    record = record.substr(lines.size() + 1);
  }
  return fields;
}

std::string paragraphsOf(StringRef value) {
  std::string text;
  for (StringRef line : llvm::split(value, '\n')) {
    line.consume_front(kIndent);
    text += line.str() + '\n';
  }
  return StringRef(text).trim().str();
}

std::string field(StringRef key, StringRef text) {
  text = text.trim();
  if (text.empty()) return {};
  return key.str() + " " + llvm::join(llvm::split(text, '\n'), "\n" + kIndent.str()) + "\n";
}

std::string Term::text() const { return word.starts_with("\"") ? unescape(word) : word.str(); }

Result<std::vector<Item>, std::string> itemsOf(StringRef value) { return ItemReader(value).read(); }

std::string quoted(StringRef text) {
  std::string string = "\"";
  llvm::raw_string_ostream out(string);
  llvm::printEscapedString(text, out);
  return string + '"';
}

}  // namespace oplens::ir::notation
