#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithUnboundSymbol(kSampleExample, "(n * S)", "(n * S + N)");

}  // namespace

extern const Rule kUnboundSymbol{
    .name = "unbound-symbol",
    .summary = "An indexing map uses a symbol that no index attribute gives a value.",
    .why =
        "Other symbols stand for sizes and belong in shapes only. The op builds, and the verifier "
        "refuses every use of it.",
    .bad = kWithUnboundSymbol.text(),
    .good = kSampleExample,
    .checkSpec = reportFaults<spec::FaultKind::UnboundSymbol>,
};

}  // namespace oplens::linter
