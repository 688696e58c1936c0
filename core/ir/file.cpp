#include "core/ir/file.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/DenseMap.h>

#include "core/ir/parse/accepted_faults.h"
#include "core/ir/parse/op_parser.h"
#include "core/ir/parse/releases.h"
#include "core/ir/parse/units.h"
#include "core/ir/tokens.h"

namespace oplens::ir {
namespace {

/// The op is sound as its own release reads it, and the fault only says that it has been dropped.
bool isAdvice(const Fault& fault) {
  return fault.op != nullptr && fault.acceptedBy.contains(fault.op->release);
}

/// Of an op's faults, the lowest explains the others.
std::pair<int, Range> rankOf(const Fault& fault) {
  using enum FaultKind;
  constexpr FaultKind kOrder[] = {UnknownOp,    OpNotInRelease, SyntaxNotInRelease,
                                  SyntaxError,  UndefinedAlias, UndefinedValue,
                                  Redefinition, UseTypeMismatch};
  const auto rank = static_cast<int>(llvm::find(kOrder, fault.kind) - kOrder);
  if (isAdvice(fault)) return {INT32_MAX, fault.range};
  // An unknown name may end as a warning, and must not hide an error.
  return {fault.doubt != Doubt::None ? INT32_MAX - 1 : rank, fault.range};
}

/// Keeps one fault of each op, and marks the op as broken.
void keepFirstFaults(std::deque<Fault>& found, ArrayRef<Op*> ops, std::vector<Fault>& kept) {
  if (found.empty()) return;
  llvm::DenseMap<const Op*, Fault*> first;
  for (Fault& fault : found) {
    if (fault.op == nullptr) {
      kept.push_back(std::move(fault));
    } else if (Fault*& best = first[fault.op]; best == nullptr || rankOf(fault) < rankOf(*best)) {
      best = &fault;
    }
  }
  for (Op* op : ops) {
    Fault* fault = first.lookup(op);
    if (fault == nullptr) continue;
    // A use that another release takes leaves the op whole, so that it can be tolerated.
    const bool isWhole = fault->kind == FaultKind::UseTypeMismatch && !fault->acceptedBy.empty();
    op->isBroken |= !isAdvice(*fault) && !isWhole;
    kept.push_back(std::move(*fault));
  }
}

const Op* innermostOpAt(const Block& block, Offset offset) {
  const auto* after = llvm::partition_point(block.ops, [&](const Op* op) {
    return op->range.begin < offset || (op->range.begin == offset && !op->range.empty());
  });
  if (after == block.ops.begin() || !after[-1]->range.touches(offset)) return nullptr;
  for (const Region& region : after[-1]->regions) {
    if (!region.range.touches(offset)) continue;
    for (const Block* inner : region.blocks) {
      if (const Op* found = innermostOpAt(*inner, offset)) return found;
    }
  }
  return after[-1];
}

}  // namespace

File::File(StringRef text, const Options& options)
    : text_(text),
      options_(options),
      storage_(std::make_unique<Storage>()),
      units_(splitIntoUnits(text)) {
  if (!options_.dialects) options_.dialects = DialectSet::builtin();
  SharedTables shared;
  FileState state(text, *storage_, options_, shared);
  for (Unit& unit : units_) {
    Cursor in(text, unit, comments_);
    const ReadOps read = OpParser(in, state).parseUnit();
    settleReleases(in, read, options_);
    dropAcceptedFaults(in);
    keepFirstFaults(in.faults, read.ops, faults_);
  }
  llvm::stable_sort(faults_, [](const Fault& a, const Fault& b) { return a.range < b.range; });
}

File::~File() = default;

std::unique_ptr<File> File::parse(StringRef text, const Options& options) {
  return std::unique_ptr<File>(new File(text, options));
}

TypeContext& File::types() const { return storage_->types; }

const Tokens& File::tokens() const {
  std::call_once(tokensMade_, [&] { tokens_ = std::make_unique<Tokens>(*this); });
  return *tokens_;
}

const Unit& File::unitAt(Offset offset) const {
  const auto after =
      llvm::partition_point(units_, [&](const Unit& unit) { return unit.range.begin <= offset; });
  return after[-1];
}

const Op* File::opAt(Offset offset) const { return innermostOpAt(*unitAt(offset).body, offset); }

}  // namespace oplens::ir
