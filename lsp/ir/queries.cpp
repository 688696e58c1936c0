#include "lsp/ir/queries.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>

namespace oplens::lsp {
namespace {

void visitBlock(const ir::Block& block, Range range, function_ref<void(const ir::Op&)> visit) {
  for (const ir::Op* op : block.ops) {
    if (!op->range.touches(range)) continue;
    visit(*op);
    forEachBlockOf(*op, [&](const ir::Block& inner) { visitBlock(inner, range, visit); });
  }
}

}  // namespace

void forEachOpIn(const ir::File& file, Range range, function_ref<void(const ir::Op&)> visit) {
  for (const ir::Unit& unit : file.units()) {
    if (unit.range.touches(range)) visitBlock(*unit.body, range, visit);
  }
}

void forEachOp(const ir::File& file, function_ref<void(const ir::Op&)> visit) {
  for (const ir::Unit& unit : file.units()) ir::walk(*unit.body, visit);
}

void forEachBlockOf(const ir::Op& op, function_ref<void(const ir::Block&)> visit) {
  for (const ir::Region& region : op.regions) {
    for (const ir::Block* block : region.blocks) visit(*block);
  }
}

WrittenTerm termAt(const ir::File& file, Offset offset) {
  const auto isNamePart = [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; };
  const StringRef text = file.text();
  // A name is short, and the line may hold megabytes.
  constexpr size_t kLongestName = 200;
  const StringRef head = text.take_front(offset + 1).take_back(kLongestName);
  const size_t sigil = head.find_last_of("!#");
  if (sigil == StringRef::npos) return {};
  Range range = Range::of(head.substr(sigil, 1), text);
  range.end += text.substr(range.end).take_while(isNamePart).size();
  std::string name = range.in(text).str();
  // `#my<mode fast>` is `#my.mode`.
  if (!StringRef(name).contains('.') && text.substr(range.end).starts_with("<")) {
    const StringRef mnemonic = text.substr(range.end + 1).take_while(isNamePart);
    name += "." + mnemonic.str();
    range.end += 1 + mnemonic.size();
  }
  if (!range.touches(offset)) return {};
  const StringRef bare = StringRef(name).drop_front();
  return {range,
          name[0] == '!' ? file.dialects().findType(bare) : file.dialects().findAttribute(bare)};
}

Range bareNameRange(const ir::Op& op) {
  const bool isQuoted = op.isGenericForm && op.nameRange.size() >= 2;
  return isQuoted ? Range{op.nameRange.begin + 1, op.nameRange.end - 1} : op.nameRange;
}

std::optional<ir::Instantiated> instantiated(const ir::File& file, const ir::Op& op) {
  if (!ir::canLower(op)) return std::nullopt;
  auto structured = ir::lowerWithNames(file, op, op.release);
  if (!structured) return std::nullopt;
  auto instance = op::instantiate(*structured->definition, structured->arguments);
  if (!instance) return std::nullopt;
  return ir::Instantiated{std::move(*structured), std::move(*instance)};
}

std::string functionAttributeText(FnKind kind, StringRef function) {
  return formatted("#linalg.{0}_fn<{1}>", nameOf(kind), function);
}

}  // namespace oplens::lsp
