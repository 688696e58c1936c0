#pragma once

#include "lsp/protocol/client_traits.h"
#include "lsp/snapshot.h"

namespace oplens::lsp {

/// Lints the document. If it cannot be linted, one diagnostic says why.
Json encodeDiagnostics(const ClientTraits& client, const Snapshot& document);
Json encodeFinding(const ClientTraits& client, const Snapshot& document, const Diagnostic& finding);
/// On a line of a file whose text the server does not have.
Json encodeWarning(Position place, const std::string& message);

}  // namespace oplens::lsp
