#include "cli/commands.h"

namespace oplens::cli {

Command diffCommand() { return {.name = "diff"}; }

}  // namespace oplens::cli
