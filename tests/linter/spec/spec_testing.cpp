#include "tests/linter/spec/spec_testing.h"

#include <gtest/gtest.h>

#include "core/source/text.h"
#include "core/spec/yaml/tree.h"
#include "linter/lint.h"
#include "tests/support/marked_text.h"

namespace oplens::test {
namespace {

struct Style {
  bool isFlow = false;
  bool isJson = false;
  bool hasComments = false;
  unsigned listIndent = 0;
};

class Restyler {
 public:
  Restyler(StringRef source, Style style) : source_(source), style_(style) {}

  std::string run() {
    for (const yaml::Stream stream = yaml::parse(source_);
         const auto& document : stream.documents) {
      out_ += "---";
      write(*document.root, 0);
      out_ += "\n";
    }
    return out_;
  }

 private:
  void word(StringRef value) {
    const bool isPlain =
        !style_.isJson && !value.contains(':') && !(style_.isFlow && value.contains('<'));
    out_ += isPlain ? value.str() : "\"" + value.str() + "\"";
  }

  void newLine(unsigned indent) {
    const std::string margin = "\n" + std::string(indent, ' ');
    if (style_.hasComments) out_ += formatted("  # beside {0}{1}# above {0}", ++comments_, margin);
    if (style_.hasComments || !style_.isFlow || style_.isJson) out_ += margin;
  }

  void write(const yaml::Node& node, unsigned indent) {
    if (!node.tag.empty()) out_ += " " + node.tag.in(source_).str();
    if (node.isScalar()) {
      out_ += " ";
      word(node.value);
    }
    if (node.isScalar() || node.isNull()) return;
    const bool isFlow = style_.isFlow || node.children.empty();
    if (isFlow) out_ += node.isMapping() ? " {" : " [";
    if (isFlow || (node.isSequence() && style_.listIndent > 0)) indent += 2;
    for (const yaml::Node* child : node.children) {
      const bool isFirst = child == node.children.front();
      if (isFlow && !isFirst) out_ += ",";
      const bool followsDash = !isFlow && isFirst && out_.back() == '-' && node.parent;
      if (followsDash) out_ += " ";
      if (!followsDash) newLine(indent);
      if (child->key) word(child->key->value);
      out_ += child->key ? ":" : isFlow ? "" : "-";
      write(*child, indent + (isFlow || child->isSequence() ? 0 : 2));
    }
    if (isFlow && !node.children.empty()) newLine(indent - 2);
    if (isFlow) out_ += node.isMapping() ? "}" : "]";
  }

  StringRef source_;
  Style style_;
  std::string out_;
  unsigned comments_ = 0;
};

}  // namespace

std::vector<std::string> specRulesIn(StringRef text, const FileSettings& settings) {
  std::vector<std::string> rules;
  for (const Diagnostic& found : linter::lint(text, settings)) rules.push_back(found.rule.str());
  return rules;
}

void expectSpecFindings(StringRef rule, StringRef marked, const FileSettings& settings) {
  const MarkedText input(marked);
  std::vector<Range> ranges;
  for (const Diagnostic& found : linter::lint(input.text, settings)) {
    EXPECT_EQ(found.rule.str(), rule.str()) << found.message << "\n" << marked.str();
    ranges.push_back(found.range);
  }
  EXPECT_EQ(withMarks(input.text, ranges), marked.str());
}

void expectCleanSpec(StringRef text, const FileSettings& settings) {
  expectSpecFindings("no rule", text, settings);
}

std::string afterSpecFix(StringRef text, const FileSettings& settings) {
  const std::vector<Diagnostic> found = linter::lint(text, settings);
  if (found.empty() || found.front().fixes.empty()) return text.str();
  return applyEdits(text, found.front().fixes.front().edits);
}

std::vector<std::string> restyled(StringRef text) {
  std::vector<std::string> texts;
  for (const bool comments : {false, true}) {
    for (const Style style : {Style{false, false, comments}, Style{false, false, comments, 2},
                              Style{true, false, comments}, Style{true, true, comments}}) {
      texts.push_back(Restyler(text, style).run());
    }
  }
  texts.push_back(kByteOrderMark.str() + withLineBreaks(StringRef(texts[4]).rtrim(), "\r\n"));
  texts.push_back(withLineBreaks(texts[7], "\r\n"));
  return texts;
}

}  // namespace oplens::test
