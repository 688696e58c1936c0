#include "cli/commands.h"

namespace oplens::cli {

Command convertCommand() { return {.name = "convert"}; }

}  // namespace oplens::cli
