#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithInvalidName(kSampleExample, "name: hop", "name: hop_size");

}  // namespace

extern const Rule kInvalidName{
    .name = "invalid-name",
    .summary = "A name cannot be used in the generated C++ or in IR.",
    .why =
        "The class name and the names of attributes become C++ identifiers, and the op's name must "
        "be one that MLIR can parse. From LLVM 16 on, an index attribute with `_` before a "
        "lower-case letter gets a getter that the generated code calls by another name.",
    .fix = "Writes an index attribute's name in camelCase.",
    .bad = kWithInvalidName.text(),
    .good = kSampleExample,
    .checkSpec = reportFaults<spec::FaultKind::InvalidName>,
};

}  // namespace oplens::linter
