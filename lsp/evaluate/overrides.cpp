#include "lsp/evaluate/overrides.h"

#include <algorithm>
#include <set>

#include "core/exec/values/value_syntax.h"
#include "core/exec/values/value_text.h"
#include "core/source/text.h"

namespace oplens::lsp {
namespace {

/// An input with a changed cell goes to the executor as a list of all its elements.
constexpr int64_t kMaxEditedElements = 1 << 22;

bool lacksType(StringRef input) {
  const Result<exec::ValueSpec, std::string> spec = exec::ValueSpec::split(input);
  return spec && !spec->element && spec->content && !spec->content->starts_with("@");
}

void overrideAttributes(const std::map<std::string, std::string>& attributes,
                        exec::Request& request) {
  for (const auto& [name, value] : attributes) {
    const std::string prefix = name + "=";
    if (llvm::is_contained(request.attributes, prefix + value)) continue;
    std::erase_if(request.attributes, [&](StringRef old) { return old.starts_with(prefix); });
    request.attributes.push_back(prefix + value);
  }
}

/// An input without a type gets the type that it has without that override.
void overrideInputs(ArrayRef<std::string> inputs, DryRun dryRun, exec::Request& request) {
  const auto set = [&](size_t position, const std::string& text) {
    request.inputs.resize(std::max(request.inputs.size(), position + 1));
    request.inputs[position] = text;
  };
  std::vector<size_t> untyped;
  for (const auto& [position, input] : llvm::enumerate(inputs)) {
    if (StringRef(input).trim().empty()) continue;
    lacksType(input) ? untyped.push_back(position) : set(position, input);
  }
  if (untyped.empty()) return;
  const std::vector<exec::NamedValue> typed = dryRun(request).inputs;
  for (const size_t position : untyped) {
    const std::string type =
        position < typed.size() ? exec::valueTypeText(typed[position].data) + "=" : "";
    set(position, type + StringRef(inputs[position]).trim().str());
  }
}

std::optional<RefusedCell> overrideCells(ArrayRef<CellEdit> cells, DryRun dryRun,
                                         exec::Request& request) {
  if (cells.empty()) return std::nullopt;
  const std::vector<exec::NamedValue> inputs = dryRun(request).inputs;
  std::set<size_t> edited;
  for (const CellEdit& cell : cells) {
    if (cell.input >= inputs.size()) continue;
    const exec::View& input = inputs[cell.input].data;
    if (cell.index.size() != input.rank() || !input.contains(cell.index)) continue;
    const auto refusal = [&](StringRef reason) {
      return RefusedCell{cell,
                         formatted("{0}{1}: {2}", inputs[cell.input].name,
                                   input.rank() > 0 ? exec::indexText(cell.index) : "", reason)};
    };
    if (input.count() > kMaxEditedElements)
      return refusal("this input is too large to edit by cell");
    const auto value = exec::parseScalar(StringRef(cell.text).trim(), input.element);
    if (!value) return refusal(value.error());
    input.store(input.positionOf(cell.index), *value);
    edited.insert(cell.input);
  }
  for (const size_t position : edited) {
    request.inputs.resize(std::max(request.inputs.size(), position + 1));
    request.inputs[position] = exec::valueText(inputs[position].data);
  }
  return std::nullopt;
}

}  // namespace

std::optional<RefusedCell> applyOverrides(const Overrides& overrides, DryRun dryRun,
                                          exec::Request& request) {
  overrideAttributes(overrides.attributes, request);
  overrideInputs(overrides.inputs, dryRun, request);
  if (!overrides.trace.empty()) request.trace = overrides.trace;
  return overrideCells(overrides.cells, dryRun, request);
}

}  // namespace oplens::lsp
