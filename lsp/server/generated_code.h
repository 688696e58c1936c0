// The code action that shows what `oplens generate` writes for one op of a spec.
#pragma once

#include <optional>

#include "lsp/server/server_state.h"

namespace oplens::lsp {

inline constexpr const char* kShowGeneratedCommand = "oplens.showGenerated";

/// Its `CodeAction`, if the offset is in an op.
std::optional<Json> generatedCodeAction(const ClientTraits& client, const Snapshot& document,
                                        Offset offset);
/// Takes `{uri, op}` and gives `{ods, cpp}`.
Json showGeneratedCode(ServerState& state, const Json& argument);

}  // namespace oplens::lsp
