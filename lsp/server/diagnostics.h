#pragma once

#include "lsp/protocol/client_traits.h"
#include "lsp/snapshot.h"

namespace oplens::lsp {

/// Lints the document. If it cannot be linted, one diagnostic says why.
Json encodeDiagnostics(const ClientTraits& client, const Snapshot& document);
Json encodeFinding(const ClientTraits& client, const Snapshot& document, const Diagnostic& finding);

}  // namespace oplens::lsp
