#include "linter/ir_lint.h"

#include <mutex>
#include <vector>

#include "core/ir/lexer.h"
#include "core/ir/verify/verify.h"
#include "core/source/parallel.h"
#include "core/source/text.h"
#include "linter/announcements.h"
#include "linter/fix_trials.h"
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
  using enum ir::OpKind;
  return ir::isStructured(op) ||
         (ir::dialectOf(op.name) == "linalg" &&
          llvm::is_contained(
              {LinalgSoftmax, LinalgPack, LinalgUnpack, LinalgWinogradFilterTransform,
               LinalgWinogradInputTransform, LinalgWinogradOutputTransform},
              op.kind));
}

void runRules(ArrayRef<const Rule*> rules, const IrContext& context, Reporter& out) {
  for (const Rule* rule : rules) out.run(*rule, [&] { rule->checkIr(context, out); });
}

/// Reports the warnings, and gives the faults that the file does not announce.
std::vector<ir::Fault> verifyAndWarn(const ir::File& file, const Announcements& announced,
                                     function_ref<bool(const ir::Op& function)> skips,
                                     Reporter& out) {
  ir::FreshNames names(file.text());
  const ArrayRef<const Rule*> warnings = irWarningRules();
  const auto warn = [&](const ir::Op& op, const ir::Instantiated* structured) {
    if (!isLinalg(op) || announced.covers(op.range)) return;
    runRules(warnings, {.file = file, .names = names, .op = &op, .structured = structured}, out);
  };
  std::vector<ir::Fault> faults = ir::verify(file, warn, skips);
  announced.dropFrom(faults);
  return faults;
}

/// The shares of a large file in which no function that starts draws a finding, sought on several
/// cores. The rest is then checked in order, so that findings and the names in fixes never vary.
std::vector<Range> cleanShares(const ir::File& file, const Announcements& announced,
                               const RuleLevels& levels) {
  const std::vector<Range> shares = sharesOf(Range::at(0, file.text().size()));
  if (shares.size() < 2 || !file.faults().empty()) return {};
  Jobs jobs(shares.size());
  std::vector<Range> clean;
  std::mutex adding;
  onThreads(shares.size(), [&] {
    // Functions come in the order of the text, as the shares do, so one walk serves them all.
    std::vector<Range> own;
    const auto isElsewhere = [&](const ir::Op& function) {
      while (own.empty() || own.back().end <= function.range.begin) {
        const std::optional<size_t> job = jobs.take();
        if (!job) return true;
        own.push_back(shares[*job]);
      }
      return function.range.begin < own.back().begin;
    };
    Reporter scratch(file.text(), levels);
    const bool hasFaults = !verifyAndWarn(file, announced, isElsewhere, scratch).empty();
    if (hasFaults || !std::move(scratch).finish().empty()) return;
    const std::scoped_lock lock(adding);
    llvm::append_range(clean, own);
  });
  return clean;
}

}  // namespace

void lintIr(const ir::File& file, const FileSettings& settings, Reporter& out) {
  for (const Range comment : file.comments()) {
    out.readComment(comment, [&] { return itemAfter(file, comment); });
  }
  const Announcements announced(file);
  const std::vector<Range> clean = cleanShares(file, announced, settings.levels);
  const auto isClean = [&](const ir::Op& function) {
    return llvm::any_of(clean, [&](Range share) { return share.contains(function.range.begin); });
  };
  std::vector<ir::Fault> faults = verifyAndWarn(file, announced, isClean, out);
  tryFixes(file, faults, out.reported());
  ir::FreshNames names(file.text());
  runRules(irErrorRules(), {.file = file, .names = names, .faults = faults}, out);
}

}  // namespace oplens::linter
