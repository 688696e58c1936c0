// Where a nest's elements lie in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/exec/structured/loop_nest.h"

namespace oplens::exec::fast {

/// A number for each loop.
using Extents = SmallVector<int64_t, 8>;

/// A bit for each loop.
using LoopSet = uint64_t;
inline constexpr LoopSet kAllLoops = ~LoopSet{0};
constexpr LoopSet only(unsigned loop) { return LoopSet{1} << loop; }
constexpr bool contains(LoopSet loops, unsigned loop) { return (loops & only(loop)) != 0; }

/// The points from `begin` up to `end`, in each loop.
struct Box {
  Extents begin;
  Extents end;

  int64_t extent(unsigned loop) const { return end[loop] - begin[loop]; }
};

/// Elements whose address is linear in the loops.
struct Stream {
  std::byte* base = nullptr;
  size_t elementBytes = 0;
  Extents strides;  ///< In bytes.
  /// `base` is the first point of the box being run, not of the nest: scratch memory.
  bool startsAtBox = false;
  /// If set, it holds the address of an operand. When that changes, `base` moves by as much.
  std::byte* const* anchor = nullptr;

  LoopSet loops() const;
  friend bool operator==(const Stream&, const Stream&) = default;
};

struct Layout {
  struct Operand {
    Stream stream;
    /// If not, its map divides or takes a remainder, and `stream` has only its first element.
    bool isLinear = true;
    /// An output that is the same element at every point.
    std::optional<unsigned> sameAs;
  };

  /// Loops that step through all operands as one are merged, which leaves the outer with size 1.
  /// So the loops over tiles and those within a tile become one again.
  Extents sizes;
  std::vector<Operand> operands;
};

/// Nothing if an output is not linear, or may share an element with another operand in any way but
/// `sameAs`.
std::optional<Layout> layOut(const LoopNest& nest);

/// The loops in which two iterations that reach one element of the stream never differ.
LoopSet loopsThatSeparate(const Stream& stream, ArrayRef<int64_t> sizes);

}  // namespace oplens::exec::fast
