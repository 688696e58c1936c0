// Builds a `Nest` by going through the ops of a loop once. A nest has one statement: any number of
// stores in its innermost loop, or one structured op, copy or vector write. Ops that only compute
// are looked at when something needs their result.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include <llvm/ADT/DenseSet.h>

#include "core/exec/interpreter/machine.h"
#include "core/exec/registers/nests/nest.h"
#include "core/exec/registers/vector_op.h"

namespace oplens::exec::registers {

class Lifter {
 public:
  /// Thrown at the first thing that a nest cannot express.
  struct Unsuitable {};

  /// With `unrollsLanes`, a vector write is a store for each lane. That is for code that moves
  /// single lanes about, as it does once contractions and transpositions are lowered.
  Lifter(Machine& machine, const Program& program, unsigned level, bool unrollsLanes)
      : machine_(machine), program_(program), level_(level), unrollsLanes_(unrollsLanes) {}

  // Call only one of these, once.
  Nest lift(const ir::Op& op);
  Nest lift(const ir::Block& header);

  bool hasSeenVectors() const { return hasSeenVectors_; }

 private:
  static constexpr unsigned kMaxRecursion = 2000;

  using IndexIds = SmallVector<IndexId, 4>;
  using ValueList = SmallVector<const ir::Value*, 2>;

  /// A slice of a `Nest::Root`.
  struct Window {
    struct Dim {
      unsigned ofRoot = 0;
      IndexId size = 0;
      IndexId step = 0;
    };

    unsigned root = 0;
    IndexIds offsets;  ///< For each dim of the root.
    SmallVector<Dim, 4> dims;
    // A tensor that the loops carry is updated in place, so only its latest version is at hand.
    unsigned depth = 0;      ///< The loop in whose current iteration it had these elements.
    bool isWritten = false;  ///< Whether it is the version after the statement.
  };

  /// Where a vector is read or written.
  struct VectorPlace {
    const ir::Op* op = nullptr;
    Window window;
    IndexIds start;
    SmallVector<VectorAccess::Dim, 4> dims;
    /// For each dim, how many lanes are neither masked nor past the end.
    IndexIds extents;
    unsigned depth = 0;
    bool followsWrite = false;
  };

  /// An operand of the nest, and its values in the body.
  struct Entry {
    Nest::Operand operand;
    ScalarId before = 0;
    std::optional<ScalarId> after;  ///< Set for an output.
    bool isCarried = false;
  };

  static void require(bool condition) {
    if (!condition) throw Unsuitable();
  }

  // lift_loops.cpp
  void addOps(ArrayRef<ir::Op*> ops);
  void addOp(const ir::Op& op);
  void addFor(const ir::Op& op);
  void addParallel(const ir::Op& op);
  void addBranchLoop(const ir::Block& header, const ValueList& inits);
  IndexId addCounter(IndexId lower, IndexId upper, IndexId step);
  /// Call it before adding the loops of a loop op or of a statement.
  void deepen();
  void enterLoop(const ValueList& inits, const ValueList& arguments);
  void leaveLoop(const ValueList& yields, const ValueList& arguments, const ValueList& results);
  void observeIndices();
  Nest finish();

  // lift_values.cpp
  bool isInvariant(const ir::Value& value) const;
  const ir::Value& resolved(const ir::Value& value) const;
  IndexId indexOf(const ir::Value& value);
  bool isLinear(const ir::Value& value);
  IndexId computeIndex(const ir::Op& op);
  IndexIds indicesOf(ArrayRef<ir::Use> uses);
  IndexIds mixedList(ArrayRef<int64_t> statics, ArrayRef<ir::Use> operands);
  IndexId affine(const AffineExpr& expr, ArrayRef<IndexId> inputs, unsigned dimCount);
  /// Takes the map's dims and symbols off the front of the operands.
  IndexIds mapResults(const AffineMap& map, ArrayRef<ir::Use>& operands);
  IndexId extremeOf(ArrayRef<IndexId> values, bool greatest);
  ScalarId scalarOf(const ir::Value& value);
  ScalarId computeScalar(const ir::Value& value);
  ScalarId applyOp(const ir::Op& op, const ir::Value& result, ArrayRef<ScalarId> operands);
  ScalarId scalarOfIndex(IndexId id);
  ScalarId readRegister(RegisterId id, ScalarType type);
  Entry& addEntry(Nest::Operand operand);

