#include "core/exec/values/value_text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <vector>

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

#include "core/types/type.h"

namespace oplens::exec {
namespace {

template <typename... Args>
std::string charsOf(Args... args) {
  std::array<char, 64> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), args...).ptr};
}

std::string floatText(const Scalar& value) {
  const llvm::APFloat number = value.asFloat();
  if (number.isNaN()) return "nan";
  if (number.isInfinity()) return number.isNegative() ? "-inf" : "inf";
  const double wide = value.asDouble();
  if (Scalar::ofDouble(wide, value.type).bits != value.bits) {
    llvm::SmallString<48> text;
    number.toString(text);
    return text.str().lower();
  }
  // The shortest digits of 8192 in bf16 are 8190, which would mislead.
  if (wide == std::trunc(wide) && std::abs(wide) < 1e15) {
    return charsOf(wide, std::chars_format::fixed);
  }
  if (value.type.width() >= 64) return charsOf(wide);
  if (value.type == ScalarType::f32()) return charsOf(static_cast<float>(wide));
  for (int digits = 1;; ++digits) {
    const std::string text = charsOf(wide, std::chars_format::general, digits);
    const double read = llvm::APFloat(llvm::APFloat::IEEEdouble(), text).convertToDouble();
    if (Scalar::ofDouble(read, value.type).bits == value.bits) return charsOf(read);
  }
}

/// Lays out a tensor as matrices, one for each index of the dims before the last two.
class Table {
 public:
  explicit Table(const View& view) : view_(view), isShortened_(view.count() > kMaxInFull) {}

  std::string str() {
    Indices index;
    addRows(index);
    std::string text;
    for (const Row& row : rows_) {
      if (!row.heading.empty()) text += "  " + row.heading;
      for (const std::string& cell : row.cells) {
        text += std::string(width_ + 2 - cell.size(), ' ') + cell;
      }
      text += '\n';
    }
    return text;
  }

 private:
  static constexpr int64_t kMaxInFull = 512;
  static constexpr int64_t kMaxColumns = 16;
  static constexpr int64_t kMaxMatrices = 8;
  static constexpr int64_t kGap = -1;

  struct Row {
    std::string heading;
    std::vector<std::string> cells;
  };

  /// The positions to show along a dim, with `kGap` for those left out.
  Indices shown(unsigned dim) const {
    const int64_t size = view_.shape[dim];
    const int64_t edge = dim + 2 < view_.rank() ? 1 : 4;
    const bool isCut = isShortened_ && size > 2 * edge;
    Indices positions;
    for (int64_t at = 0; at < size; ++at) {
      if (isCut && at == edge) {
        positions.push_back(kGap);
        at = size - edge;
      }
      positions.push_back(at);
    }
    return positions;
  }

  void addCells(Indices& index) {
    rows_.emplace_back();
    for (const int64_t at : shown(index.size())) {
      if (view_.rank() == 1 && std::ssize(rows_.back().cells) == kMaxColumns) rows_.emplace_back();
      index.push_back(at);
      rows_.back().cells.push_back(at == kGap ? "..." : scalarText(view_.at(index)));
      width_ = std::max(width_, rows_.back().cells.back().size());
      index.pop_back();
    }
  }

  void addGap() {
    if (rows_.empty() || rows_.back().heading != "...") rows_.push_back({.heading = "..."});
  }

  void addRows(Indices& index) {
    if (index.size() + 1 == view_.rank()) return addCells(index);
    if (index.size() + 2 == view_.rank() && !index.empty()) {
      if (isShortened_ && ++matrices_ > kMaxMatrices) return addGap();
      rows_.push_back({.heading = StringRef(indexText(index)).drop_back().str() + ", :, :]"});
    }
    for (const int64_t at : shown(index.size())) {
      index.push_back(at);
      at == kGap ? addGap() : addRows(index);
      index.pop_back();
    }
  }

  const View& view_;
  const bool isShortened_;
  std::vector<Row> rows_;
  size_t width_ = 0;
  int64_t matrices_ = 0;
};

}  // namespace

std::string scalarText(const Scalar& value) {
  if (value.undefined) {
    return value.undefined.cause == Cause::Uninitialised ? "uninitialised" : "poison";
  }
  if (value.type.isComplex()) {
    const std::string imaginary = scalarText(value.imaginary());
    return scalarText(value.real()) + (imaginary.front() == '-' ? "" : "+") + imaginary + "i";
  }
  if (value.type.isFloat()) return floatText(value);
  return llvm::toString(value.bits, 10, !value.readsUnsigned());
}

std::string scalarJson(const Scalar& value) {
  if (value.type.isComplex()) {
    return "[" + scalarJson(value.real()) + ", " + scalarJson(value.imaginary()) + "]";
  }
  if (!value.type.isFloat()) return scalarText(value);
  if (!value.asFloat().isFinite()) return '"' + floatText(value) + '"';
  const std::string text = value.type.width() > 64 ? floatText(value) : charsOf(value.asDouble());
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string valueTypeText(const View& view) {
  return shapeText(view.shape) + (view.rank() > 0 ? "x" : "") + view.element.str();
}

bool isSplat(const View& view) {
  const size_t bytes = bytesOf(view.element);
  return view.count() > 1 &&
         std::memcmp(view.data(), view.data() + bytes, bytes * (view.count() - 1)) == 0;
}

std::string valueText(const View& view) {
  const int64_t count = isSplat(view) ? 1 : view.count();
  std::string text = valueTypeText(view) + "=";
  for (int64_t position = 0; position < count; ++position) {
    text += (position > 0 ? "," : "") + scalarText(view.load(position));
  }
  return text;
}

std::string shortValueText(const View& view) {
  constexpr int64_t kShortestRun = 6;
  if (isSplat(view)) return valueText(view);
  const size_t bytes = bytesOf(view.element);
  const auto isSame = [&](int64_t a, int64_t b) {
    return std::memcmp(view.data() + a * bytes, view.data() + b * bytes, bytes) == 0;
  };
  std::string text = valueTypeText(view) + "=";
  for (int64_t position = 0, count = view.count(); position < count;) {
    int64_t run = 1;
    while (position + run < count && isSame(position, position + run)) ++run;
    if (position > 0) text += ',';
    if (run >= kShortestRun) text += std::to_string(run) + '*';
    text += scalarText(view.load(position));
    position += run >= kShortestRun ? run : 1;
  }
  return text;
}

std::string tableText(const View& view) {
  if (view.count() == 0) return "  (no elements)\n";
  if (view.rank() == 0) return "  " + scalarText(view.load(0)) + "\n";
  return Table(view).str();
}

}  // namespace oplens::exec
