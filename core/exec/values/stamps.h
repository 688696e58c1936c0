// Where each element of a buffer was computed. Only a run with `--trace` keeps this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/exec/values/memory_budget.h"
#include "core/exec/values/scalar.h"

namespace oplens::exec {

/// Of an element whose bytes were written separately.
inline constexpr Stamp kMixedStamp = UINT64_MAX;

class Stamps {
 public:
  /// `writer` always holds the stamp of the op that is running. Every cell starts with that one.
  Stamps(std::shared_ptr<MemoryBudget> budget, std::shared_ptr<const Stamp> writer, size_t bytes,
         unsigned cellShift);
  ~Stamps() { dropCells(); }
  Stamps(const Stamps&) = delete;
  Stamps& operator=(const Stamps&) = delete;

  Stamp at(size_t offset, size_t bytes) const;
  bool isUniform(Stamp stamp) const { return cells_.empty() && uniform_ == stamp; }
  /// Throws `Stop` if the budget has no room for a stamp on each cell.
  void set(size_t offset, size_t bytes, Stamp stamp);
  /// A value with no stamp of its own gets that of the running op.
  void noteWrite(size_t offset, size_t bytes, Stamp own = 0) {
    set(offset, bytes, own != 0 ? own : *writer_);
  }

 private:
  void dropCells();

  std::shared_ptr<MemoryBudget> budget_;
  std::shared_ptr<const Stamp> writer_;
  size_t size_;
  unsigned cellShift_;
  Stamp uniform_;  ///< Of every cell, while `cells_` is empty.
  std::vector<Stamp> cells_;
};

}  // namespace oplens::exec
