#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithBadAffineMap(kRowSumExample, "-> (m)>", "-> (k)>");

}  // namespace

extern const Rule kBadAffineMap{
    .name = "bad-affine-map",
    .summary = "A map does not parse, uses a name that it does not declare, or is not affine.",
    .why = "The generator refuses the file.",
    .bad = kWithBadAffineMap.text(),
    .good = kRowSumExample,
    .checkSpec = reportFaults<spec::FaultKind::BadAffineMap>,
};

}  // namespace oplens::linter
