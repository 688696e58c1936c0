#include "core/spec/write/python_layout.h"

namespace oplens::spec {
namespace {

constexpr size_t kWidth = 88;
constexpr size_t kPythonIndent = 4;

std::string itemsOnOneLine(const PythonText& text) {
  std::string line;
  for (const auto& [position, item] : llvm::enumerate(text.items)) {
    if (position > 0)
      line += text.operators.empty() ? ", " : " " + text.operators[position - 1] + " ";
    line += item.onOneLine();
  }
  return line;
}

std::string lineOf(size_t indent, const llvm::Twine& text) {
  return std::string(indent, ' ') + text.str() + "\n";
}

/// One item a line, unless they all fit on one. `suffix` follows the last item of a chain.
std::string itemLines(const PythonText& text, size_t indent, StringRef suffix) {
  const std::string together = itemsOnOneLine(text) + suffix.str();
  if (indent + together.size() <= kWidth) return lineOf(indent, together);
  std::string lines;
  for (const auto& [position, item] : llvm::enumerate(text.items)) {
    const bool isList = text.operators.empty();
    const std::string prefix = isList || position == 0 ? "" : text.operators[position - 1] + " ";
    const StringRef end = isList ? "," : position + 1 == text.items.size() ? suffix : "";
    const bool isBareChain = !item.operators.empty() && item.opener.empty() && prefix.empty();
    lines += isBareChain && isList ? itemLines(item, indent, end) : item.lines(indent, prefix, end);
  }
  return lines;
}

}  // namespace

std::string PythonText::onOneLine() const { return opener + itemsOnOneLine(*this) + closer; }

std::string PythonText::lines(size_t indent, StringRef prefix, StringRef suffix) const {
  std::string whole = lineOf(indent, prefix + onOneLine() + suffix);
  if (whole.size() <= kWidth + 1 || items.empty()) return whole;
  return lineOf(indent, prefix + (opener.empty() ? "(" : opener)) +
         itemLines(*this, indent + kPythonIndent, "") +
         lineOf(indent, (opener.empty() ? ")" : closer) + suffix);
}

}  // namespace oplens::spec
