#include "cli/commands.h"

namespace oplens::cli {

Command lspCommand() { return {.name = "lsp"}; }

}  // namespace oplens::cli
