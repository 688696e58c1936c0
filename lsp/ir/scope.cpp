#include "lsp/ir/scope.h"

#include <llvm/ADT/StringExtras.h>

#include "core/ir/symbols.h"
#include "core/ir/value_name.h"

namespace oplens::lsp {
namespace {

bool holds(StringRef text, const ir::Region& region, Offset offset) {
  // The braces of `linalg.map { arith.addf }` hold only a name.
  const ir::Op& op = *region.parent;
  if (op.has(ir::Trait::Structured) &&
      text.slice(op.nameRange.end, region.range.begin).trim().empty()) {
    return false;
  }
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

const ir::Op* ownerOf(const ir::Block& block) {
  return block.parent != nullptr ? block.parent->parent : nullptr;
}

/// A region that is not closed runs on to the offset.
std::vector<const ir::Block*> blocksAround(const ir::File& file, Offset offset) {
  std::vector<const ir::Block*> blocks;
  for (const ir::Block* block = file.unitAt(offset).body; block != nullptr;) {
    blocks.push_back(block);
    const auto* after = llvm::partition_point(
        block->ops, [&](const ir::Op* op) { return op->range.begin < offset; });
    block = after == block->ops.begin() ? nullptr : innerBlockAt(file.text(), *after[-1], offset);
  }
  return blocks;
}

}  // namespace

Scope::Scope(const ir::File& file, Offset statement)
    : blocks(blocksAround(file, statement)), namespaceRange(file.unitAt(statement).range) {
  const StringRef text = file.text();
  for (const ir::Block* block : llvm::reverse(blocks)) {
    const ArrayRef<const ir::Block*> siblings =
        block->parent != nullptr ? ArrayRef<const ir::Block*>(block->parent->blocks) : block;
    // An earlier block need not dominate this one, but nearly always does.
    for (const ir::Block* earlier : llvm::reverse(siblings)) {
      if (earlier->labelRange.begin <= statement) addValuesBefore(text, *earlier, statement);
    }
    const ir::Op* op = ownerOf(*block);
    if (op == nullptr || !op->has(ir::Trait::IsolatedFromAbove)) continue;
    namespaceRange = op->range.through(Range::at(statement));
    break;
  }
  addSymbols(file, statement);
  if (const ir::Region* region = blocks.back()->parent) {
    // No branch may lead to the entry block.
    for (const ir::Block* block : region->blocks.drop_front()) {
      if (!block->labelRange.empty()) labels.push_back(block->labelRange.in(text));
    }
  }
}

void Scope::addValuesBefore(StringRef text, const ir::Block& block, Offset statement) {
  for (const ir::Op* op : llvm::reverse(block.ops)) {
    const bool isAround = llvm::any_of(blocks, [&](auto* each) { return ownerOf(*each) == op; });
    if (op->range.begin < statement && !isAround) addValues(text, op->results);
  }
  addValues(text, block.arguments);
}

void Scope::addValues(StringRef text, ArrayRef<ir::Value> defined) {
  constexpr size_t kMaxTypes = 24;
  Range group;
  for (const ir::Value& value : llvm::reverse(defined)) {
    if (value.nameRange.empty()) continue;
    const auto [named, isNew] = typesByName_.try_emplace(value.nameRange.in(text));
    if (!isNew && value.nameRange != group) continue;  // A nearer value has its name.
    group = value.nameRange;
    named->second.insert(named->second.begin(), value.type);
    if (value.type) {
      std::vector<size_t>& alike = valuesByType_[value.type.str()];
      if (alike.empty() && types.size() < kMaxTypes) types.push_back(value.type);
      alike.push_back(values.size());
    }
    values.push_back({ir::valueName(text, value), value.type});
  }
}

void Scope::addSymbols(const ir::File& file, Offset statement) {
  constexpr size_t kMaxFunctions = 8;
  const ir::Symbols names(file);
  const ir::Op* around = nullptr;
  for (const ir::Block* block : llvm::reverse(blocks)) {
    for (const ir::Op* op : block->ops) {
      if (op->range.begin == statement || !names.nameOf(*op)) continue;
      symbols.push_back(op);
      if (!op->attr("function_type").asType().is(TypeKind::Function)) continue;
      if (op->range.touches(statement)) {
        around = op;
      } else if (functions.size() < kMaxFunctions) {
        functions.push_back(op);
      }
    }
    if (ownerOf(*block) != nullptr && ownerOf(*block)->has(ir::Trait::SymbolTable)) break;
  }
  if (around != nullptr) functions.push_back(around);
}

Type Scope::typeOf(StringRef use) const {
  const auto [name, suffix] = use.split('#');
  const SmallVector<Type> named = typesOf(name);
  size_t number = 0;
  if (!suffix.empty() && suffix.getAsInteger(10, number)) return {};
  return number < named.size() ? named[number] : Type();
}

std::vector<StringRef> Scope::nearestOfType(StringRef type, size_t count) const {
  std::vector<StringRef> names;
  if (const auto alike = valuesByType_.find(type); alike != valuesByType_.end()) {
    for (const size_t position : ArrayRef(alike->second).take_front(count)) {
      names.push_back(values[position].name);
    }
  }
  return names;
}

const ir::Op* Scope::owner() const { return ownerOf(*blocks.back()); }

SmallVector<Type> Scope::returnedTypes() const {
  const ir::Op* op = owner();
  SmallVector<Type> returned;
  if (op == nullptr) return returned;
  if (const Type function = op->attr("function_type").asType()) {
    llvm::append_range(returned, function->results);
  } else if (op->has(ir::Trait::Structured)) {
    // Its body takes and yields an element of each output, and the outputs come last.
    const size_t count = op->isBroken ? 1 : op->outputs().size();
    for (const ir::Use& use : ArrayRef<ir::Use>(op->operands).take_back(count)) {
      returned.push_back(use.type ? use.type.element() : Type());
    }
  } else {
    for (const ir::Value& result : op->results) returned.push_back(result.type);
  }
  return returned;
}

std::string joinedTypes(ArrayRef<Type> types) {
  if (llvm::any_of(types, [](Type type) { return !type; })) return "";
  return llvm::join(llvm::map_range(types, [](Type type) { return type.str(); }), ", ");
}

}  // namespace oplens::lsp
