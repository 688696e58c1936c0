#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithMalformedExpression(kWidenExample, "attr_name: convert,",
                                           "attr_name: convert, fn_name: cast_unsigned,");

}  // namespace

extern const Rule kMalformedExpression{
    .name = "malformed-expression",
    .summary =
        "An expression has no form or several, or a function has both or neither of a name and an "
        "attribute.",
    .why = "Of two keys the generator silently takes one, which may not be the one that was meant.",
    .bad = kWithMalformedExpression.text(),
    .good = kWidenExample,
    .checkSpec = reportFaults<spec::FaultKind::MalformedExpression>,
};

}  // namespace oplens::linter
