#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithMapDomain(kRowSumExample, "[parallel, reduction]", "[parallel]");

}  // namespace

extern const Rule kMapDomain{
    .name = "map-domain",
    .summary = "A map lists the wrong number of dims or symbols.",
    .why =
        "An indexing map has one dim for each iterator type, an attribute's map has none, and all "
        "maps of an op list the same symbols. Otherwise the verifier refuses the op, or the "
        "generator crashes.",
    .bad = kWithMapDomain.text(),
    .good = kRowSumExample,
    .checkSpec = reportFaults<spec::FaultKind::MapDomain>,
};

}  // namespace oplens::linter
