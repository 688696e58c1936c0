// The index arithmetic of a loop nest. It is built once, and evaluated whenever the nest starts:
// with the registers known, each value is `offset + sum(factor * iteration)` over the loops.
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

  /// False if some value is not linear or is huge, a loop is empty or changes its length, or a
  /// requirement does not hold. A `Min` is linear if one side is always the lesser. If that changes
  /// along the outermost loop, as at a last tile that is smaller, `mayShorten` ends the loop there.
  bool evaluate(const Register* r, ArrayRef<const View*> roots, bool mayShorten);

  // Of the last evaluation.
  ArrayRef<int64_t> sizes() const { return ArrayRef(sizes_).take_front(loopCount_); }
  /// The offset, and then a factor for each loop.
  const int64_t* formOf(IndexId id) const { return &forms_[id * (loopCount_ + 1)]; }

 private:
  struct Requirement {
    bool isEquality = false;
    IndexId a = 0;
    IndexId b = 0;

    friend bool operator==(const Requirement&, const Requirement&) = default;
  };
  /// Both ends are reached.
  struct Interval {
    int64_t low = 0;
    int64_t high = 0;
  };

  IndexId intern(const IndexNode& node);
  void require(const Requirement& requirement);
  bool evaluateNode(const IndexNode& node, int64_t* form, bool mayShorten);
  bool evaluateCounter(const IndexNode& node, int64_t* form);
  bool evaluateExtreme(const IndexNode& node, int64_t* form, bool mayShorten);
  bool isConstant(const int64_t* form) const;
  Interval difference(IndexId a, IndexId b) const;

  std::vector<IndexNode> nodes_{IndexNode()};
  std::map<IndexNode, IndexId> ids_{{IndexNode(), 0}};
  std::vector<Requirement> requirements_;
  unsigned loopCount_ = 0;

  std::vector<int64_t> forms_;
  std::array<int64_t, kMaxLoops> sizes_{};
};

}  // namespace oplens::exec::registers
