#include "linter/ir_lint.h"

#include "core/ir/lexer.h"
#include "core/ir/lit/test.h"
#include "core/source/text.h"
#include "linter/announcements.h"
#include "linter/finding_filter.h"
#include "linter/fix_trials.h"
#include "linter/op_visits.h"

namespace oplens::linter {
namespace {

/// The op or alias that starts after a comment; within an op, the next line of it.
Range itemAfter(const ir::File& file, Range comment) {
  ir::Lexer lexer(file.text());
  lexer.seek(comment.end);
  ir::Token next = lexer.next();
  while (next.kind == ir::Tok::Comment) next = lexer.next();
  const Offset start = next.range.begin;
  if (const ir::Op* op = file.opAt(start); op != nullptr && op->range.begin == start) {
    return op->range;
  }
  const std::vector<ir::AliasDef>& aliases = file.unitAt(start).aliases;
  const auto alias = llvm::partition_point(
      aliases, [&](const ir::AliasDef& each) { return each.range.begin < start; });
  if (alias != aliases.end() && alias->range.begin == start) return alias->range;
  return lineAt(file.text(), start);
}

}  // namespace

std::vector<Diagnostic> lintIr(const ir::File& file, const FileSettings& settings,
                               ArrayRef<const Rule*> rules) {
  FindingFilter filter(file.text(), settings.levels);
  for (const Range comment : file.comments()) {
    filter.readComment(comment, [&] { return itemAfter(file, comment); });
  }
  std::vector<const Rule*> opRules;
  std::vector<const Rule*> fileRules;
  for (const Rule* rule : rules) {
    if (filter.isOn(*rule)) (rule->checkOp != nullptr ? opRules : fileRules).push_back(rule);
  }

  const ir::lit::Test test(file.text());
  const Announcements announced(file, test.script());
  auto [faults, findings] = visitOps(file, opRules, announced);
  announced.dropFrom(faults);
  tryFixes(file, faults, findings);
  for (const Rule* rule : fileRules) {
    Reporter out(*rule, findings);
    rule->checkIr({file, faults, test}, out);
  }
  return std::move(filter).apply(std::move(findings));
}

}  // namespace oplens::linter
