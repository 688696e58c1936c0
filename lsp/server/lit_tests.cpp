// The server's part in running a lit test. The client runs it, since only the client knows whether
// the workspace is trusted.
#include <optional>
#include <utility>

#include <llvm/Support/Path.h>

#include "lsp/ir/lit/test_output.h"
#include "lsp/server/handlers.h"

namespace oplens::lsp {

Json testLenses(const ClientTraits& client, const Snapshot& document) {
  Json lenses = Json::array();
  const ir::lit::Test* test = document.analysis().test();
  if (!client.runsTests || document.path().empty() || test == nullptr) return lenses;
  // lit runs a file whole, so lines that stand together share a lens.
  const LineIndex& lines = document.positions().lines();
  std::optional<uint32_t> previous;
  for (const Range run : test->script().runLines()) {
    const uint32_t line = lines.lineOf(run.begin);
    if (std::exchange(previous, line) == line - 1) continue;
    lenses.push_back({{"range", document.positions().encode(run)},
                      {"command",
                       {{"title", "Run test"},
                        {"command", "oplens.runTest"},
                        {"arguments", Json::array({document.uri()})}}}});
  }
  return lenses;
}

Json testOutput(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  const ir::lit::Test* test = document.analysis().test();
  if (test == nullptr) throw RequestError(ErrorCode::RequestFailed, "this file is not IR");
  const TestOutput output =
      readTestOutput(stringAt(params, "output"), llvm::sys::path::filename(document.path()),
                     document.text(), *test);
  Json failures = Json::array();
  for (const Note& failure : output.failures) {
    failures.push_back(
        {{"range", document.positions().encode(failure.range)}, {"message", failure.message}});
  }
  return {{"verdict", output.verdict}, {"failures", std::move(failures)}};
}

}  // namespace oplens::lsp
