#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithUnknownAttrName(kWidenExample, "attr_name: convert", "attr_name: cast");

}  // namespace

extern const Rule kUnknownAttrName{
    .name = "unknown-attr-name",
    .summary = "`attr_name` names no function attribute of the function's kind.",
    .why =
        "The generator prints an error without a line, exits with status 0 all the same, and "
        "leaves C++ that does not compile.",
    .fix = "Names the only attribute of that kind, or the one near match.",
    .bad = kWithUnknownAttrName.text(),
    .good = kWidenExample,
    .checkSpec = reportFaults<spec::FaultKind::UnknownAttrName>,
};

}  // namespace oplens::linter
