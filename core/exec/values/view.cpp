#include "core/exec/values/view.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include "core/types/type.h"

namespace oplens::exec {
namespace {

using llvm::APInt;

static_assert(std::endian::native == std::endian::little,
              "an element's bytes are copied to and from the low end of APInt's words");

APInt readBits(const std::byte* from, unsigned width) {
  if (width <= 64) {
    uint64_t word = 0;
    std::memcpy(&word, from, (width + 7) / 8);
    return {width, word & llvm::maskTrailingOnes<uint64_t>(width)};
  }
  SmallVector<uint64_t, 4> words(APInt::getNumWords(width));
  std::memcpy(words.data(), from, (width + 7) / 8);
  return {width, words};
}

void writeBits(std::byte* to, const APInt& bits) {
  std::memcpy(to, bits.getRawData(),
              std::min(std::bit_ceil((bits.getBitWidth() + 7) / 8), bits.getNumWords() * 8));
}

/// Visits the longest stretches that are contiguous in both views, which have one shape.
template <typename Visit>
void forEachRun(const View& a, const View& b, Visit visit) {
  if (llvm::is_contained(a.shape, 0)) return;
  unsigned outer = a.rank();
  int64_t length = 1;
  const auto continues = [&](unsigned dim) {
    return a.shape[dim] == 1 || (a.strides[dim] == length && b.strides[dim] == length);
  };
  while (outer > 0 && continues(outer - 1)) length *= a.shape[--outer];
  if (outer == 0) return visit(0, 0, length);
  // Tiles have short rows, so the loop over those is a plain one.
  const unsigned rowDim = outer - 1;
  const int64_t rows = a.shape[rowDim];
  const int64_t pitchInA = a.strides[rowDim];
  const int64_t pitchInB = b.strides[rowDim];
  Indices index(rowDim, 0);
  do {
    const int64_t inA = a.positionOf(index);
    const int64_t inB = b.positionOf(index);
    for (int64_t row = 0; row < rows; ++row)
      visit(inA + row * pitchInA, inB + row * pitchInB, length);
  } while (advance(index, ArrayRef(a.shape).take_front(rowDim)));
}

/// Whether each byte of the buffer is in one element, in whatever order.
bool coversBuffer(const View& view) {
  if (view.byteAt(0) != 0 ||
      view.count() * bytesOf(view.element) * view.lanes != view.buffer->size())
    return false;
  SmallVector<std::pair<int64_t, int64_t>, 4> dims;
  for (const auto [stride, size] : llvm::zip(view.strides, view.shape)) {
    if (size > 1) dims.emplace_back(stride, size);
  }
  llvm::sort(dims);
  int64_t covered = 1;
  for (const auto& [stride, size] : dims) {
    if (stride != covered) return false;
    covered *= size;
  }
  return true;
}

}  // namespace

std::optional<View> View::allocate(const std::shared_ptr<MemoryBudget>& budget, ScalarType element,
                                   ArrayRef<int64_t> shape) {
  const std::optional<int64_t> count = llvm::is_contained(shape, 0) ? 0 : elementCount(shape);
  if (!count) return std::nullopt;
  const uint64_t bytes = llvm::SaturatingMultiply<uint64_t>(*count, bytesOf(element));
  std::shared_ptr<Buffer> buffer = Buffer::allocate(budget, bytes, bytesOf(element));
  if (!buffer) return std::nullopt;
  return View{std::move(buffer), element, Indices(shape), denseStrides(shape)};
}

int64_t View::count() const {
  uint64_t product = 1;
  for (const int64_t size : shape) product = llvm::SaturatingMultiply<uint64_t>(product, size);
  return static_cast<int64_t>(std::min<uint64_t>(product, INT64_MAX));
}

bool View::isDense() const {
  const Indices dense = denseStrides(shape);
  for (unsigned dim = 0; dim < rank(); ++dim) {
    if (shape[dim] > 1 && strides[dim] != dense[dim]) return false;
  }
  return true;
}

bool View::contains(ArrayRef<int64_t> index) const {
  return llvm::all_of_zip(index, shape,
                          [](int64_t at, int64_t size) { return 0 <= at && at < size; });
}

bool View::fitsBuffer() const {
  int64_t first = offset;
  int64_t last = offset;
  bool overflows = false;
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    if (shape[dim] == 0) return true;
    int64_t span = 0;
    int64_t& end = strides[dim] < 0 ? first : last;
    overflows |=
        llvm::MulOverflow(shape[dim] - 1, strides[dim], span) || llvm::AddOverflow(end, span, end);
  }
  const auto bytes = static_cast<int64_t>(buffer->size());
  int64_t needed = 0;
  return !overflows && first >= 0 && byteShift >= 0 && last < bytes &&
         !llvm::MulOverflow(last + 1, static_cast<int64_t>(bytesOf(element) * lanes), needed) &&
         needed <= bytes - byteShift;
}

