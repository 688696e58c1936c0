#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>

#include "core/source/basics.h"

namespace oplens {

/// The LLVM releases, oldest first. `Feb2022` is the snapshot in which `cast` became an attribute.
enum class Release : uint8_t {
  V13,
  V14,
  Feb2022,
  V15,
  V16,
  V17,
  V18,
  V19,
  V20,
  V21,
  V22,
  V23,
  Main
};

inline constexpr Release kOldestRelease = Release::V13;
inline constexpr Release kNewestRelease = Release::V23;
/// The newest release whose tools the tests compare oplens with. Specs are judged by it by default.
inline constexpr Release kNewestComparedRelease = Release::V22;

/// "22", "main", "2022-02".
StringRef nameOf(Release release);
/// "LLVM 22", "LLVM main", "LLVM of February 2022".
std::string describe(Release release);
/// Whether it is the number of a release that came after the newest one known here.
bool isLaterRelease(StringRef name);
/// A later release is read as `main`, which is the nearest that is known.
std::optional<Release> parseRelease(StringRef name);
/// The releases whose checks decide whether an op is valid in this one; passing any is enough. That
/// is the release itself, except for LLVM 18. No test compares that with its `mlir-opt`, so it is
/// judged by 19 and then 17.
SmallVector<Release, 2> releasesThatJudge(Release release);

class ReleaseSet {
 public:
  constexpr ReleaseSet() = default;
  static constexpr ReleaseSet between(Release first, Release last) {
    return ReleaseSet((bit(last) << 1) - bit(first));
  }
  static constexpr ReleaseSet only(Release release) { return between(release, release); }
  static constexpr ReleaseSet since(Release first) { return between(first, Release::Main); }
  static constexpr ReleaseSet until(Release last) { return between(kOldestRelease, last); }
  static constexpr ReleaseSet all() { return since(kOldestRelease); }
  /// "13-17", "19+", "13, 15+", "22".
  static std::optional<ReleaseSet> parse(StringRef text);

  constexpr bool contains(Release release) const { return (bits_ & bit(release)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  /// The set must not be empty.
  constexpr Release oldest() const { return static_cast<Release>(std::countr_zero(bits_)); }
  constexpr Release newest() const { return static_cast<Release>(std::bit_width(bits_) - 1); }
  /// The one to use if the user names none: the newest, but `main` only if it is the only one.
  /// `kNewestRelease` for the empty set.
  Release preferred() const;
  /// Oldest first.
  SmallVector<Release, 12> members() const;
  /// For messages: "LLVM 13 to 17", "LLVM 19 and later", "LLVM 13, 15 and later".
  std::string describe() const;

  constexpr ReleaseSet operator&(ReleaseSet other) const { return ReleaseSet(bits_ & other.bits_); }
  constexpr ReleaseSet operator|(ReleaseSet other) const { return ReleaseSet(bits_ | other.bits_); }
  constexpr ReleaseSet operator~() const { return ReleaseSet(all().bits_ & ~unsigned{bits_}); }
  constexpr ReleaseSet& operator&=(ReleaseSet other) { return *this = *this & other; }
  constexpr ReleaseSet& operator|=(ReleaseSet other) { return *this = *this | other; }
  friend constexpr bool operator==(ReleaseSet, ReleaseSet) = default;

 private:
  constexpr explicit ReleaseSet(unsigned bits) : bits_(static_cast<uint16_t>(bits)) {}
  static constexpr unsigned bit(Release release) { return 1U << static_cast<unsigned>(release); }

  uint16_t bits_ = 0;
};

}  // namespace oplens
