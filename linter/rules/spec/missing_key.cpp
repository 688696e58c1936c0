#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithMissingKey(kSampleExample,
                                  "    index_attr_map: affine_map<()[N, S] -> (S)>\n", "");

}  // namespace

extern const Rule kMissingKey{
    .name = "missing-key",
    .summary = "A key is left out that the format, the arg's role or the function's kind needs.",
    .why =
        "A release build of the generator does not check most of these keys: it crashes, or writes "
        "C++ that does not compile.",
    .bad = kWithMissingKey.text(),
    .good = kSampleExample,
    .checkSpec = reportFaults<spec::FaultKind::MissingKey>,
};

}  // namespace oplens::linter
