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
  /// For scratch memory: `base` is at the first point of the box being run, not of the nest.
  bool startsAtBox = false;
  /// If set, points to an operand's address. `base` follows that address when it changes, so a plan
  /// can run on other operands.
  std::byte* const* anchor = nullptr;

  LoopSet loops() const;
  friend bool operator==(const Stream&, const Stream&) = default;
};

struct Layout {
  struct Operand {
    Stream stream;
    /// False if its map divides or takes a remainder. `stream` then locates only its first element.
    bool isLinear = true;
    /// The output that accesses the same element as this operand at every point, if any.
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

/// The loops whose index an element's address determines, so that two iterations of such a loop
/// never touch the same element. For a dense `C[m, n]` in a matmul, these are `m` and `n`.
LoopSet loopsThatSeparate(const Stream& stream, ArrayRef<int64_t> sizes);

}  // namespace oplens::exec::fast
