#include "linter/rules/lit/running_test.h"
#include "linter/rules/lit/slips.h"

namespace oplens::linter {
namespace {

void checkDirectiveSpelling(const IrContext& context, Reporter& out) {
  for (const Slip& slip : findSlips(context.file, context.test)) {
    const StringRef written = slip.range.in(context.file.text());
    if (slip.correction.empty()) {
      out.report(slip.range, "'{0}' is no FileCheck directive: {1}", written, slip.reason);
      continue;
    }
    const StringRef tool = slip.correction == "RUN:" ? "lit" : "FileCheck";
    const bool lacksOnlyColon = written == StringRef(slip.correction).drop_back();
    out.report(slip.range, "{0} does not read '{1}'{2}", tool, written,
               lacksOnlyColon ? " without a colon" : "; did you mean '" + slip.correction + "'?")
        .fix(Safety::Unsafe, formatted("Write '{0}'", slip.correction),
             Edit::replace(slip.range, slip.correction));
  }
}

}  // namespace

extern const Rule kMisspelledDirective{
    .name = "misspelled-directive",
    .severity = Severity::Warning,
    .summary = "A comment opens with a near miss of `RUN:` or of a FileCheck directive.",
    .why =
        "lit and FileCheck take what they do not recognise for a plain comment, so the test passes "
        "without this line. Prose, `COM:` lines and checks that are plainly switched off are left "
        "alone.",
    .fix = "Writes the directive. It is unsafe, since the check may fail once it is read.",
    .bad = R"(// RUN: mlir-opt %s | FileCheck %s
// CHECK-LABEL: @f
// CHECK-NXET: return
func.func @f() {
  return
}
)",
    .good = R"(// RUN: mlir-opt %s | FileCheck %s
// CHECK-LABEL: @f
// CHECK-NEXT: return
func.func @f() {
  return
}
)",
    .checkIr = inRunningTest<checkDirectiveSpelling>,
};

}  // namespace oplens::linter
