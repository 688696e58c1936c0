#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kUndefinedAlias{
    .name = "undefined-alias",
    .summary = "A `#name` or `!name` has no earlier definition.",
    .why = "An alias must be defined before its first use, except in a location.",
    .fix = "Writes the one name that is close.",
    .bad = R"(!pixel = i8
func.func private @f(!pixle)
)",
    .good = R"(!pixel = i8
func.func private @f(!pixel)
)",
    .checkIr = reportFaults<ir::FaultKind::UndefinedAlias>,
};

}  // namespace oplens::linter
