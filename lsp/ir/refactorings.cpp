#include <utility>

#include "core/ir/parse/statements.h"
#include "core/ir/tokens.h"
#include "core/rewrite/generalize.h"
#include "core/types/feature.h"
#include "lsp/ir/features.h"
#include "lsp/ir/queries.h"

namespace oplens::lsp {
namespace {

/// Sets an attribute of an op in custom form.
Edit setAttribute(const ir::File& file, const ir::Op& op, StringRef name,
                  const std::string& value) {
  if (const ir::NamedAttr* written = op.findAttr(name)) return {written->valueRange, value};
  const std::string entry = formatted("{0} = {1}", name, value);
  for (const ir::NamedAttr& other : op.attributes) {
    if (other.placement == ir::Placement::Dictionary && op.range.contains(other.nameRange)) {
      return Edit::insert(other.nameRange.begin, entry + ", ");
    }
  }
  // The dictionary stands just before the operands, after any `indexing_maps`.
  Offset end = op.nameRange.end;
  for (const ir::FileToken& token : file.tokens().in({op.nameRange.end, op.range.end})) {
    if (token.kind == ir::Tok::LBrace) return Edit::insert(token.range.end, entry);
    if (ir::leadsToTypedOperands(token.range.in(file.text()))) break;
    end = token.range.end;
  }
  return Edit::insert(end, " {" + entry + "}");
}

void addCastSwitches(const ir::File& file, const ir::Op& op, std::vector<Refactoring>& found) {
  // In generic form the region does the casting.
  if (op.isGenericForm || !has(op.release, Feature::FunctionAttributes)) return;
  const std::optional<ir::Instantiated> use = instantiated(file, op);
  if (!use) return;
  for (const auto& [attribute, value] :
       llvm::zip(use->model.definition->attributes, use->instance.attributes)) {
    if (attribute.kind != op::Attribute::Kind::Function || attribute.fnKind != FnKind::Type)
      continue;
    for (const StringRef function : scalarFnNames(FnKind::Type, op.release)) {
      if (function == value.fn) continue;
      found.push_back({formatted("Switch {0} to {1}", attribute.name, function),
                       {setAttribute(file, op, attribute.name,
                                     functionAttributeText(FnKind::Type, function))}});
    }
  }
}

}  // namespace

std::vector<Refactoring> refactoringsInIr(const ir::File& file, Range range) {
  const ir::Op* op = file.opAt(range.begin);
  std::vector<Refactoring> found;
  if (op == nullptr || !ir::isStructured(*op)) return found;
  addCastSwitches(file, *op, found);
  if (rewrite::canGeneralize(*op)) {
    if (Result<std::vector<Edit>> edits = rewrite::generalizeOp(file, *op)) {
      found.push_back({"Generalize to linalg.generic", std::move(*edits)});
    }
  }
  return found;
}

}  // namespace oplens::lsp
