#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithWrongArity(kRowSumExample, "scalar_arg: sums, ", "");

}  // namespace

extern const Rule kWrongArity{
    .name = "wrong-arity",
    .summary = "A function is given the wrong number of operands.",
    .why = "The generator accepts the file and writes C++ that does not compile.",
    .bad = kWithWrongArity.text(),
    .good = kRowSumExample,
    .checkSpec = reportFaults<spec::FaultKind::WrongArity>,
};

}  // namespace oplens::linter
