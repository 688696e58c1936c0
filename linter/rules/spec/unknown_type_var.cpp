#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithUnknownTypeVar(kWidenExample, "type_var: U, operands",
                                      "type_var: W, operands");

}  // namespace

extern const Rule kUnknownTypeVar{
    .name = "unknown-type-var",
    .summary = "A conversion's `type_var` is neither predefined nor declared by an operand.",
    .why =
        "The op has no way to know which type is meant. The generator fails and names only the "
        "op's class.",
    .bad = kWithUnknownTypeVar.text(),
    .good = kWidenExample,
    .checkSpec = reportFaults<spec::FaultKind::UnknownTypeVar>,
};

}  // namespace oplens::linter
