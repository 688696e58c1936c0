// The index arithmetic of a loop nest. It is built once, and evaluated whenever the nest starts:
// with the registers known, each value is `offset + sum(factor * iteration)` over the loops.
//
// In `scf.for %i = 8 to 40 step 4`, the index `%i + 1` is `9 + 4 * iteration`, for 8 iterations.
// Bounds are then checked once for the whole nest, not at each point.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "core/exec/registers/scalar/code.h"
#include "core/exec/values/view.h"

namespace oplens::exec::registers {

using IndexId = uint32_t;

struct IndexNode {
  enum class Kind : uint8_t {
    Constant,  ///< `number`.
    Register,  ///< Register `a`, of `number` bits, which the nest does not change.
    Size,      ///< Of dim `b` of root `a`.
    Counter,   ///< Of loop `number`: from `a` up to `b` in steps of `c`.
    Add,
    Mul,
    Min,
    Max,
  };

  Kind kind = Kind::Constant;
  IndexId a = 0;
  IndexId b = 0;
  IndexId c = 0;
  int64_t number = 0;

  friend auto operator<=>(const IndexNode&, const IndexNode&) = default;
};

class IndexProgram {
 public:
  static constexpr unsigned kMaxLoops = 16;

  // Equal expressions get equal ids.
  IndexId constant(int64_t value);
  IndexId inRegister(RegisterId id, unsigned width);
  IndexId sizeOf(unsigned root, unsigned dim);
  IndexId add(IndexId a, IndexId b);
  IndexId multiply(IndexId a, IndexId b);
  IndexId extreme(bool greatest, IndexId a, IndexId b);
  /// Opens a loop inside those so far.
  IndexId counter(IndexId lower, IndexId upper, IndexId step);

  // What must hold at every point.
  void requireEqual(IndexId a, IndexId b);
  /// `0 <= index < size`.
  void requireWithin(IndexId index, IndexId size);

  const IndexNode& operator[](IndexId id) const { return nodes_[id]; }
  std::optional<int64_t> asConstant(IndexId id) const;
  unsigned loopCount() const { return loopCount_; }

  /// Marks a value that is a subscript or an operand of the body, as opposed to a bound or a size.
  /// Loops are joined only if each such value stays linear.
  void observe(IndexId id) { observed_.push_back(id); }

  /// A loop over tiles whose last is smaller, and the loop within a tile, that run as one.
  struct Join {
    unsigned outer = 0;
    unsigned inner = 0;
  };
  struct Freedom {
    bool mayJoin = false;
    bool mayShorten = false;  ///< May run only the first iterations of the outermost loop.
  };

  /// False if some value is not linear or is huge, a loop is empty or changes its length, or a
  /// requirement does not hold. A `Min` is linear if one side is always the lesser. If that changes
  /// along a loop, as at a last tile that is smaller, the loop must be joined or shortened.
  bool evaluate(const Register* r, ArrayRef<const View*> roots, Freedom freedom);

  // Of the last evaluation.
  /// The outer loop of a join has the size 1, and the inner one runs through all tiles.
  ArrayRef<int64_t> sizes() const { return ArrayRef(sizes_).take_front(loopCount_); }
  ArrayRef<Join> joins() const { return joins_; }
  /// How many iterations of the outermost loop, as the IR has it, `sizes()` covers.
  int64_t outerIterations() const { return outerIterations_; }
  /// The offset, and then a factor for each loop.
  const int64_t* formOf(IndexId id) const { return &forms_[id * (loopCount_ + 1)]; }

 private:
  using Sizes = std::array<int64_t, kMaxLoops>;

  struct Requirement {
    bool isEquality = false;
    IndexId a = 0;
    IndexId b = 0;

    friend bool operator==(const Requirement&, const Requirement&) = default;
  };
  /// Both ends are included, and some point has each.
  struct Interval {
    int64_t low = 0;
    int64_t high = 0;
  };

  IndexId intern(const IndexNode& node);
  void require(const Requirement& requirement);
  /// Evaluates one box of the nest. A loop in `atLast_` runs only its last iteration, and any other
  /// loop in `cut_` runs all but its last. With `mayCut`, it may cut more loops.
  bool evaluateBox(const Register* r, ArrayRef<const View*> roots, bool mayCut);
  bool evaluateNode(const IndexNode& node, int64_t* form, bool mayCut);
  bool evaluateCounter(const IndexNode& node, int64_t* form);
  bool evaluateExtreme(const IndexNode& node, int64_t* form, bool mayCut);
  bool joinCutLoops(const Register* r, ArrayRef<const View*> roots);
  bool findJoin(unsigned outer);
  bool continuesFirstBox() const;
  bool isConstant(const int64_t* form) const;
  Interval difference(IndexId a, IndexId b) const;

  std::vector<IndexNode> nodes_{IndexNode()};
  std::map<IndexNode, IndexId> ids_{{IndexNode(), 0}};
  std::vector<Requirement> requirements_;
  std::vector<IndexId> observed_;
  unsigned loopCount_ = 0;

  std::vector<int64_t> forms_;
  Sizes sizes_{};
  /// Before any cut.
  Sizes wholeSizes_{};
  // A bit for each loop.
  uint32_t cut_ = 0;
  uint32_t atLast_ = 0;
  SmallVector<Join, 4> joins_;
  int64_t outerIterations_ = 0;

  // While loops are joined: the box of the full tiles, and the sizes of the last ones.
  std::vector<int64_t> firstForms_;
  Sizes firstSizes_{};
  Sizes firstWholeSizes_{};
  Sizes lastSizes_{};
};

}  // namespace oplens::exec::registers
