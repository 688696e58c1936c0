// Seeded functions of the kinds that a lowering pipeline leaves, some with undefined behaviour.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "core/exec/values/view.h"

namespace oplens::exec::test {

/// Each function takes the memrefs `%A`, `%B` and `%C`, the tensors `%X`, `%Y` and `%Z`, all of
/// 12 x 12 elements, and a number `%x`. It returns a tensor and a number.
class ProgramMaker {
 public:
  explicit ProgramMaker(uint64_t seed);

  /// Loads, arithmetic and stores in loops of any form.
  std::string loops();
  /// Loads and stores in loops over tiles, the last of which may be smaller.
  std::string tiledLoops();
  /// A structured op on slices, in loops over tiles.
  std::string tiles();
  /// Transfers, arithmetic and reductions on vectors, in loops over tiles.
  std::string vectorTiles();
  /// Vector ops of all kinds, one after another, in a loop.
  std::string vectorOps();
  /// The same on tiles, with no value carried, and written back a row at a time.
  std::string unrolledVectors();
  /// Other values on each call; now and then awkward or undefined ones.
  std::vector<View> arguments();

 private:
  using Names = std::vector<std::string>;
  /// Gets the value that the loops carry, if they do, and gives the next.
  using Body = function_ref<std::string(const std::string& carried)>;
  enum class Form : uint8_t { Scf, Affine, While, Parallel, Forall, Branches };
  struct Loop {
    Form form = Form::Scf;
    int64_t lower = 0;
    int64_t upper = 0;
    int64_t step = 1;
  };
  struct Vector {
    std::string name;
    Indices shape;
  };

  int64_t between(int64_t low, int64_t high);
  bool oneIn(int64_t count) { return between(1, count) == 1; }
  std::string pick(const Names& choices) { return choices[between(0, choices.size() - 1)]; }
  void line(const std::string& text) { text_ += text + "\n"; }
  std::string fresh(StringRef prefix = "%v");
  std::string define(const std::string& op);
  std::string constant(int64_t index);
  std::string finish(const std::string& tensor, const std::string& number);

  std::string shaped(StringRef kind, ArrayRef<int64_t> shape, StringRef element = {}) const;
  std::string whole(bool onTensors) const;
  std::string nest(ArrayRef<Loop> loops, const std::string& init, const std::string& type,
                   Body body);
  std::string anyIndex();
  std::string load(const std::string& tensor);
  std::string arithmetic(const std::string& a, const std::string& b, const std::string& type);
  std::string fromIndex(const std::string& index);
  std::string expression(Names values, const std::string& tensor);
  std::string kind();

  /// Of the loops over i, j and k, for tiles of these sizes.
  std::vector<Loop> tileLoops(ArrayRef<int64_t> sizes, int64_t extent, bool onTensors);
  std::string tileSize(unsigned loop, int64_t size, int64_t extent);
  Vector anyVectorOp(const std::vector<Vector>& values);
  Vector read(ArrayRef<int64_t> shape);

  std::mt19937_64 random_;
  std::string element_;
  bool isFloat_;
  /// Whether it strays out of bounds, divides and overflows.
  bool isWild_;
  /// Whether vectors are read only at the first two counters, and single lanes at fixed places.
  bool staysInTile_ = false;
  std::string text_;
  unsigned nameCount_ = 0;
  Names counters_;
  std::shared_ptr<MemoryBudget> budget_ = std::make_shared<MemoryBudget>();
};

}  // namespace oplens::exec::test
