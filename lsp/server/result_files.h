// Shows a long text to any editor, as a temporary file that lasts until the server ends.
#pragma once

#include <string>

#include "lsp/server/server_state.h"

namespace oplens::lsp {

/// A new file each time, since an editor does not read again one that it has open.
std::string newResultFile(ServerState& state, StringRef stem, StringRef extension);
void showInFile(Connection& connection, const std::string& path, StringRef text);
/// Ends the progress and shows a message. With a `path`, the message is only the report's first
/// line, and the whole opens in that file.
void showReport(Connection& connection, Progress& progress, const std::string& path,
                const std::string& report, bool hasFailed);

}  // namespace oplens::lsp
