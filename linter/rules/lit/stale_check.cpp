#include "core/rewrite/lit/checks.h"
#include "linter/rules/lit/running_test.h"

namespace oplens::linter {
namespace {

void checkOpsOfDirectives(const IrContext& context, Reporter& out) {
  const std::optional<Release> target = context.file.options().target;
  if (!target) return;
  rewrite::GoneOps gone(context.file.dialects(), *target);
  for (ArrayRef<ir::lit::Directive> rest = context.test.directives(); !rest.empty();
       rest = rest.drop_front()) {
    const ir::lit::Directive& directive = rest.front();
    if (!directive.isRead && context.test.checkers().areAllKnown) continue;
    rewrite::CheckLine line(context.file.text(), rest);
    const std::vector<rewrite::GoneOp> ops = gone.in(line);
    if (ops.empty()) continue;
    const Range name = ops.front().range.shifted(directive.pattern.begin);
    const StringRef newName = gone.newNameOf(*ops.front().definition);
    Diagnostic& found = out.report(name, "{0} has no '{1}', so this check can never {2}{3}",
                                   describe(*target), name.in(context.file.text()),
                                   directive.kind == ir::lit::DirectiveKind::Not ? "fail" : "match",
                                   newName.empty() ? "" : formatted("; it is now '{0}'", newName));
    if (upgradeCheck(line, gone)) {
      found.fix(Safety::Unsafe, "Rewrite it for " + describe(*target),
                Edit::replace(directive.pattern, line.text()));
    }
  }
}

}  // namespace

extern const Rule kStaleCheck{
    .name = "stale-check",
    .severity = Severity::Warning,
    .summary = "A FileCheck directive names an op that the target release no longer has.",
    .why =
        "Such a check cannot match. Under `-NOT` it cannot fail, so the test goes on passing when "
        "the op shows up under its new name. It needs a target release, and a name that no release "
        "has is left alone.",
    .fix = "Writes the op's new name, if it has one. It is unsafe, since a `-NOT` may then fail.",
    .bad = R"(// RUN: mlir-opt %s --canonicalize | FileCheck %s
// CHECK-NOT: tensor.pack
func.func private @f()
)",
    .good = R"(// RUN: mlir-opt %s --canonicalize | FileCheck %s
// CHECK-NOT: linalg.pack
func.func private @f()
)",
    .exampleRelease = Release::V22,
    .checkIr = inRunningTest<checkOpsOfDirectives>,
};

}  // namespace oplens::linter