int64_t View::positionOf(ArrayRef<int64_t> index) const {
  int64_t position = 0;
  for (size_t dim = 0; dim < index.size(); ++dim) position += index[dim] * strides[dim];
  return position;
}

Scalar View::load(int64_t position) const {
  const size_t byte = byteAt(position);
  const std::byte* from = buffer->data() + byte;
  Scalar value{element, readBits(from, element.width()), buffer->originAt(byte, bytesOf(element))};
  if (element.isComplex()) {
    value.bits = readBits(from + bytesOf(element.part()), element.width()).concat(value.bits);
  }
  if (const Stamps* stamps = buffer->stamps()) value.stamp = stamps->at(byte, bytesOf(element));
  return value;
}

void View::store(int64_t position, const Scalar& value) const {
  const size_t byte = byteAt(position);
  std::byte* to = buffer->data() + byte;
  if (element.isComplex()) {
    writeBits(to, value.real().bits);
    writeBits(to + bytesOf(element.part()), value.imaginary().bits);
  } else {
    writeBits(to, value.bits);
  }
  buffer->setOrigin(byte, bytesOf(element), value.undefined);
  if (Stamps* stamps = buffer->stamps()) stamps->noteWrite(byte, bytesOf(element), value.stamp);
}

View View::slice(ArrayRef<int64_t> offsets, ArrayRef<int64_t> sizes,
                 ArrayRef<int64_t> steps) const {
  View part = *this;
  part.shape.assign(sizes.begin(), sizes.end());
  // These wrap only in a dim with at most one element, whose stride is never used.
  for (unsigned dim = 0; dim < rank(); ++dim) {
    int64_t skipped = 0;
    llvm::MulOverflow(offsets[dim], strides[dim], skipped);
    llvm::AddOverflow(part.offset, skipped, part.offset);
    llvm::MulOverflow(strides[dim], steps[dim], part.strides[dim]);
  }
  return part;
}

View View::reshaped(ArrayRef<int64_t> newShape) const {
  return {buffer, element, Indices(newShape), denseStrides(newShape), offset, byteShift, lanes};
}

View View::withLanes(ArrayRef<int64_t> laneShape) const {
  View expanded = *this;
  expanded.lanes = 1;
  llvm::MulOverflow(offset, lanes, expanded.offset);
  for (int64_t& stride : expanded.strides) llvm::MulOverflow(stride, lanes, stride);
  expanded.shape.append(laneShape.begin(), laneShape.end());
  expanded.strides.append(denseStrides(laneShape));
  return expanded;
}

View View::asVectors(unsigned laneRank) const {
  View folded = *this;
  for (const int64_t size : ArrayRef(shape).take_back(laneRank)) folded.lanes *= size;
  folded.shape.pop_back_n(laneRank);
  folded.strides.pop_back_n(laneRank);
  for (int64_t& stride : folded.strides) stride /= folded.lanes;
  folded.offset = offset / folded.lanes;
  folded.byteShift += offset % folded.lanes * static_cast<int64_t>(bytesOf(element));
  return folded;
}

void View::forEachStretch(function_ref<void(size_t offset, size_t bytes)> visit) const {
  forEachRun(*this, *this, [&](int64_t position, int64_t, int64_t length) {
    visit(byteAt(position), bytesOf(element) * lanes * length);
  });
}

void View::fill(const Scalar& value) const {
  setOrigin(value.undefined);
  const size_t bytes = bytesOf(element);
  forEachRun(*this, *this, [&](int64_t position, int64_t, int64_t length) {
    store(position, value);
    std::byte* run = buffer->data() + byteAt(position);
    const size_t total = bytes * length;
    if (Stamps* stamps = buffer->stamps()) stamps->noteWrite(byteAt(position), total, value.stamp);
    for (size_t done = bytes; done < total; done *= 2) {
      std::memcpy(run + done, run, std::min(done, total - done));
    }
  });
}

