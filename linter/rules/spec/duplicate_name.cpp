#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithDuplicateName(kWidenExample, "name: convert", "name: src");

}  // namespace

extern const Rule kDuplicateName{
    .name = "duplicate-name",
    .summary = "Two args of an op have one name, or two ops have one name or class name.",
    .why =
        "The generator takes the first arg of a name, so the body cannot reach the second. "
        "Attributes such as `my_fn` and `myFn` get one accessor. Two ops "
        "of one name cannot both be registered.",
    .bad = kWithDuplicateName.text(),
    .good = kWidenExample,
    .checkSpec = reportFaults<spec::FaultKind::DuplicateName>,
};

}  // namespace oplens::linter
