#include "cli/commands.h"

namespace oplens::cli {

Command migrateCommand() { return {.name = "migrate"}; }

}  // namespace oplens::cli
