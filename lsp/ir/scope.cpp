#include "lsp/ir/scope.h"

#include <algorithm>

#include "core/ir/value_name.h"

namespace oplens::lsp {
namespace {

bool holds(StringRef text, const ir::Region& region, Offset offset) {
  const bool isClosed = region.range.in(text).ends_with("}");
  return region.range.begin < offset && (offset < region.range.end || !isClosed);
}

/// The block of the op in which the offset lies, or null.
const ir::Block* innerBlockAt(StringRef text, const ir::Op& op, Offset offset) {
  for (const ir::Region& region : llvm::reverse(op.regions)) {
    if (region.blocks.empty() || !holds(text, region, offset)) continue;
    for (const ir::Block* block : llvm::reverse(region.blocks)) {
      if (block->labelRange.begin <= offset) return block;
    }
  }
  return nullptr;
}

void addValues(StringRef text, ArrayRef<ir::Value> values, std::vector<Scope::VisibleValue>& out) {
  for (const ir::Value& value : values) {
    if (!value.nameRange.empty()) out.push_back({ir::valueName(text, value), value.type});
  }
}

}  // namespace

Scope::Scope(const ir::File& file, Offset statement) {
  const StringRef text = file.text();
  for (const ir::Block* block = file.unitAt(statement).body; block != nullptr;) {
    blocks.push_back(block);
    const ir::Block* inner = nullptr;
    const ArrayRef<ir::Block*> siblings =
        block->parent != nullptr ? block->parent->blocks : ArrayRef(file.unitAt(statement).body);
    // An earlier block need not dominate this one, but nearly always does.
    for (const ir::Block* earlier : siblings) {
      addValues(text, earlier->arguments, values);
      for (const ir::Op* op : earlier->ops) {
        if (op->range.begin >= statement) break;
        inner = innerBlockAt(text, *op, statement);
        if (inner == nullptr) addValues(text, op->results, values);
      }
      if (earlier == block) break;
    }
    const ir::OpKind owner = inner != nullptr ? inner->parent->parent->kind : ir::OpKind::None;
    if (owner == ir::OpKind::Func || owner == ir::OpKind::Module) values.clear();
    block = inner;
  }
  std::reverse(values.begin(), values.end());
}

Type Scope::typeOf(StringRef valueName) const {
  const auto found =
      llvm::find_if(values, [&](const VisibleValue& value) { return value.name == valueName; });
  return found == values.end() ? Type() : found->type;
}

}  // namespace oplens::lsp
