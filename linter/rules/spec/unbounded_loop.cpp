#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithUnboundedLoop(kRowSumExample, "-> (m, n)>", "-> (m, n * 2)>");

}  // namespace

extern const Rule kUnboundedLoop{
    .name = "unbounded-loop",
    .summary = "No operand is indexed by a loop alone, so the loop has no size.",
    .why =
        "Linalg takes each loop's size from an operand dimension that the loop indexes directly. "
        "Without one the verifier refuses the op. Pooling ops take a window operand for just this "
        "reason.",
    .bad = kWithUnboundedLoop.text(),
    .good = kRowSumExample,
    .checkSpec = reportFaults<spec::FaultKind::UnboundedLoop>,
};

}  // namespace oplens::linter
