#include "cli/commands.h"

namespace oplens::cli {

Command testCommand() { return {.name = "test"}; }

}  // namespace oplens::cli
