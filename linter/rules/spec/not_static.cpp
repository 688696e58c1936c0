#include "linter/spec_lint.h"

namespace oplens::linter {

extern const Rule kNotStatic{
    .name = "not-static",
    .severity = Severity::Warning,
    .summary = "An OpDSL op uses Python that oplens cannot read without running it.",
    .why =
        "The op may well work, but it is not checked, and cannot be converted, compared or run. "
        "Loops, conditions, helper functions and names imported from other files have this "
        "effect; a name that is simply assigned, in the module or in the op, does not.",
    .checkSpec = reportFaults<spec::FaultKind::NotStatic>,
};

}  // namespace oplens::linter
