#include "lsp/server/generated_code.h"

#include <string>

#include "core/source/text.h"
#include "core/spec/generate/generate.h"
#include "lsp/server/result_files.h"

namespace oplens::lsp {

std::optional<Json> generatedCodeAction(const ClientTraits& client, const Snapshot& document,
                                        Offset offset) {
  if (document.settings().language == Language::Ir) return std::nullopt;
  for (const Evaluable& op : document.analysis().entries()) {
    // As for Evaluate: an editor with a panel would light its bulb on every line.
    const bool isHere = client.hasPanel ? lineAt(document.text(), offset).touches(op.nameRange)
                                        : op.range.touches(offset);
    if (!isHere) continue;
    const std::string title = "Show the generated ODS and C++";
    const Json argument{{"uri", document.uri()}, {"op", op.name}};
    return Json{{"title", title},
                {"command",
                 {{"title", title},
                  {"command", kShowGeneratedCommand},
                  {"arguments", Json::array({argument})}}}};
  }
  return std::nullopt;
}

Json showGeneratedCode(ServerState& state, const Json& argument) {
  const Snapshot& document = state.documentAt(stringAt(argument, "uri"));
  const std::string& name = stringAt(argument, "op");
  const spec::File file = spec::File::read(document.text(), document.settings());
  const auto* op = llvm::find_if(
      file.definitions(), [&](const spec::Definition& each) { return each.name.value == name; });
  if (op == file.definitions().end()) {
    throw RequestError(ErrorCode::InvalidParams, formatted("this document has no op '{0}'", name));
  }
  const spec::Generated generated = spec::generateOp(*op, document.settings());
  if (!generated.errors.empty()) {
    throw RequestError(ErrorCode::RequestFailed, formatted("'{0}' generates nothing: {1}", name,
                                                           generated.errors.front().message));
  }
  const std::string ods = StringRef(generated.ods).ltrim().str();
  const std::string cpp = StringRef(generated.cpp).ltrim().str();
  if (state.client.showsDocuments) {
    showInFile(state.connection, newResultFile(state, *op->className, "cpp"), cpp);
    showInFile(state.connection, newResultFile(state, *op->className, "td"), ods);
  } else {
    state.connection.notify("window/showMessage",
                            {{"type", MessageType::Info}, {"message", ods + "\n" + cpp}});
  }
  return {{"ods", ods}, {"cpp", cpp}};
}

}  // namespace oplens::lsp
