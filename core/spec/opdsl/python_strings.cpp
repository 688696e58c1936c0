#include "core/spec/opdsl/python_strings.h"

#include <algorithm>
#include <array>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include "core/source/text.h"

namespace oplens::spec::python {
namespace {

constexpr size_t kDocTabWidth = 8;

bool appendCodePoint(StringRef digits, unsigned radix, std::string& out) {
  unsigned codePoint = 0;
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
  char* end = bytes.data();
  if (digits.getAsInteger(radix, codePoint) || !llvm::ConvertCodePointToUTF8(codePoint, end)) {
    return false;
  }
  out.append(bytes.data(), end);
  return true;
}

/// `rest` follows a backslash, and loses the escape.
bool readEscape(StringRef& rest, std::string& out) {
  const char letter = rest.front();
  const StringRef octal = rest.take_front(3).take_while([](char c) { return c >= '0' && c < '8'; });
  if (!octal.empty()) {
    rest = rest.drop_front(octal.size());
    return appendCodePoint(octal, 8, out);
  }
  rest = rest.drop_front();
  if (const size_t form = StringRef("xuU").find(letter); form != StringRef::npos) {
    const size_t length = size_t{2} << form;
    const StringRef digits = rest.take_front(length);
    rest = rest.substr(length);
    return digits.size() == length && appendCodePoint(digits, 16, out);
  }
  if (const size_t known = StringRef("\\'\"abfnrtv").find(letter); known != StringRef::npos) {
    out += "\\'\"\a\b\f\n\r\t\v"[known];
  } else if (letter != '\n') {
    out += {'\\', letter};
  }
  return letter != 'N';
}

std::string expandTabs(StringRef line) {
  std::string out;
  size_t column = 0;
  while (!line.empty()) {
    const StringRef character = line.take_front(characterBytes(line));
    const size_t width = character == "\t" ? kDocTabWidth - column % kDocTabWidth : 1;
    out += character == "\t" ? std::string(width, ' ') : character.str();
    column += width;
    line = line.drop_front(character.size());
  }
  return out;
}

/// Escapes all but the quotes.
void appendEscaped(char c, std::string& out) {
  if (c == '\\') {
    out += "\\\\";
  } else if (llvm::isASCII(c) && !llvm::isPrint(c)) {
    out += "\\x" + llvm::utohexstr(c, /*LowerCase=*/true, /*Width=*/2);
  } else {
    out += c;
  }
}

}  // namespace

std::optional<std::string> stringValue(StringRef literal) {
  const StringRef prefix = literal.take_while(llvm::isAlpha);
  if (prefix.find_first_not_of("rRuU") != StringRef::npos) return std::nullopt;
  literal = literal.drop_front(prefix.size());
  const size_t quotes = literal.starts_with(R"(""")") || literal.starts_with("'''") ? 3 : 1;
  std::string body = withLineBreaks(literal.drop_front(quotes).drop_back(quotes), "\n");
  std::replace(body.begin(), body.end(), '\r', '\n');
  if (prefix.contains_insensitive('r')) return body;

  std::string value;
  for (StringRef rest = body; !rest.empty();) {
    const char c = rest.front();
    rest = rest.drop_front();
    if (c != '\\') {
      value += c;
    } else if (rest.empty() || !readEscape(rest, value)) {
      return std::nullopt;
    }
  }
  return value;
}

std::string cleanDoc(StringRef raw) {
  SmallVector<std::string> lines;
  for (const StringRef line : llvm::split(raw, '\n')) lines.push_back(expandTabs(line));
  size_t margin = StringRef::npos;
  for (const StringRef line : llvm::drop_begin(lines)) {
    if (!line.ltrim().empty()) margin = std::min(margin, line.size() - line.ltrim().size());
  }
  std::string doc = StringRef(lines.front()).ltrim().str();
  for (const StringRef line : llvm::drop_begin(lines)) {
    doc += "\n" + line.substr(margin == StringRef::npos ? 0 : margin).str();
  }
  return StringRef(doc).trim('\n').str();
}

std::string quoted(StringRef text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"') out += '\\';
    appendEscaped(c, out);
  }
  return out + '"';
}

std::string docLiteral(StringRef doc, StringRef margin) {
  const auto [first, later] = doc.split('\n');
  const bool laterLinesSetMargin = llvm::any_of(llvm::split(later, '\n'), [](StringRef line) {
    return !line.empty() && !line.starts_with(" ");
  });
  // `cleanDoc` takes the margin from the later lines, so the first may have to be one of them.
  const bool opensBelow = first.starts_with(" ") || (!later.empty() && !laterLinesSetMargin);
  std::string out = R"(""")";
  if (opensBelow) out += "\n" + margin.str();
  for (size_t at = 0; at < doc.size(); ++at) {
    const StringRef next = doc.substr(at + 1, 1);
    if (doc[at] == '\n') {
      out += next == "\n" ? "\n" : "\n" + margin.str();
      continue;
    }
    if (doc[at] == '"' && (next.empty() || next == "\"")) out += '\\';
    appendEscaped(doc[at], out);
  }
  if (opensBelow || !later.empty()) out += "\n" + margin.str();
  return out + R"(""")";
}

std::string defaultClassName(StringRef opName) {
  std::string name;
  bool inWord = false;
  for (const char c : opName) {
    if (c != '_') name += inWord ? llvm::toLower(c) : llvm::toUpper(c);
    inWord = llvm::isAlpha(c);
  }
  return name + "Op";
}

}  // namespace oplens::spec::python
