#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithReservedAttrName(kSampleExample, "name: hop", "name: region");

}  // namespace

extern const Rule kReservedAttrName{
    .name = "reserved-attr-name",
    .summary = "An attribute has the name of a member that every generated op has.",
    .why =
        "Names such as `inputs`, `region` and `indexing_maps` clash with the generated class, in "
        "snake_case or camelCase, and TableGen or the C++ compiler fails.",
    .bad = kWithReservedAttrName.text(),
    .good = kSampleExample,
    .checkSpec = reportFaults<spec::FaultKind::ReservedAttrName>,
};

}  // namespace oplens::linter
