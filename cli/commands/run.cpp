#include "cli/commands.h"

namespace oplens::cli {

Command runCommand() { return {.name = "run"}; }

}  // namespace oplens::cli