  // lift_memory.cpp
  Window windowOf(const ir::Value& value);
  Window addRoot(const ir::Value& value);
  Window sliceOf(const ir::Op& op, const Window& whole);
  Window reinterpreted(const ir::Op& op);
  void requireSame(const Window& a, const Window& b);
  /// Gives its position in `entries_`.
  size_t addAccess(const ir::Op& op, const Window& window, ArrayRef<IndexId> index, bool writes);
  void addElementAccess(const ir::Op& op);
  /// A load at an index that the body computes.
  void addLookup(const ir::Op& op, const ir::Value& table, ArrayRef<ir::Use> index);
  void addInsertSlice(const ir::Op& op);
  void addCopy(const ir::Op& op);
  void addStructured(const ir::Op& op);
  /// Whether the op only produces a tile for the statement, and so can be fused into it.
  bool isMaker(const ir::Op& op);
  void addMaker(const ir::Op& op);
  bool isFusedAway(const ir::Value& value) const;
  IndexIds sizesOf(const ir::Value& value);
  /// Of a number, a tensor, or the result of an op that is fused into its reader.
  ScalarId inputElement(const ir::Op& reader, const ir::Value& value, ArrayRef<IndexId> index);
  SmallVector<ScalarId, 2> addBody(const ir::Op& op, const op::Instance& instance,
                                   ArrayRef<ScalarId> elements);
  SmallVector<ScalarId, 2> addNamedBody(const ScalarProgram& body, ArrayRef<ScalarId> elements);
  /// Notes that a statement has written the window, which is then this value if it is a tensor.
  void setWritten(Window window, const ir::Value* result);

  // lift_vectors.cpp
  void addVectorOp(const ir::Op& op);
  /// How many leading lanes of each dim the mask selects, if there is one.
  IndexIds extentsOf(const ir::Value* mask, ArrayRef<int64_t> shape);
  VectorPlace placeOf(const VectorOp& site, const VectorAccess& access);
  size_t addLaneAccess(const VectorPlace& place, ArrayRef<IndexId> lane, bool writes);
  void addVectorRead(const VectorOp& site, const VectorAccess& access);
  void addVectorWrite(const VectorOp& site, const VectorAccess& access);
  /// If the vector is a reduction into the output's old elements: opens the reduction's loops, and
  /// gives the value after one step of it.
  std::optional<ScalarId> addReductionInPlace(const ir::Value& vector, ArrayRef<IndexId> lane,
                                              size_t output);
  ScalarId combineTerm(const VectorReduction& reduction, ScalarId total, ArrayRef<IndexId> point);
  ScalarId laneOf(const ir::Value& value, ArrayRef<IndexId> lane);
  ScalarId computeLane(const ir::Value& value, ArrayRef<IndexId> lane);
  ScalarId movedLane(const ir::Value& value, ArrayRef<int64_t> lane);
  ScalarId outerProductLane(const VectorOp& site, ArrayRef<IndexId> lane);
  ScalarId unrolled(const VectorOp& site, const VectorReduction& reduction, ArrayRef<IndexId> lane);

  Machine& machine_;
  const Program& program_;
  const unsigned level_;
  const bool unrollsLanes_;
  bool hasSeenVectors_ = false;
  Nest nest_;
  IndexProgram& indices_ = nest_.indices;
  ScalarProgram& body_ = nest_.body;
  std::vector<Entry> entries_;

  llvm::DenseMap<const ir::Value*, IndexId> indexIds_;
  llvm::DenseMap<const ir::Value*, ScalarId> scalars_;
  llvm::DenseMap<const ir::Value*, Window> windows_;
  llvm::DenseMap<IndexId, ScalarId> scalarsOfIndices_;
  llvm::DenseMap<ScalarId, IndexId> indicesOfScalars_;
  /// Of the tensors that are fused away.
  llvm::DenseMap<const ir::Value*, IndexIds> madeShapes_;
  std::map<std::pair<const ir::Value*, std::vector<IndexId>>, ScalarId> lanes_;
  size_t laneQuestions_ = 0;
  llvm::DenseMap<const ir::Value*, VectorPlace> reads_;
  /// Vector reads that the body does not use. The nest would skip their checks, so it is refused if
  /// any remain.
  llvm::DenseSet<const ir::Value*> unusedReads_;
  /// The arguments of a block with one predecessor, and what it passes.
  llvm::DenseMap<const ir::Value*, const ir::Value*> passed_;
  /// Of the loops of branches that are part of the nest.
  llvm::DenseSet<const ir::Block*> headers_;
  /// For each number that a loop carries, its position in `entries_`.
  llvm::DenseMap<const ir::Value*, size_t> carriedEntries_;
  /// Those of the structured op whose region is at hand.
  IndexIds statementLoops_;
  bool isInStatement_ = false;

  unsigned depth_ = 0;
  /// How deep the search for an operand's definition has gone.
  unsigned recursion_ = 0;
  size_t carriedCount_ = 0;
  bool hasWritten_ = false;
  /// The innermost loop has ended, and only results are still passed on.
  bool isClosed_ = false;
};

}  // namespace oplens::exec::registers
