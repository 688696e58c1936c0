#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithTypeMismatch(kRampExample, "2.0 : f32", "2 : i64");

}  // namespace

extern const Rule kTypeMismatch{
    .name = "type-mismatch",
    .summary = "Types in the body can never fit.",
    .why =
        "Nothing converts implicitly. Two different fixed types cannot meet, an `index` must be "
        "converted before any arithmetic, a function such as `exp` takes floats only, and the "
        "condition of `select` is an `i1`.",
    .bad = kWithTypeMismatch.text(),
    .good = kRampExample,
    .checkSpec = reportFaults<spec::FaultKind::TypeMismatch>,
};

}  // namespace oplens::linter
