#include "tests/linter/ir/ir_checks.h"

#include <gtest/gtest.h>

#include "linter/fixer.h"
#include "linter/lint.h"
#include "tests/support/marked_text.h"

namespace oplens::test {

std::string inFunction(StringRef arguments, StringRef body) {
  return ("func.func @f(" + arguments + ") {\n  " + body + "\n  return\n}\n").str();
}

std::vector<Diagnostic> lintIr(StringRef text, Target target) {
  return linter::lint(text, {.target = target});
}

std::string findingsIn(StringRef text, Target target) {
  std::string lines;
  for (const Diagnostic& found : lintIr(text, target)) {
    lines += formatted("{0}: {1} [{2}]\n", nameOf(found.severity), found.message, found.rule);
  }
  return lines;
}

void expectCleanIr(StringRef text, Target target) {
  EXPECT_EQ(findingsIn(text, target), "") << text.str();
}

void expectIrFindings(StringRef rule, StringRef marked, Target target) {
  const MarkedText source(marked);
  std::vector<Range> ranges;
  for (const Diagnostic& found : lintIr(source.text, target)) {
    EXPECT_EQ(found.rule.str(), rule.str()) << found.message;
    ranges.push_back(found.range);
  }
  EXPECT_EQ(withMarks(source.text, ranges), marked.str());
}

void expectIrFix(StringRef rule, StringRef marked, StringRef fixed, Target target) {
  expectIrFindings(rule, marked, target);
  EXPECT_EQ(linter::fixAll(MarkedText(marked).text, {.target = target}, Safety::Unsafe).text,
            fixed.str());
  expectCleanIr(fixed, target);
}

}  // namespace oplens::test
