#include <llvm/ADT/StringExtras.h>

#include "lsp/ir/features.h"
#include "lsp/ir/queries.h"

namespace oplens::lsp {
namespace {

void addRoles(StringRef text, const ir::Op& op, std::vector<InlayHint>& hints) {
  if (op.model == nullptr || op.operands.size() != op.model->operands.size()) return;
  for (const auto& [use, operand] : llvm::zip(op.operands, op.model->operands)) {
    if (use.range.in(text).drop_front().equals_insensitive(operand.name)) continue;
    hints.push_back({use.range.begin, operand.name + ":", InlayHint::Kind::Role});
  }
}

void addCasts(const ir::Op& op, const op::Instance& instance, std::vector<InlayHint>& hints) {
  for (const op::ImplicitCast& cast : instance.casts) {
    if (!cast.operand || cast.from == cast.to || cast.fn == nullptr) continue;
    const InlayHint hint{.at = op.operands[*cast.operand].range.end,
                         .label = formatted("{0} to {1}", cast.fn->name, cast.to),
                         .tooltip = formatted("Each {0} element is converted to {1}. {2}",
                                              cast.from, cast.to, cast.fn->summary)};
    const bool isRepeat =
        !hints.empty() && hints.back().at == hint.at && hints.back().label == hint.label;
    if (!isRepeat) hints.push_back(hint);
  }
}

void addDefaults(const ir::Op& op, const op::Instance& instance, std::vector<InlayHint>& hints) {
  SmallVector<std::string> defaults;
  for (const op::AttributeValue& value : instance.attributes) {
    if (op.findAttr(value.name) != nullptr) continue;
    const auto indices = llvm::map_range(value.indices, llvm::itostr);
    defaults.push_back(value.name + " = " +
                       (value.fn.empty() ? "[" + llvm::join(indices, ", ") + "]" : value.fn));
  }
  if (defaults.empty()) return;
  hints.push_back({.at = op.nameRange.end,
                   .label = "{" + llvm::join(defaults, ", ") + "}",
                   .tooltip = "Not written, so the default is in force."});
}

/// For the results whose type the op's text does not show.
void addResultTypes(StringRef text, const ir::Op& op, std::vector<InlayHint>& hints) {
  if (op.results.empty() || op.results.back().nameRange.empty()) return;
  const auto isShown = [&](const ir::Value& result) {
    return !result.type || !result.typeRange.empty() ||
           op.range.in(text).ends_with((" " + result.type.str()).str());
  };
  if (llvm::all_of(op.results, isShown)) return;
  const auto types =
      llvm::map_range(op.results, [](const ir::Value& result) { return result.type.str(); });
  const StringRef names = text.slice(0, op.nameRange.begin).rtrim().drop_back().rtrim();
  hints.push_back(
      {static_cast<Offset>(names.size()), ": " + llvm::join(types, ", "), InlayHint::Kind::Type});
}

}  // namespace

std::vector<InlayHint> hintsInIr(const ir::File& file, Range range) {
  std::vector<InlayHint> hints;
  forEachOpIn(file, range, [&](const ir::Op& op) {
    if (op.isBroken) return;
    addResultTypes(file.text(), op, hints);
    addRoles(file.text(), op, hints);
    if (!op.regions.empty()) return;
    if (const std::optional<ir::Instantiated> use = instantiated(file, op)) {
      addDefaults(op, use->instance, hints);
      addCasts(op, use->instance, hints);
    }
  });
  return hints;
}

}  // namespace oplens::lsp
