// The elements of inputs, in the flavours that bring out different faults.
#pragma once

#include <cstdint>
#include <optional>
#include <random>

#include "core/exec/compare/clues.h"

namespace oplens::exec::comparing {

/// Gives the same numbers on any machine, which the standard's distributions do not promise.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  /// Both ends included.
  int64_t between(int64_t lowest, int64_t highest) {
    return lowest + static_cast<int64_t>(bits() % static_cast<uint64_t>(highest - lowest + 1));
  }
  bool oneIn(uint64_t times) { return bits() % times == 0; }
  /// In [-1, 1), with every bit of a double in use.
  double fraction() { return static_cast<double>(bits() >> 11) * 0x1p-52 - 1; }
  template <typename List>
  auto among(const List& list) {
    return *std::next(std::begin(list), bits() % std::size(list));
  }
  int64_t among(std::initializer_list<int64_t> list) { return among(ArrayRef(list)); }

 private:
  std::mt19937_64 engine_;
};

/// Trials take them in turn, so the plainest counterexamples come first.
enum class Flavour : uint8_t {
  SmallWhole,  ///< Sums of these are exact in any order.
  Negative,
  FewSpecials,  ///< Small whole numbers, with a NaN, an infinity or an end of the range among them.
  Positive,
  Dense,   ///< Every bit in use: fractions near 1, integers of the whole range.
  Sparse,  ///< Mostly 0, else 1 or -1, which keeps even the narrowest floats exact.
  Constants,
  Specials,  ///< Zeros of both signs, infinities, NaN, and the ends of ranges.
  WideWhole,
  Thresholds,  ///< Halves, powers of two and their neighbours, where casts and shifts go wrong.
  Ties,        ///< A few values that are equal or next to each other, in all arguments.
  Scaled,      ///< Of any magnitude.
  Mixed,       ///< Any of the above for each element.
};
inline constexpr unsigned kFlavourCount = static_cast<unsigned>(Flavour::Mixed) + 1;

/// Only this many elements are sampled, since that is slow. A larger view repeats short runs of
/// them.
inline constexpr int64_t kPaletteSize = 1024;

/// Such a type has no zero either, and APFloat must not be asked for one.
bool hasOnlyPositives(ScalarType type);

class Sampler {
 public:
  Sampler(const Clues& clues, bool isFinite, Random& random)
      : clues_(clues), isFinite_(isFinite), random_(random) {}

  /// Chooses anew what the arguments of a trial have in common.
  void startTrial() {
    tieSeed_ = random_.bits();
    tie_.reset();
  }
  /// The `fill` functions take a dense view.
  void fill(const View& view, Flavour flavour);
  void fillBetween(const View& view, int64_t lowest, int64_t highest);

 private:
  void fillWith(const View& view, function_ref<Scalar()> next);
  Scalar element(ScalarType type, Flavour flavour, Random& random);
  Scalar unchecked(ScalarType type, Flavour flavour, Random& random);
  Scalar constant(ScalarType type, Random& random);

  const Clues& clues_;
  const bool isFinite_;
  Random& random_;
  uint64_t tieSeed_ = 0;
  std::optional<Scalar> tie_;
};

}  // namespace oplens::exec::comparing
