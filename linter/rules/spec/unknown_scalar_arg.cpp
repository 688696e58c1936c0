#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithUnknownScalarArg(kRowSumExample, "scalar_arg: grid", "scalar_arg: gird");

}  // namespace

extern const Rule kUnknownScalarArg{
    .name = "unknown-scalar-arg",
    .summary = "`scalar_arg` names no tensor or scalar of the op.",
    .why =
        "The generator fails and names only the op's class. If the name is an attribute's, the op "
        "builds and its body reads a block argument that does not exist.",
    .fix = "Changes the name to the one near match.",
    .bad = kWithUnknownScalarArg.text(),
    .good = kRowSumExample,
    .checkSpec = reportFaults<spec::FaultKind::UnknownScalarArg>,
};

}  // namespace oplens::linter
