#pragma once

#include <cstdio>

namespace oplens::lsp {

/// Serves one client until it says `exit` or its input ends. True if it had asked for a shutdown.
bool serve(std::FILE* in, std::FILE* out);

}  // namespace oplens::lsp
