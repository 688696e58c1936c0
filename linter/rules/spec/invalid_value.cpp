#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithInvalidValue(kRowSumExample, "kind: input_tensor", "kind: input");

}  // namespace

extern const Rule kInvalidValue{
    .name = "invalid-value",
    .summary = "A value has the wrong form, or is none of the words that its key takes.",
    .why =
        "The generator refuses a wrong role, function kind or iterator type. It copies "
        "`implements`, `defines` and `doc` into TableGen unchecked, so those fail later, in "
        "generated code.",
    .fix = "Changes the value to this generation's spelling, or to the one near match.",
    .bad = kWithInvalidValue.text(),
    .good = kRowSumExample,
    .checkSpec = reportFaults<spec::FaultKind::InvalidValue>,
};

}  // namespace oplens::linter
