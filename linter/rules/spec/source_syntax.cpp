#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithSourceSyntax(kRowSumPython, "    sums[", "    domain(D.m)\n    sums[");
constexpr Changed kMendedSourceSyntax(kWithSourceSyntax.text(), "domain(D.m)", "domain(D.m, D.n)");

}  // namespace

extern const Rule kSourceSyntax{
    .name = "source-syntax",
    .summary = "OpDSL, `.tc` or a formula does not parse, or its own tool would refuse an op.",
    .why =
        "OpDSL stops at the first such fault with a traceback into its own code, and "
        "`mlir-linalg-ods-gen` stops too, so no op of the file is generated. Examples are `A[D.m - "
        "1]`, a bare number in the body, a tensor read through two different maps, and a "
        "`domain(...)` that leaves out a loop.",
    .bad = kWithSourceSyntax.text(),
    .good = kMendedSourceSyntax.text(),
    .exampleLanguage = Language::OpDsl,
    .checkSpec = reportFaults<spec::FaultKind::SourceSyntax>,
};

}  // namespace oplens::linter
