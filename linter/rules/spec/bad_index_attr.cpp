#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithBadIndexAttr(kSampleExample, "[2]", "[2, 2]");

}  // namespace

extern const Rule kBadIndexAttr{
    .name = "bad-index-attr",
    .summary =
        "An index attribute's default does not fit its map, or the map does not list distinct "
        "symbols.",
    .why =
        "Each value of the attribute replaces the symbol at its position. Otherwise the op builds, "
        "but reads past its values or leaves a symbol without one.",
    .bad = kWithBadIndexAttr.text(),
    .good = kSampleExample,
    .checkSpec = reportFaults<spec::FaultKind::BadIndexAttr>,
};

}  // namespace oplens::linter
