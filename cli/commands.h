#pragma once

#include <vector>

#include "cli/command.h"

namespace oplens::cli {

Command checkCommand();
Command fmtCommand();
Command runCommand();
Command testCommand();
Command compareCommand();
Command explainCommand();
Command generalizeCommand();
Command convertCommand();
Command generateCommand();
Command migrateCommand();
Command diffCommand();
Command initCommand();
Command learnCommand();
Command lspCommand();
Command completionsCommand();

/// In the order that help lists them.
inline std::vector<Command> allCommands() {
  return {checkCommand(),    fmtCommand(),     runCommand(),        testCommand(),
          compareCommand(),  explainCommand(), generalizeCommand(), convertCommand(),
          generateCommand(), migrateCommand(), diffCommand(),       initCommand(),
          learnCommand(),    lspCommand(),     completionsCommand()};
}

}  // namespace oplens::cli
