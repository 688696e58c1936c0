#include "cli/commands.h"

namespace oplens::cli {

Command explainCommand() { return {.name = "explain"}; }

}  // namespace oplens::cli
