#include "core/exec/op_call.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/exec/entries.h"
#include "core/exec/values/value_text.h"
#include "core/ir/structured.h"

namespace oplens::exec {
namespace {

bool writesToSharedMemRef(const ir::Op& op) {
  return llvm::any_of(op.outputs(), [&](const ir::Use& output) {
    const auto isSame = [&](const ir::Use& use) { return use.value == output.value; };
    return output.type.isMemRef() && llvm::count_if(op.operands, isSame) > 1;
  });
}

std::vector<std::string> attributeTexts(const op::Arguments& arguments) {
  std::vector<std::string> texts;
  for (const op::AttributeValue& value : arguments.attributes) {
    const std::string indices = value.indices.empty()
                                    ? "[]"
                                    : llvm::join(llvm::map_range(value.indices, llvm::itostr), ",");
    texts.push_back(value.name + "=" + (value.fn.empty() ? indices : value.fn));
  }
  if (arguments.indexingMaps) {
    std::vector<std::string> maps;
    for (const AffineMap& map : *arguments.indexingMaps) maps.push_back(map.str());
    texts.push_back("indexing_maps=" + llvm::join(maps, ", "));
  }
  return texts;
}

StringRef nameOfSetting(StringRef setting) { return setting.split('=').first; }

}  // namespace

std::optional<OpCall> OpCall::of(const ir::Op& op) {
  if (!ir::canLower(op) || writesToSharedMemRef(op)) return std::nullopt;
  const auto model = ir::lower(op, op.release);
  if (!model || model->definition->region != nullptr) return std::nullopt;
  OpCall call{op.name.str(), attributeTexts(model->arguments)};
  SmallVector<const ir::Value*, 4> values;
  for (const ir::Use& use : op.operands) {
    call.inputs.push_back(llvm::find(values, use.value) - values.begin());
    if (call.inputs.back() == values.size()) values.push_back(use.value);
  }
  return call;
}

Request OpCall::recorded(Request request, const Outcome& outcome) const {
  request = recordedRequest(std::move(request), outcome);
  request.builtin = name;
  // The op's text no longer gives the types, so each value must state its own.
  request.inputs.clear();
  for (const size_t input : inputs) request.inputs.push_back(valueText(outcome.inputs[input].data));
  for (const std::string& written : attributes) {
    const auto overrides = [&](StringRef setting) {
      return nameOfSetting(setting) == nameOfSetting(written);
    };
    if (llvm::none_of(request.attributes, overrides)) request.attributes.push_back(written);
  }
  return request;
}

}  // namespace oplens::exec
