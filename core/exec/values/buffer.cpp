#include "core/exec/values/buffer.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>
#include <utility>

#include "core/source/huge_pages.h"

namespace oplens::exec {

std::shared_ptr<Buffer> Buffer::allocate(std::shared_ptr<MemoryBudget> budget, uint64_t bytes,
                                         size_t cellBytes) {
  if (!budget->take(bytes)) return nullptr;
  // Unlike a vector, `calloc` leaves large blocks untouched, so pages never written cost nothing.
  void* data = std::calloc(std::max<size_t>(bytes, 1), 1);
  if (data == nullptr) {
    budget->used -= bytes;
    return nullptr;
  }
  preferHugePages(data, bytes);
  return std::make_shared<Buffer>(std::move(budget), static_cast<std::byte*>(data), bytes,
                                  cellBytes);
}

Buffer::Buffer(std::shared_ptr<MemoryBudget> budget, std::byte* data, size_t bytes,
               size_t cellBytes)
    : budget_(std::move(budget)),
      data_(data),
      size_(bytes),
      cellShift_(std::countr_zero(cellBytes)) {}

void Buffer::keepStamps(std::shared_ptr<const Stamp> writer) {
  stamps_ = std::make_unique<Stamps>(budget_, std::move(writer), size_, cellShift_);
}

void Buffer::freeData() {
  if (data_ == nullptr) return;
  std::free(std::exchange(data_, nullptr));
  budget_->used -= size_;
  dropMask();
}

void Buffer::dropMask() {
  budget_->used -= mask_.size();
  mask_ = std::vector<uint8_t>();
}

Origin Buffer::maskedOriginAt(size_t offset, size_t bytes) const {
  for (size_t cell = offset >> cellShift_; (cell << cellShift_) < offset + bytes; ++cell) {
    if (mask_[cell] != 0) return origins_[mask_[cell] - 1];
  }
  return {};
}

std::optional<Origin> Buffer::commonOrigin(size_t offset, size_t bytes) const {
  if (mask_.empty() || undefinedCells_ == 0) return uniform_;
  const uint8_t* first = &mask_[offset >> cellShift_];
  const uint8_t* last = &mask_[(offset + bytes - 1) >> cellShift_];
  if (!std::equal(first, last, first + 1)) return std::nullopt;
  return *first != 0 ? origins_[*first - 1] : Origin();
}

uint8_t Buffer::codeOf(Origin origin) {
  if (!origin) return 0;
  const auto known = llvm::find(origins_, origin);
  if (known != origins_.end()) return static_cast<uint8_t>(known - origins_.begin() + 1);
  // Once the codes run out, later elements stay undefined and share the last origin.
  if (origins_.size() < std::numeric_limits<uint8_t>::max()) origins_.push_back(origin);
  return static_cast<uint8_t>(origins_.size());
}

void Buffer::changeOrigin(size_t offset, size_t bytes, Origin origin) {
  if (bytes == size_) {
    dropMask();
    uniform_ = size_ > 0 ? origin : Origin();
    return;
  }
  if (mask_.empty()) {
    budget_->require(size_ >> cellShift_, (origin ? origin : uniform_).range,
                     "tracking the undefined elements that come from here");
    origins_.clear();
    mask_.assign(size_ >> cellShift_, codeOf(uniform_));
    undefinedCells_ = uniform_ ? mask_.size() : 0;
    uniform_ = {};
  }
  const uint8_t code = codeOf(origin);
  size_t undefined = undefinedCells_;
  uint8_t* const end =
      mask_.data() + ((offset + bytes + (size_t{1} << cellShift_) - 1) >> cellShift_);
  for (uint8_t* cell = mask_.data() + (offset >> cellShift_); cell < end; ++cell) {
    undefined += (code != 0 ? 1 : 0) - (*cell != 0 ? 1 : 0);
    *cell = code;
  }
  undefinedCells_ = undefined;
}

}  // namespace oplens::exec
