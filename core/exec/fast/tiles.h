// Cuts a nest into boxes and runs them, on several threads if that pays.
#pragma once

#include <cstdint>
#include <limits>

#include <llvm/ADT/FunctionExtras.h>

#include "core/exec/fast/layout.h"

namespace oplens::exec::fast {

/// Grows a tile from one point, a loop at a time, until it holds as many as it may.
class TileGrower {
 public:
  TileGrower(ArrayRef<int64_t> sizes, int64_t maxPoints)
      : sizes_(sizes), tile_(sizes.size(), 1), maxPoints_(maxPoints) {}

  /// Extends the tile along one loop. Once a loop does not fit whole, later calls do nothing. So if
  /// ordered loops are given from the last to the first, running tile after tile keeps their order.
  void grow(unsigned loop, int64_t maxExtent = std::numeric_limits<int64_t>::max());
  const Extents& tile() const { return tile_; }

 private:
  ArrayRef<int64_t> sizes_;
  Extents tile_;
  int64_t maxPoints_;
  int64_t points_ = 1;
  bool isFull_ = false;
};

struct Tiling {
  Extents sizes;
  Extents tile;
  LoopSet independent = 0;

  int64_t taskCount() const;
};

/// All the work on some elements of the outputs: one tile of the independent loops.
class Task {
 public:
  Task(const Tiling& tiling, int64_t number, function_ref<bool()> afterBox = nullptr);

  /// The first of the boxes.
  const Box& box() const { return box_; }
  /// Visits the tiles of the ordered loops in order. False if a visit gives false, or the run has
  /// ended.
  bool forEachBox(function_ref<bool(const Box&)> visit) const;

 private:
  const Tiling& tiling_;
  Box box_;
  function_ref<bool()> afterBox_;
  bool isOneBox_ = true;
};

/// Gives false on a fault, or if `forEachBox` does.
using TaskRunner = llvm::unique_function<bool(const Task&)>;

/// Each thread makes a runner of its own. `threads` is the most to use, or 0 to leave that open.
FastResult runTiles(const Tiling& tiling, unsigned threads, KeepGoing keepGoing,
                    function_ref<TaskRunner()> makeRunner);

}  // namespace oplens::exec::fast
