// Targets and runs in the JSON of docs/language-server.md.
#pragma once

#include "lsp/evaluate/run.h"
#include "lsp/protocol/json.h"
#include "lsp/protocol/positions.h"

namespace oplens::lsp {

Json encodeTarget(const std::string& uri, const Target& target);
/// Without its ranges.
Target decodeTarget(const Json& target);

Overrides decodeOverrides(const Json& params);
/// All of an `Evaluation` but its `run`, `target` and `range`.
Json encodeRun(const Run& run, const Positions& positions);
Json encodeValues(ArrayRef<exec::NamedValue> values);
Json encodeTrace(const exec::Trace& trace, const Positions& positions);
Json encodeMessage(const Note& message, const Positions& positions);
/// `origin` may have any length and any values.
Json encodeWindow(const exec::View& view, ArrayRef<int64_t> origin);
/// The origin of the window that holds the cell, if windows are laid side by side.
exec::Indices windowOriginOf(ArrayRef<int64_t> index);
exec::Indices indicesAt(const Json& object, StringRef path);

}  // namespace oplens::lsp
