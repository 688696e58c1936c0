#include "lsp/features/markup.h"

#include <llvm/ADT/StringExtras.h>

namespace oplens::lsp {
namespace {

std::string escaped(StringRef text, StringRef special) {
  std::string result;
  for (const char c : text) {
    if (special.contains(c)) result += '\\';
    result += c;
  }
  return result;
}

/// `:`, `.` and `@` are escaped too, since some editors make links of bare addresses.
std::string escapeMarkdown(StringRef text) {
  SmallVector<std::string, 4> lines;
  for (const StringRef line : llvm::split(text, '\n')) {
    // An indented line would open a block of code.
    lines.push_back(escaped(line.trim(), "\\`*_{}[]()<>#+-=.:!|~&@$"));
  }
  return llvm::join(lines, "\n");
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

Prose proseOf(const op::Explanation& explanation) {
  Prose prose;
  prose.code(explanation.formula.empty() ? explanation.title : explanation.formula,
             kFormulaLanguage);
  prose.paragraph(explanation.summary);
  for (const op::Explanation::Section& section : explanation.sections) {
    prose.list(section.heading, section.lines);
  }
  return prose;
}

std::string escapeSnippet(StringRef text) { return escaped(text, "\\$}"); }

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
