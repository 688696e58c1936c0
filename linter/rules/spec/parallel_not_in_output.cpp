#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithParallelNotInOutput(kRowSumExample, "[parallel, reduction]",
                                           "[parallel, parallel]");

}  // namespace

extern const Rule kParallelNotInOutput{
    .name = "parallel-not-in-output",
    .summary = "A parallel loop does not index an output.",
    .why =
        "All its iterations write the same element. The verifier accepts that, and the op gives "
        "wrong results once it is tiled, vectorized or run in parallel.",
    .bad = kWithParallelNotInOutput.text(),
    .good = kRowSumExample,
    .checkSpec = reportFaults<spec::FaultKind::ParallelNotInOutput>,
};

}  // namespace oplens::linter
