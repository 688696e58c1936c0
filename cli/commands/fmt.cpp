#include "cli/commands.h"

namespace oplens::cli {

Command fmtCommand() { return {.name = "fmt"}; }

}  // namespace oplens::cli
