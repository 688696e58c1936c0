#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithUnknownFn(kRowSumExample, "fn_name: add", "fn_name: max");
constexpr Changed kMendedUnknownFn(kRowSumExample, "fn_name: add", "fn_name: max_signed");

}  // namespace

extern const Rule kUnknownFn{
    .name = "unknown-fn",
    .summary =
        "`fn_name` or `default_fn` is no function of that kind in the op's generation and target "
        "release.",
    .why =
        "The generator pastes the name into C++ unchecked, so the mistake shows only when that is "
        "compiled.",
    .fix = "Writes the function's name in this release, or the one near match.",
    .bad = kWithUnknownFn.text(),
    .good = kMendedUnknownFn.text(),
    .checkSpec = reportFaults<spec::FaultKind::UnknownFn>,
};

}  // namespace oplens::linter
