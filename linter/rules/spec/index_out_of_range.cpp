#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithIndexOutOfRange(kRampExample, "scalar_index: 0", "scalar_index: 1");

}  // namespace

extern const Rule kIndexOutOfRange{
    .name = "index-out-of-range",
    .summary = "`scalar_index` names a loop that the op does not have.",
    .why = "Loops are counted from 0. The op builds, and the verifier refuses every use of it.",
    .bad = kWithIndexOutOfRange.text(),
    .good = kRampExample,
    .checkSpec = reportFaults<spec::FaultKind::IndexOutOfRange>,
};

}  // namespace oplens::linter
