#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

bool readsItsTarget(const spec::Assignment& assignment) {
  bool reads = false;
  assignment.value.walk([&](const spec::Expression& part) {
    reads |= part.kind == spec::Expression::Kind::Arg && *part.word == *assignment.target;
  });
  return reads;
}

void checkNoAccumulation(const SpecContext& context, Reporter& out) {
  context.forEachSoundOp([&](const spec::Definition& op) {
    if (!op.hasReduction()) return;
    for (const spec::Assignment& assignment : *op.assignments) {
      if (readsItsTarget(assignment)) continue;
      out.report(
          assignment.target.range,
          "'{0}' is overwritten by each step of the reduction, since its value never reads it",
          *assignment.target);
    }
  });
}

constexpr Changed kWithNoAccumulation(kRowSumExample, "scalar_arg: sums,", "scalar_arg: grid,");

}  // namespace

extern const Rule kNoAccumulation{
    .name = "no-accumulation",
    .severity = Severity::Warning,
    .summary = "An op has a reduction loop, but an output's new value does not use its old one.",
    .why = "Each iteration of the reduction overwrites the one before, so only the last counts.",
    .bad = kWithNoAccumulation.text(),
    .good = kRowSumExample,
    .checkSpec = checkNoAccumulation,
};

}  // namespace oplens::linter
