#include "linter/ir_lint.h"

#include <vector>

#include "core/ir/lexer.h"
#include "core/ir/verify/verify.h"
#include "core/source/text.h"
#include "linter/announcements.h"
#include "linter/rules/ir/rules.h"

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

bool isLinalg(const ir::Op& op) {
  return ir::isStructured(op) ||
         (op.kind >= ir::OpKind::LinalgSoftmax &&
          op.kind <= ir::OpKind::LinalgWinogradOutputTransform && op.name.starts_with("linalg."));
}

}  // namespace

void lintIr(const ir::File& file, const FileSettings& /*settings*/, Reporter& out) {
  for (const Range comment : file.comments()) {
    out.readComment(comment, [&] { return itemAfter(file, comment); });
  }
  const Announcements announced(file);
  ir::FreshNames names(file.text());
  const auto runRules = [&](ArrayRef<const Rule*> rules, const IrContext& context) {
    for (const Rule* rule : rules) out.run(*rule, [&] { rule->checkIr(context, out); });
  };

  const ArrayRef<const Rule*> warnings = irWarningRules();
  std::vector<ir::Fault> faults =
      ir::verify(file, [&](const ir::Op& op, const ir::Instantiated* structured) {
        if (!isLinalg(op) || announced.covers(op.range)) return;
        runRules(warnings, {.file = file, .names = names, .op = &op, .structured = structured});
      });
  std::erase_if(faults, [&](const ir::Fault& fault) { return announced.covers(fault); });
  runRules(irErrorRules(), {.file = file, .names = names, .faults = faults});
}

}  // namespace oplens::linter
