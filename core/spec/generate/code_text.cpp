#include "core/spec/generate/code_text.h"

#include <cassert>
#include <limits>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "core/source/text.h"

namespace oplens::spec::codegen {
namespace {

StringRef valueOf(StringRef name, ArrayRef<Substitution> values) {
  const auto* found =
      llvm::find_if(values, [&](const Substitution& value) { return value.first == name; });
  assert(found != values.end() && "a template names a value that its caller does not give");
  return found->second;
}

/// A backslash at the end of a `//` comment would make the next line of C++ part of it.
std::string withoutFinalBackslash(StringRef text) {
  text = text.rtrim();
  return text.consume_back("\\") ? text.str() + "&#92;" : text.str();
}

}  // namespace

std::string fillTemplate(StringRef text, ArrayRef<Substitution> values) {
  std::string result;
  for (StringRef line : llvm::split(text.drop_back(), '\n')) {
    const StringRef words = line.ltrim();
    if (words.starts_with("@") && words.find('@', 1) + 1 == words.size()) {
      const StringRef value = valueOf(words.trim('@'), values).rtrim('\n');
      if (value.empty()) continue;
      const StringRef indent = line.drop_back(words.size());
      for (const StringRef part : llvm::split(value, '\n')) {
        result += (part.empty() ? "" : indent.str() + part.str()) + "\n";
      }
      continue;
    }
    while (line.contains('@')) {
      const auto [before, rest] = line.split('@');
      result += before;
      result += valueOf(rest.split('@').first, values);
      line = rest.split('@').second;
    }
    result += line.str() + "\n";
  }
  return result;
}

std::string cppString(StringRef text) {
  std::string literal;
  llvm::raw_string_ostream out(literal);
  out << '"';
  out.write_escaped(text) << '"';
  return literal;
}

std::string cppInteger(int64_t value) {
  return value == std::numeric_limits<int64_t>::min() ? "INT64_MIN" : std::to_string(value);
}

std::string tableGenText(StringRef text) {
  std::string clean = withoutFinalBackslash(withLineBreaks(text, "\n"));
  for (char& c : clean) {
    if (static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') c = ' ';
  }
  // A code block reads best, but has no escape for a brace that could end it.
  if (!StringRef(clean).contains('}')) return "[{" + clean + "}]";
  std::string quoted = "\"";
  for (const char c : clean) {
    if (c == '"' || c == '\\' || c == '\n') quoted += '\\';
    quoted += c == '\n' ? 'n' : c;
  }
  return quoted + "\"";
}

std::string commentLines(StringRef text) {
  std::string lines;
  for (const StringRef line : llvm::split(text, '\n')) {
    lines += "// " + withoutFinalBackslash(printable(line)) + "\n";
  }
  return lines;
}

}  // namespace oplens::spec::codegen
