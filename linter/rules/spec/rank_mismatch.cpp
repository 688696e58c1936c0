#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithRankMismatch(kRowSumExample, "-> (M, N)>", "-> (N)>");

}  // namespace

extern const Rule kRankMismatch{
    .name = "rank-mismatch",
    .summary = "An operand's indexing map has another number of results than its shape.",
    .why =
        "The generated op goes by the indexing map, so it refuses operands of the very shape that "
        "the spec declares.",
    .bad = kWithRankMismatch.text(),
    .good = kRowSumExample,
    .checkSpec = reportFaults<spec::FaultKind::RankMismatch>,
};

}  // namespace oplens::linter
