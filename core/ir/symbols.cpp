#include "core/ir/symbols.h"

#include <algorithm>

#include "core/ir/lexer.h"

namespace oplens::ir {
namespace {

bool isOpaque(const Op& op) { return !op.isCertain() || op.isBroken; }

}  // namespace

std::optional<StringRef> Symbols::nameOf(const Op& op) const {
  if (const std::optional<StringRef> name = op.attr("sym_name").asString()) return name;
  const bool mayDefine =
      op.definition == nullptr
          ? op.results.empty()
          : op.has(Trait::Symbol) && (op.isBroken || op.reading != Reading::Exact);
  if (!mayDefine || op.isGenericForm) return std::nullopt;
  const std::vector<SymbolMention>& mentions = file_.unitAt(op.range.begin).symbols;
  const auto first = std::partition_point(
      mentions.begin(), mentions.end(),
      [&](const SymbolMention& mention) { return mention.range.begin < op.range.begin; });
  if (first == mentions.end() || first->op != &op) return std::nullopt;
  const StringRef before = file_.text().slice(op.nameRange.end, first->range.begin);
  if (before.find_first_of("([{%") != StringRef::npos) return std::nullopt;
  if (op.definition != nullptr) return first->name;
  const bool opensPath = first + 1 != mentions.end() && first[1].isNested;
  if (opensPath || (op.regions.empty() && !mayHoldSymbols(*op.parent))) return std::nullopt;
  return first->name;
}

bool Symbols::mayHoldSymbols(const Block& block) const {
  if (block.parent == nullptr) return true;
  const Op& owner = *block.parent->parent;
  if (owner.definition != nullptr) return owner.has(Trait::SymbolTable);
  if (owner.isGenericForm || owner.name.ends_with("module")) return true;
  // A container has a name, and no list of arguments after it as a function has.
  const StringRef head = file_.text().slice(owner.nameRange.end, block.parent->range.begin);
  const size_t sign = head.find('@');
  if (sign == StringRef::npos || !owner.results.empty() || !block.arguments.empty()) return false;
  Lexer lexer(head.drop_front(sign));
  lexer.next();
  return lexer.next().kind != Tok::LParen;
}

void Symbols::add(const Block& scope, Table& table) const {
  for (const Op* op : scope.ops) {
    if (const std::optional<StringRef> name = nameOf(*op)) {
      const Op*& known = table[llvm::CachedHashStringRef(*name)];
      // A guess yields to a definition: `acme.run @f` only mentions the name.
      if (known == nullptr || (!known->attr("sym_name") && op->attr("sym_name"))) known = op;
    }
  }
}

const Op* Symbols::lookUpIn(const Block& scope, StringRef name) {
  const auto [entry, isNew] = tables_.try_emplace(&scope);
  if (isNew) {
    entry->second = Table(scope.ops.size());
    add(scope, entry->second);
  }
  return entry->second.lookup(llvm::CachedHashStringRef(name));
}

const Op* Symbols::lookUpInOtherDumps(Offset from, StringRef name) {
  if (!dumped_) {
    dumped_.emplace();
    for (const Unit& unit : file_.units()) {
      const Block* scope = unit.body;
      const Op* top = scope->ops.size() == 1 && !unit.isExcerpt ? scope->ops.front() : nullptr;
      if (top != nullptr && top->surelyHas(Trait::SymbolTable) && !top->regions.empty() &&
          !top->regions[0].blocks.empty()) {
        scope = top->regions[0].blocks[0];
      }
      Table table;
      add(*scope, table);
      for (const auto& [defined, op] : table) (*dumped_)[defined].push_back(op);
    }
  }
  const auto found = dumped_->find(llvm::CachedHashStringRef(name));
  if (found == dumped_->end()) return nullptr;
  const ArrayRef<const Op*> versions = found->second;
  const auto* later =
      llvm::partition_point(versions, [&](const Op* op) { return op->range.begin < from; });
  return later == versions.begin() ? *later : later[-1];
}

const Op* Symbols::lookUp(const Op& from, StringRef name) {
  const Block* scope = from.parent;
  for (const Op* owner = from.parentOp(); owner != nullptr; owner = owner->parentOp()) {
    if (owner->surelyHas(Trait::SymbolTable)) return lookUpIn(*scope, name);
    if (isOpaque(*owner)) {
      if (const Op* found = lookUpIn(*scope, name)) return found;
    }
    scope = owner->parent;
  }
  if (const Op* found = lookUpIn(*scope, name)) return found;
  if (file_.units().size() == 1) return nullptr;
  if (file_.unitAt(from.range.begin).isExcerpt) return lookUpInOtherDumps(from.range.begin, name);
  if (!wholeFile_) {
    wholeFile_.emplace();
    for (const Unit& unit : file_.units()) add(*unit.body, *wholeFile_);
  }
  return wholeFile_->lookup(llvm::CachedHashStringRef(name));
}

const Op* Symbols::lookUp(const Op& from, ArrayRef<StringRef> path) {
  if (path.empty()) return nullptr;
  const Op* found = lookUp(from, path.front());
  for (const StringRef name : path.drop_front()) {
    if (found == nullptr || found->regions.empty() || found->regions[0].blocks.empty()) {
      return nullptr;
    }
    found = lookUpIn(*found->regions[0].blocks[0], name);
  }
  return found;
}

const Block* Symbols::certainScopeOf(const Op& op) {
  const Op* inner = &op;
  for (const Op* owner = op.parentOp(); owner != nullptr; owner = owner->parentOp()) {
    if (isOpaque(*owner)) return nullptr;
    if (owner->surelyHas(Trait::SymbolTable)) break;
    inner = owner;
  }
  return inner->parent;
}

}  // namespace oplens::ir
