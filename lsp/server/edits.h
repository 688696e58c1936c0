// Places and changes in a document, as the protocol writes them.
#pragma once

#include "lsp/protocol/client_traits.h"
#include "lsp/snapshot.h"

namespace oplens::lsp {

/// A `Location`.
Json locationIn(const Snapshot& document, Range range);

/// A `WorkspaceEdit`.
Json workspaceEdit(const ClientTraits& client, const Snapshot& document, ArrayRef<Edit> edits);
void addToWorkspaceEdit(Json& encoded, const ClientTraits& client, const Snapshot& document,
                        ArrayRef<Edit> edits);

}  // namespace oplens::lsp
