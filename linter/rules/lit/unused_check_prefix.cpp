#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

#include "core/source/text.h"
#include "linter/rules/lit/running_test.h"
#include "linter/rules/lit/slips.h"

namespace oplens::linter {
namespace {

using Directives = SmallVector<const ir::lit::Directive*, 4>;

/// A word in capitals before a colon may also be a heading, or a line for another tool.
bool isMeantForFileCheck(StringRef prefix, const Directives& directives, StringRef text) {
  if (isSwitchedOff(prefix)) return false;
  return prefix.contains("CHECK") ||
         llvm::any_of(directives, [&](const ir::lit::Directive* directive) {
           const StringRef pattern = directive->pattern.in(text);
           return directive->kind != ir::lit::DirectiveKind::Plain || directive->isLiteral ||
                  (looksLikeIr(pattern) && !looksLikeProse(pattern));
         });
}

/// Only where the test has one pipeline, so that no other command can be meant.
void offerToEnable(StringRef text, const ir::lit::Test& test, StringRef prefix, Diagnostic& found) {
  const ArrayRef<ir::lit::Command> commands = test.script().commands();
  const auto isPiped = [](const ir::lit::Command& command) { return command.isPiped; };
  if (commands.empty() || !llvm::all_of(commands.drop_back(), isPiped)) return;
  const ir::lit::Command& last = commands.back();
  const auto hasWord = [&](auto matches) { return llvm::any_of(last.words, matches); };
  std::string addition = " --check-prefix=" + prefix.str();
  if (test.checkers().list.empty()) {
    const bool keepsOutput =
        hasWord([](StringRef word) { return word == "-o" || word.ltrim('1').starts_with(">"); });
    if (keepsOutput || !test.checkers().prefixes.empty()) return;
    addition = " | FileCheck %s" + (prefix == "CHECK" ? "" : addition);
  } else if (!hasWord(ir::lit::namesFileCheck) || test.checkers().prefixes.contains(prefix)) {
    return;
  } else if (!hasWord([](StringRef word) { return word.contains("-check-prefix"); })) {
    addition = " --check-prefixes=CHECK," + prefix.str();
  }
  // An open quote or a last backslash would swallow the addition.
  const Edit edit = Edit::insert(last.lines.end, addition);
  const std::string fixed = applyEdits(text, {edit});
  const auto isRead = [](const ir::lit::Directive& directive) { return directive.isRead; };
  if (!llvm::all_of(ir::lit::Test(fixed).directives(), isRead)) return;
  found.fix(Safety::Unsafe, formatted("Add '{0}' to the RUN line", StringRef(addition).ltrim()),
            edit);
}

void checkPrefixes(const IrContext& context, Reporter& out) {
  const ir::lit::Test& test = context.test;
  const auto isRead = [](const ir::lit::Directive& directive) { return directive.isRead; };
  if (!test.checkers().areAllKnown || llvm::all_of(test.directives(), isRead)) return;
  llvm::DenseSet<Offset> slips;
  for (const Slip& slip : findSlips(context.file, test)) slips.insert(slip.range.begin);
  llvm::MapVector<StringRef, Directives> unread;
  for (const ir::lit::Directive& directive : test.directives()) {
    if (directive.isRead || slips.contains(directive.head.begin)) continue;
    unread[directive.prefix].push_back(&directive);
  }
  for (const auto& [prefix, directives] : unread) {
    if (!isMeantForFileCheck(prefix, directives, context.file.text())) continue;
    const bool runsFileCheck = !test.checkers().list.empty();
    const std::string cause = !runsFileCheck ? "no RUN line gives this file to FileCheck"
                              : test.checkers().prefixes.contains(prefix)
                                  ? "the RUN line that enables it gives FileCheck another file"
                                  : "no RUN line enables it";
    Diagnostic& found = out.report(Range::at(directives.front()->head.begin, prefix.size()),
                                   "{0} with the prefix '{1}' {2} never checked, since {3}",
                                   counted(directives.size(), "line"), prefix,
                                   directives.size() == 1 ? "is" : "are", cause);
    // Several prefixes are for several runs.
    if (unread.size() == 1) offerToEnable(context.file.text(), test, prefix, found);
  }
}

}  // namespace

extern const Rule kUnusedCheckPrefix{
    .name = "unused-check-prefix",
    .severity = Severity::Warning,
    .summary = "No `RUN` line has FileCheck read the directives with this prefix.",
    .why =
        "FileCheck reads only the prefixes that its command names, and once it names any, `CHECK` "
        "is no longer implied. Each prefix is reported once, at its first line. Nothing is "
        "reported if a script or a substitution may run FileCheck.",
    .fix =
        "In a test with one pipeline, enables the prefix there. It is unsafe, since the checks "
        "may fail once they are read.",
    .bad = R"(// RUN: mlir-opt %s
// CHECK-LABEL: @f
func.func private @f()
)",
    .good = R"(// RUN: mlir-opt %s | FileCheck %s
// CHECK-LABEL: @f
func.func private @f()
)",
    .checkIr = inRunningTest<checkPrefixes>,
};

}  // namespace oplens::linter
