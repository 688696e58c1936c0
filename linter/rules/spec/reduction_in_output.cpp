#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithReductionInOutput(kRowSumExample, "[parallel, reduction]",
                                         "[reduction, reduction]");

}  // namespace

extern const Rule kReductionInOutput{
    .name = "reduction-in-output",
    .summary = "A reduction loop indexes an output.",
    .why =
        "Each iteration then writes its own element and nothing is reduced. The verifier refuses "
        "this up to LLVM 15; later releases accept it and do not run the loop in parallel.",
    .bad = kWithReductionInOutput.text(),
    .good = kRowSumExample,
    .checkSpec = reportFaults<spec::FaultKind::ReductionInOutput>,
};

}  // namespace oplens::linter
