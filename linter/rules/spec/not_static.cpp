#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithNames(kRowSumPython, "\n\n", "\nm, n = D.m, D.n\n\n");
constexpr Changed kMendedNotStatic(kWithNames.text(), "[D.m] += grid[D.m, D.n]",
                                   "[m] += grid[m, n]");
constexpr Changed kWithNotStatic(kMendedNotStatic.text(), "D.m, D.n",
                                 R"((DimDef(name) for name in "mn"))");

}  // namespace

extern const Rule kNotStatic{
    .name = "not-static",
    .severity = Severity::Warning,
    .summary = "An OpDSL op uses Python that oplens cannot read without running it.",
    .why =
        "The op may well work, but it is not checked, and cannot be converted, compared or run. "
        "Loops, conditions, helper functions and names imported from other files have this "
        "effect; a name that is simply assigned, in the module or in the op, does not.",
    .bad = kWithNotStatic.text(),
    .good = kMendedNotStatic.text(),
    .exampleLanguage = Language::OpDsl,
    .checkSpec = reportFaults<spec::FaultKind::NotStatic>,
};

}  // namespace oplens::linter