void View::copyFrom(const View& source) const {
  if (lanes != 1) return withLanes(lanes).copyFrom(source.withLanes(lanes));
  const size_t bytes = bytesOf(element);
  if (buffer->stamps() != nullptr && source.buffer->stamps() != nullptr) copyStampsFrom(source);
  const Origin uniform = source.buffer->uniformOrigin();
  // That saves a mask, which the first run to be copied would make.
  if ((uniform || (source.buffer->isDefined() && !buffer->isDefined())) && coversBuffer(*this)) {
    buffer->setOrigin(0, buffer->size(), uniform);
    if (uniform) return;
  }
  if (source.buffer->isDefined() && buffer->isDefined() && !llvm::is_contained(shape, 0)) {
    return forEachRun(
        *this, source,
        [bytes, start = data(), sourceStart = source.data()](int64_t to, int64_t from,
                                                             int64_t length) {
          const auto step = static_cast<int64_t>(bytes);
          // With a fixed size it is no call.
          if (bytes * length == 4)
            return void(std::memmove(start + to * step, sourceStart + from * step, 4));
          std::memmove(start + to * step, sourceStart + from * step, bytes * length);
        });
  }
  forEachRun(*this, source, [&](int64_t to, int64_t from, int64_t length) {
    if (!uniform) {
      std::memmove(buffer->data() + byteAt(to), source.buffer->data() + source.byteAt(from),
                   bytes * length);
    }
    if (const std::optional<Origin> common =
            source.buffer->commonOrigin(source.byteAt(from), bytes * length)) {
      return buffer->setOrigin(byteAt(to), bytes * length, *common);
    }
    for (int64_t n = 0; n < length; ++n) {
      buffer->setOrigin(byteAt(to + n), bytes,
                        source.buffer->originAt(source.byteAt(from + n), bytes));
    }
  });
}

void View::copyStampsFrom(const View& source) const {
  const size_t bytes = bytesOf(element);
  forEachRun(*this, source, [&](int64_t to, int64_t from, int64_t length) {
    // Like `memmove`, in case the two overlap.
    const bool goesBackwards = byteAt(to) > source.byteAt(from);
    for (int64_t step = 0; step < length; ++step) {
      const int64_t n = goesBackwards ? length - 1 - step : step;
      buffer->stamps()->set(byteAt(to + n), bytes,
                            source.buffer->stamps()->at(source.byteAt(from + n), bytes));
    }
  });
}

void View::setOrigin(Origin origin) const {
  Stamps* stamps = buffer->stamps();
  if (!origin && buffer->isDefined() && stamps == nullptr) return;
  forEachStretch([&](size_t start, size_t bytes) {
    buffer->setOrigin(start, bytes, origin);
    if (stamps != nullptr) stamps->noteWrite(start, bytes);
  });
}

void View::setStamp(ArrayRef<int64_t> index, Stamp stamp) const {
  buffer->stamps()->set(byteAt(positionOf(index)), bytesOf(element), stamp);
}

bool View::isDefined() const {
  if (buffer->isDefined()) return true;
  bool holds = true;
  forEachStretch(
      [&](size_t start, size_t bytes) { holds = holds && !buffer->originAt(start, bytes); });
  return holds;
}

std::optional<Indices> View::firstUndefined() const {
  if (isDefined()) return std::nullopt;
  Indices index(rank(), 0);
  do {
    if (buffer->originAt(byteAt(positionOf(index)), bytesOf(element))) return index;
  } while (advance(index, shape));
  return std::nullopt;
}

Indices denseStrides(ArrayRef<int64_t> shape) {
  Indices strides(shape.size(), 1);
  for (size_t dim = shape.size(); dim > 1; --dim) {
    llvm::MulOverflow(strides[dim - 1], shape[dim - 1], strides[dim - 2]);
  }
  return strides;
}

bool advance(MutableArrayRef<int64_t> index, ArrayRef<int64_t> shape) {
  for (size_t dim = index.size(); dim > 0; --dim) {
    if (++index[dim - 1] < shape[dim - 1]) return true;
    index[dim - 1] = 0;
  }
  return false;
}

void forEachIndex(ArrayRef<int64_t> shape, function_ref<void(ArrayRef<int64_t>)> visit) {
  if (llvm::is_contained(shape, 0)) return;
  Indices index(shape.size(), 0);
  do {
    visit(index);
  } while (advance(index, shape));
}

Indices indexAt(int64_t position, ArrayRef<int64_t> shape) {
  Indices index(shape.size(), 0);
  for (size_t dim = shape.size(); dim > 0; --dim) {
    index[dim - 1] = position % shape[dim - 1];
    position /= shape[dim - 1];
  }
  return index;
}

std::string indexText(ArrayRef<int64_t> index) {
  return "[" + llvm::join(llvm::map_range(index, llvm::itostr), ", ") + "]";
}

}  // namespace oplens::exec
