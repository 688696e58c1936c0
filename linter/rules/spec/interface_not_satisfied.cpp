#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithInterfaceNotSatisfied(
    kRowSumExample, "RowSumOp}", "RowSumOp, implements: [LinalgContractionOpInterface]}");

}  // namespace

extern const Rule kInterfaceNotSatisfied{
    .name = "interface-not-satisfied",
    .summary =
        "The op claims the contraction, convolution or fill interface and fails its conditions.",
    .why = "The op builds, and the interface's verifier refuses every use of it.",
    .bad = kWithInterfaceNotSatisfied.text(),
    .good = kRowSumExample,
    .checkSpec = reportFaults<spec::FaultKind::InterfaceNotSatisfied>,
};

}  // namespace oplens::linter
