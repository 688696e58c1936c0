#include "cli/commands.h"

namespace oplens::cli {

Command generalizeCommand() { return {.name = "generalize"}; }

}  // namespace oplens::cli
