#include "core/spec/write/yaml_scalar.h"

#include <cstdint>
#include <limits>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Regex.h>

#include "core/source/text.h"

namespace oplens::spec {
namespace {

/// A line is folded at the first space past this, so lines run longer.
constexpr size_t kFoldWidth = 80;

bool isPrintableLine(StringRef text) { return llvm::all_of(text, llvm::isPrint); }

bool canBePlain(StringRef text) {
  if (text.empty() || text.trim(' ').size() != text.size()) return false;
  const bool opensWithIndicator =
      StringRef("#,[]{}&*!|>'\"%@`").contains(text.front()) || text.starts_with("---") ||
      text.starts_with("...") ||
      (StringRef("?-").contains(text.front()) && (text.size() == 1 || text[1] == ' '));
  return !opensWithIndicator && !text.contains(": ") && !text.ends_with(":") &&
         !text.contains(" #");
}

/// A text under way, which knows its column.
struct Folder {
  size_t column = 0;
  size_t indent = 0;
  size_t width = kFoldWidth;
  std::string out;

  void write(StringRef text) {
    out += text;
    column += text.size();
  }
  void breakLine() {
    out += "\n" + std::string(indent, ' ');
    column = indent;
  }

  /// Only a lone space between two words can stand for a line break.
  void writeWords(StringRef text) {
    for (size_t at = 0; at < text.size(); ++at) {
      const bool isLoneSpace = text[at] == ' ' && at > 0 && at + 1 < text.size() &&
                               text[at - 1] != ' ' && text[at + 1] != ' ';
      if (isLoneSpace && column > width) {
        breakLine();
      } else {
        write(text.substr(at, 1));
      }
    }
  }
};

/// Empty for a character that stands for itself between double quotes.
std::string escapeOf(StringRef character) {
  static constexpr std::pair<llvm::UTF32, char> kShort[] = {
      {0, '0'},     {'\a', 'a'}, {'\b', 'b'}, {'\t', 't'},   {'\n', 'n'},
      {'\v', 'v'},  {'\f', 'f'}, {'\r', 'r'}, {0x1B, 'e'},   {'"', '"'},
      {'\\', '\\'}, {0x85, 'N'}, {0xA0, '_'}, {0x2028, 'L'}, {0x2029, 'P'}};
  llvm::UTF32 code = character.bytes_begin()[0];
  const llvm::UTF8* begin = character.bytes_begin();
  if (character.size() > 1) {
    llvm::convertUTF8Sequence(&begin, character.bytes_end(), &code, llvm::strictConversion);
  }
  for (const auto& [known, letter] : kShort) {
    if (known == code) return {'\\', letter};
  }
  if (isPrintableLine(character)) return {};
  if (code <= UINT8_MAX) return "\\x" + llvm::utohexstr(code, false, 2);
  return code <= UINT16_MAX ? "\\u" + llvm::utohexstr(code, false, 4)
                            : "\\U" + llvm::utohexstr(code, false, 8);
}

/// A line may be broken, with a backslash, before a space or after an escape.
void writeEscaped(StringRef text, Folder& folder) {
  bool followsEscape = false;
  for (StringRef rest = text; !rest.empty();) {
    const StringRef character = rest.take_front(characterBytes(rest));
    const bool isInside = rest.size() != text.size() && rest.size() != character.size();
    const std::string escape = escapeOf(character);
    const auto breakBefore = [&](StringRef next) {
      folder.write("\\");
      folder.breakLine();
      if (next.starts_with(" ")) folder.write("\\");
    };
    rest = rest.drop_front(character.size());
    if (escape.empty()) {
      if (isInside && (character == " " || followsEscape) && folder.column > folder.width) {
        breakBefore(character);
      }
      folder.write(character);
    } else {
      folder.write(escape);
      if (isInside && folder.column - 1 > folder.width) breakBefore(rest);
    }
    followsEscape = !escape.empty();
  }
}

std::string spell(StringRef text, Folder folder) {
  if (!isPrintableLine(text)) {
    folder.write("\"");
    writeEscaped(text, folder);
    folder.write("\"");
  } else if (canBePlain(text) && !readsAsLiteral(text)) {
    folder.writeWords(text);
  } else {
    folder.write("'");
    folder.writeWords(llvm::join(llvm::split(text, '\''), "''"));
    folder.write("'");
  }
  return std::move(folder.out);
}

}  // namespace

bool readsAsLiteral(StringRef text) {
  static constexpr llvm::StringLiteral kWords[] = {
      "",      "~",     "null", "Null", "NULL", "true", "True", "TRUE", "false",
      "False", "FALSE", "yes",  "Yes",  "YES",  "no",   "No",   "NO",   "on",
      "On",    "ON",    "off",  "Off",  "OFF",  "=",    "<<"};
  if (llvm::is_contained(kWords, text)) return true;
  if (!llvm::isDigit(text.front()) && !StringRef("+-.").contains(text.front())) return false;
  static const llvm::Regex kNumberOrDate(
      "^([-+]?(0b[01_]+|0x[0-9a-fA-F_]+|0[0-7_]*|[1-9][0-9_]*(:[0-5]?[0-9])*)"
      "|[-+]?[0-9][0-9_]*(\\.[0-9_]*([eE][-+][0-9]+)?|(:[0-5]?[0-9])+\\.[0-9_]*)"
      "|\\.[0-9][0-9_]*([eE][-+][0-9]+)?|[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)"
      "|[0-9]{4}-[0-9]{2}-[0-9]{2}"
      "|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([Tt]| +)[0-9]{1,2}:[0-9]{2}:[0-9]{2}(\\.[0-9]*)?"
      "( *(Z|[-+][0-9]{1,2}(:[0-9]{2})?))?)$");
  return kNumberOrDate.match(text);
}

std::string spellString(StringRef text, size_t column, size_t indent) {
  return spell(text, {.column = column, .indent = indent});
}

std::string spellKey(StringRef text) {
  if (!text.empty() && readsAsLiteral(text)) return text.str();
  return spell(text, {.width = std::numeric_limits<size_t>::max()});
}

std::optional<std::string> blockHeader(StringRef text, bool mayStateIndent) {
  const auto fitsBlock = [](StringRef line) {
    return isPrintableLine(line) && !line.ends_with(" ");
  };
  const StringRef content = text.ltrim('\n');
  if (!text.contains('\n') || content.empty() ||
      !llvm::all_of(llvm::split(text, '\n'), fitsBlock) ||
      (!mayStateIndent && content.starts_with(" "))) {
    return std::nullopt;
  }
  const bool statesIndent = mayStateIndent && (text.starts_with(" ") || text.starts_with("\n"));
  std::string header = statesIndent ? "|2" : "|";
  if (!text.ends_with("\n")) header += '-';
  if (text.ends_with("\n\n")) header += '+';
  return header;
}

std::string blockLines(StringRef text, size_t indent) {
  text.consume_back("\n");
  std::string lines;
  for (const StringRef line : llvm::split(text, '\n')) {
    if (!line.empty()) lines.append(indent, ' ');
    lines += line.str() + "\n";
  }
  return lines;
}

}  // namespace oplens::spec
