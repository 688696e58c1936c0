#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithAssignmentMismatch(kWidenExample, "arg: dst", "arg: out");

}  // namespace

extern const Rule kAssignmentMismatch{
    .name = "assignment-mismatch",
    .summary = "Outputs and assignments do not pair one to one, or the op has no output.",
    .why = "The generator fails and names only the op's class, not the line.",
    .fix = "Assigns to the one output that has no assignment.",
    .bad = kWithAssignmentMismatch.text(),
    .good = kWidenExample,
    .checkSpec = reportFaults<spec::FaultKind::AssignmentMismatch>,
};

}  // namespace oplens::linter
