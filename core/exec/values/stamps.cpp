#include "core/exec/values/stamps.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/STLExtras.h>

namespace oplens::exec {

Stamps::Stamps(std::shared_ptr<MemoryBudget> budget, std::shared_ptr<const Stamp> writer,
               size_t bytes, unsigned cellShift)
    : budget_(std::move(budget)),
      writer_(std::move(writer)),
      size_(bytes),
      cellShift_(cellShift),
      uniform_(*writer_) {}

Stamp Stamps::at(size_t offset, size_t bytes) const {
  if (cells_.empty()) return uniform_;
  const ArrayRef<Stamp> covered = ArrayRef(cells_).slice(offset >> cellShift_, bytes >> cellShift_);
  return llvm::all_equal(covered) ? covered.front() : kMixedStamp;
}

void Stamps::set(size_t offset, size_t bytes, Stamp stamp) {
  if (bytes == size_) {
    dropCells();
    uniform_ = stamp;
    return;
  }
  if (cells_.empty()) {
    if (stamp == uniform_) return;
    budget_->require((size_ >> cellShift_) * sizeof(Stamp), {}, "tracing");
    cells_.assign(size_ >> cellShift_, uniform_);
  }
  std::fill_n(&cells_[offset >> cellShift_], bytes >> cellShift_, stamp);
}

void Stamps::dropCells() {
  budget_->used -= cells_.size() * sizeof(Stamp);
  cells_ = std::vector<Stamp>();
}

}  // namespace oplens::exec
