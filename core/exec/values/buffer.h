// The memory behind tensors and memrefs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/exec/values/memory_budget.h"
#include "core/exec/values/scalar.h"
#include "core/exec/values/stamps.h"

namespace oplens::exec {

/// Bytes, and which of them are undefined (uninitialised or poison). Most buffers are wholly
/// defined or wholly undefined, so the mask that tracks each cell is made only once a buffer is
/// mixed.
class Buffer {
 public:
  /// Zeroed and defined. `cellBytes`, a power of two, is what one entry of the mask covers. Null
  /// if the budget or the machine has no room.
  static std::shared_ptr<Buffer> allocate(std::shared_ptr<MemoryBudget> budget, uint64_t bytes,
                                          size_t cellBytes);
  Buffer(std::shared_ptr<MemoryBudget> budget, std::byte* data, size_t bytes, size_t cellBytes);
  ~Buffer() { freeData(); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }
  /// The logarithm of `cellBytes`.
  unsigned cellShift() const { return cellShift_; }
  /// Gives the memory back; the program must not read or write views of the buffer afterwards. One
  /// with stamps keeps it, since a trace may ask what it held last.
  void release() {
    if (!stamps_) freeData();
  }

  /// Null unless the run is traced.
  Stamps* stamps() const { return stamps_.get(); }
  void keepStamps(std::shared_ptr<const Stamp> writer);

  bool isDefined() const { return mask_.empty() ? !uniform_ : undefinedCells_ == 0; }
  /// The origin that all bytes share. An empty one if they are defined, or there is a mask.
  Origin uniformOrigin() const { return mask_.empty() ? uniform_ : Origin(); }
  /// The origin of the first undefined byte in the range; an empty one if all are defined.
  Origin originAt(size_t offset, size_t bytes) const {
    return mask_.empty() || undefinedCells_ == 0 ? uniform_ : maskedOriginAt(offset, bytes);
  }
  /// The origin that all bytes in the range share, if any. The range must not be empty.
  std::optional<Origin> commonOrigin(size_t offset, size_t bytes) const;
  /// An empty origin marks the bytes as defined. Throws `Stop` if the budget has no room for a
  /// mask.
  void setOrigin(size_t offset, size_t bytes, Origin origin) {
    if (origin ? origin != uniformOrigin() : !isDefined()) changeOrigin(offset, bytes, origin);
  }

  /// What a memref may be used for. Tensors ignore it.
  struct Life {
    enum class Storage : uint8_t { Heap, Stack, Global };

    Storage storage = Storage::Heap;
    Range allocatedAt;
    std::optional<Range> freedAt;
    bool isReadOnly = false;
    bool wasWritten = false;
    int64_t address = 0;  ///< A made-up one, once the program has asked for it.
    // For `Races`: its clock at the allocation, and the last accesses of each cell.
    uint32_t allocationTime = 0;
    std::shared_ptr<Buffer> histories;
  } life;

 private:
  void freeData();
  Origin maskedOriginAt(size_t offset, size_t bytes) const;
  void changeOrigin(size_t offset, size_t bytes, Origin origin);
  void dropMask();
  uint8_t codeOf(Origin origin);

  std::shared_ptr<MemoryBudget> budget_;
  std::byte* data_;
  size_t size_;
  unsigned cellShift_;

  Origin uniform_;             ///< Of every cell, while there is no mask.
  std::vector<uint8_t> mask_;  ///< For each cell: 0, or 1 + its place in `origins_`.
  std::vector<Origin> origins_;
  size_t undefinedCells_ = 0;
  std::unique_ptr<Stamps> stamps_;
};

}  // namespace oplens::exec
