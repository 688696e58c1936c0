#include "core/rewrite/lit/old_spellings.h"

#include <algorithm>

#include "core/types/feature.h"

namespace oplens::rewrite {
namespace {

struct OldSpelling {
  llvm::StringLiteral text;
  ReleaseSet printedBy;
  StringRef after{};    ///< Text that must come earlier in the line.
  StringRef unless{};   ///< Text that shows the line to be up to date.
  StringRef becomes{};  ///< What later releases print for it, if that is all that changes.
};

constexpr OldSpelling kOldSpellings[] = {
    {"\"window\"", releasesWith(Feature::WindowIterators), {}, {}, "\"reduction\""},
    {"maxf ", releasesWithout(Feature::MaximumAndMinimum), "atomic_rmw ", {}, "maximumf "},
    {"minf ", releasesWithout(Feature::MaximumAndMinimum), "atomic_rmw ", {}, "minimumf "},
    {"\"maxf\"", releasesWithout(Feature::MaximumAndMinimum), "reduce (", {}, "\"maximumf\""},
    {"\"minf\"", releasesWithout(Feature::MaximumAndMinimum), "reduce (", {}, "\"minimumf\""},
    {"m(2) r(3)", releasesWithout(Feature::WinogradFmr), "linalg.winograd_", {}, "fmr(F_2_3)"},
    {"m(4) r(3)", releasesWithout(Feature::WinogradFmr), "linalg.winograd_", {}, "fmr(F_4_3)"},
    {"m(2) r(5)", releasesWithout(Feature::WinogradFmr), "linalg.winograd_", {}, "fmr(F_2_5)"},
    {"linalg.fill(", releasesWith(Feature::FillIsCall)},
    {"linalg.copy(", releasesWith(Feature::CopyIsCall)},
    {"operand_segment_sizes", releasesWithout(Feature::CamelCaseSegmentSizes)},
    {"= type ", releasesWith(Feature::TypeAliasKeyword), "!", {}, "= "},
    {"]] :", releasesWithout(Feature::ExpandHasOutputShape), "expand_shape", "output_shape"},
    {") :", releasesWithout(Feature::ReduceIsTerminator), "scf.reduce("},
    {": memref<", releasesWithout(Feature::BufferCastsHaveTwoTypes), "bufferization.to_memref"},
    {": memref<", releasesWithout(Feature::BufferCastsHaveTwoTypes), "bufferization.to_buffer"},
    {") r(", releasesWithout(Feature::WinogradFmr), "linalg.winograd_"},
    {"kind=#linalg.elementwise_kind<", releasesWithout(Feature::BareElementwiseKind), {}, {}, "<"},
    {"{alignment =", releasesWithout(Feature::StrictProperties), "memref.", "<{"},
    {"{nontemporal =", releasesWithout(Feature::StrictProperties), "memref.", "<{"},
    {"{memory_space =", releasesWithout(Feature::StrictProperties), "alloc_tensor", "<{"},
    {"\" :", releasesWith(Feature::OldTransformAndDlti), "#dlti.target_system_spec<", "\" ="},
    {"tile_sizes =", releasesWith(Feature::OldTransformAndDlti), "transform.structured.fuse "},
    {"%split_linalg_op, %combining_linalg_op", releasesWith(Feature::OldTransformAndDlti)},
};

/// Where its text is in the line, or in a `-SAME` line if `before` is the line that it continues.
std::optional<Range> findSpelling(const OldSpelling& old, const CheckLine& line, StringRef before,
                                  Release release) {
  if (old.printedBy.contains(release) || release < old.printedBy.oldest()) return std::nullopt;
  const StringRef shape = line.shape();
  const size_t at = shape.find(old.text, before.contains(old.after) ? 0 : shape.find(old.after));
  if (at == StringRef::npos) return std::nullopt;
  const auto isCurrent = [&](StringRef part) { return part.contains(old.unless); };
  if (!old.unless.empty() &&
      (isCurrent(shape) || isCurrent(before) || isCurrent(line.continuation())))
    return std::nullopt;
  return Range::at(at, old.text.size());
}

}  // namespace

void respellCheck(CheckLine& line, StringRef before, Release release) {
  for (const OldSpelling& old : kOldSpellings) {
    if (old.becomes.empty()) continue;
    // A line is read again after each change.
    constexpr int kMostChanges = 32;
    for (int changes = 0; changes < kMostChanges; ++changes) {
      const std::optional<Range> range = findSpelling(old, line, before, release);
      if (!range) break;
      line.replace(*range, old.becomes);
    }
  }
}

std::optional<Range> findOldSpelling(const CheckLine& line, StringRef before, Release release) {
  const StringRef shape = line.shape();
  for (const OldSpelling& old : kOldSpellings) {
    if (std::optional<Range> range = findSpelling(old, line, before, release)) {
      if (!old.after.empty()) range->begin = std::min<size_t>(range->begin, shape.find(old.after));
      return range;
    }
  }
  // `memref.reinterpret_cast` still writes `offset: [0]`.
  const StringRef layout = shape.split(", offset:").second.ltrim();
  if (has(release, Feature::StridedLayouts) &&
      layout.split(',').second.ltrim().starts_with("strides:")) {
    return Range::at(shape.find(", offset:") + 2, StringRef("offset:").size());
  }
  return std::nullopt;
}

}  // namespace oplens::rewrite
