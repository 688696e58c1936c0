#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBadAttribute{
    .name = "bad-attribute",
    .summary = "An attribute that the op needs is missing or wrong.",
    .why =
        "The generic form must spell out what the custom form implies. Attributes of "
        "modules, and of a function's arguments and results, need the prefix of a dialect.",
    .bad = R"(module attributes {version = 2} {
}
)",
    .good = R"(module attributes {my.version = 2} {
}
)",
    .checkIr = reportFaults<ir::FaultKind::BadAttribute>,
};

}  // namespace oplens::linter
