#include "lsp/features/markup.h"

#include <llvm/ADT/StringExtras.h>

namespace oplens::lsp {
namespace {

/// Whether the character between the two parts of a line could be read as markup. No other is
/// escaped, since some editors show the backslashes.
bool couldBeMarkup(StringRef before, char c, StringRef after) {
  const bool followsWord = !before.empty() && llvm::isAlnum(before.back());
  switch (c) {
    case '_':
      return !followsWord || after.empty() || !llvm::isAlnum(after.front());
    case '#':
    case '+':
    case '-':
    case '=':
    case '>':
      return before.empty();
    // These number a list's items, or let an editor make a link of a bare address.
    case '.':
    case ')':
      return (followsWord && llvm::all_of(before, llvm::isDigit)) ||
             before.ends_with_insensitive("www");
    case ':':
      return !after.empty() && after.front() != ' ';
    case '@':
      return !before.empty() && before.back() != ' ';
    default:
      return StringRef("\\`*[]<|~&$").contains(c);
  }
}

std::string escapeMarkdown(StringRef text) {
  SmallVector<std::string, 4> lines;
  for (const StringRef written : llvm::split(text, '\n')) {
    // An indented line would open a block of code.
    const StringRef line = written.trim();
    std::string& result = lines.emplace_back();
    for (const auto [at, c] : llvm::enumerate(line)) {
      if (couldBeMarkup(line.take_front(at), c, line.drop_front(at + 1))) result += '\\';
      result += c;
    }
  }
  return llvm::join(lines, "\n");
}

/// Of its Markdown only the blocks of code are kept as such, since a project's text is not trusted.
void addDescription(Prose& prose, StringRef description) {
  SmallVector<StringRef> parts;
  description.split(parts, "```");
  for (const auto& [position, part] : llvm::enumerate(parts)) {
    if (position % 2 == 0) {
      prose.paragraph(part);
    } else {
      const auto [language, code] = part.split('\n');
      prose.code(code, language.trim() == "mlir" ? "mlir" : "");
    }
  }
}

}  // namespace

void Prose::add(StringRef plain, StringRef markdown) {
  const StringRef gap = empty() ? "" : "\n\n";
  plain_ += (gap + plain).str();
  markdown_ += (gap + markdown).str();
}

Prose& Prose::paragraph(StringRef text) {
  if (!text.trim().empty()) add(text.trim(), escapeMarkdown(text.trim()));
  return *this;
}

Prose& Prose::code(StringRef text, StringRef language) {
  if (text.empty()) return *this;
  std::string fence = "```";
  while (text.contains(fence)) fence += fence;
  add(text.rtrim(), formatted("{0}{1}\n{2}\n{0}", fence, language, text.rtrim()));
  return *this;
}

Prose& Prose::list(StringRef heading, ArrayRef<std::string> items) {
  if (items.empty()) return *this;
  std::string plain = heading.str();
  std::string markdown = "**" + escapeMarkdown(heading) + "**";
  for (const std::string& item : items) {
    plain += "\n  " + item;
    markdown += "\n- " + escapeMarkdown(item);
  }
  add(plain, markdown);
  return *this;
}

Prose proseOf(const op::Explanation& explanation, StringRef language) {
  Prose prose;
  prose.code(explanation.formula.empty() ? explanation.title : explanation.formula, language);
  prose.paragraph(explanation.summary);
  for (const op::Explanation::Section& section : explanation.sections) {
    prose.list(section.heading, section.lines);
  }
  addDescription(prose, explanation.description);
  return prose;
}

std::string escapeSnippet(StringRef text) {
  std::string result;
  for (const char c : text) {
    if (StringRef("\\$}").contains(c)) result += '\\';
    result += c;
  }
  return result;
}

std::string snippetAsText(StringRef snippet) {
  std::string text;
  unsigned openPlaceholders = 0;
  while (!snippet.empty()) {
    if (snippet.consume_front("${")) {
      snippet = snippet.drop_while(llvm::isDigit);
      snippet.consume_front(":");
      ++openPlaceholders;
    } else if (snippet.consume_front("$")) {
      snippet = snippet.drop_while(llvm::isDigit);
    } else if (openPlaceholders > 0 && snippet.consume_front("}")) {
      --openPlaceholders;
    } else {
      if (snippet.size() > 1) snippet.consume_front("\\");
      text += snippet.front();
      snippet = snippet.drop_front();
    }
  }
  return text;
}

}  // namespace oplens::lsp
