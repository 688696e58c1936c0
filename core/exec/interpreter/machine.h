// The interpreter of IR. A `Machine` is one run of a file, and a `Frame` one call in it. Each op is
// a function from its operands in the frame to its results there; see handlers.h.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "core/exec/interpreter/file_facts.h"
#include "core/exec/interpreter/liveness.h"
#include "core/exec/interpreter/races.h"
#include "core/exec/run_context.h"
#include "core/exec/tracing/tracing.h"
#include "core/ir/structured.h"

namespace oplens::exec {

namespace registers {
class Activation;
struct Program;
}  // namespace registers

/// Of calls and regions together.
inline constexpr unsigned kMaxDepth = 10'000;

/// A tensor or a vector, like a memref, is a `View`; one whose buffer is shared is copied before a
/// write. A function value is its op.
using Value = std::variant<std::monostate, Scalar, View, const ir::Op*>;
using Values = SmallVector<Value, 2>;

/// The value's type, or else the one written at the use, since an unknown op's result has none. A
/// run meets such a value only as an input of a single op.
inline Type typeOf(const ir::Use& use) { return use.value->type ? use.value->type : use.type; }

bool fitsType(const RunContext& context, const View& view, Type type);
/// Whether it is a terminator whose operands are what its region yields.
bool leavesRegion(const ir::Op& op);
/// Whether it is a built-in branch with a block to go to, which `ub.unreachable` lacks.
bool isBranch(const ir::Op& op);
/// Whether iterations of a parallel loop can race for the elements of this operand.
bool isSharedBetweenIterations(const ir::Use& shaped);

struct Machine {
  /// A structured op, and its instance for the shapes that it last had.
  struct Prepared {
    ir::Structured model;
    std::optional<op::Instance> instance;
  };

  Machine(RunContext& context, const Subject& subject);
  ~Machine();

  /// `site` is the call, or the function itself.
  Values call(const ir::Op& function, Values arguments, const ir::Op& site);
  /// Forgets what the program has done, so that it can run again.
  void restart();
  /// Stops if the op's unit has errors.
  void requireSound(const ir::Op& op) const;
  const Liveness& livenessOf(const ir::Op& root);
  /// The register program, compiled on first use. Null if the interpreter must run `root`.
  registers::Program* programOf(const ir::Op& root);
  const ir::Structured& modelOf(const ir::Op& op) { return prepared(op).model; }
  Prepared& prepared(const ir::Op& op);
  /// "'%x'", or a description of a value with no name.
  std::string nameOf(const ir::Use& use) const;

  RunContext& context;
  const ir::File& file;
  const std::shared_ptr<FileFacts> facts;
  std::optional<Tracing> tracing;
  Races races{file.text()};
  /// Globals, and constants that are worth keeping.
  llvm::DenseMap<const ir::Op*, View> statics;
  /// The ops to pass over in the functions entered so far; see `addSkippedOps`.
  llvm::DenseSet<const ir::Op*> skipped;
  int64_t nextAddress = kFirstAddress;
  const ir::Op* lastReturn = nullptr;
  unsigned depth = 0;

 private:
  static constexpr int64_t kFirstAddress = int64_t{1} << 32;

  const bool toleratesErrorsElsewhere_;
  llvm::DenseMap<const ir::Op*, std::unique_ptr<Liveness>> liveness_;
  llvm::DenseMap<const ir::Op*, std::unique_ptr<Prepared>> prepared_;
  llvm::DenseMap<const ir::Op*, std::unique_ptr<registers::Program>> programs_;
};

/// Every accessor throws `Stop` rather than give a value of the wrong kind.
class Frame {
 public:
  /// For the values inside `root`, and those that it uses.
  Frame(Machine& machine, const ir::Op& root);
  ~Frame();
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  Machine& machine() const { return machine_; }
  RunContext& context() const { return machine_.context; }

  const ir::Op& root() const { return root_; }
  /// Null unless the fast engine runs this call.
  registers::Activation* activation() const { return activation_.get(); }

  void execute(const ir::Op& op);
  /// Gives the operands of the terminator that leaves the region. Block arguments beyond those
  /// given keep their values.
  Values run(const ir::Region& region, Values arguments = {});
  /// The same for an iteration of a loop: the terminator's operands take the place of the
  /// arguments.
  void runInPlace(const ir::Region& region, Values& values);
  /// Appends the operands of a terminator for which `leavesRegion` holds.
  void leave(const ir::Op& terminator, Values& values);
  const ir::Successor& chooseSuccessor(const ir::Op& branch);

  Value& slot(const ir::Value& value) { return slots_[value.slot]; }
  /// Takes any value, also one from outside the root.
  const Scalar* scalarIfSet(const ir::Value& value) const {
    return value.slot < slots_.size() ? std::get_if<Scalar>(&slots_[value.slot]) : nullptr;
  }
  const Scalar& scalar(const ir::Use& use);
  /// A scalar that decides what happens next, and so must be defined.
  const Scalar& definedScalar(const ir::Use& use);
  int64_t index(const ir::Use& use);
  Indices indices(ArrayRef<ir::Use> uses);
  /// A tensor, a memref or a vector, for its shape and layout only.
  const View& view(const ir::Use& use);
  /// The same, for reading its elements.
  const View& readable(const ir::Use& use);
  /// For writing: a memref itself, or a tensor or a vector whose buffer nothing else shares.
  View writable(const ir::Use& use);
  const View& writableMemRef(const ir::Use& use);
  /// The position of one element. The view's buffer may be smaller than its shape.
  int64_t locate(const ir::Use& shaped, const View& view, ArrayRef<int64_t> index);
  /// Tells `Races` that the use's op reads or writes these elements of it. Tensors count only as
  /// the shared outputs of `scf.forall`.
  void noteAccess(const ir::Use& shaped, Access access, const View& elements);
  void noteAccess(const ir::Use& shaped, Access access, const View& view, int64_t position);
  /// Gives the value. At the last use of its elements it moves them out, and the slot keeps only
  /// the shape.
  Value take(const ir::Use& use);
  Values take(ArrayRef<ir::Use> uses);

  /// The value must fit the declared type, static sizes included.
  void set(const ir::Value& target, Value value);
  void setResult(const ir::Op& op, Value value) { set(op.results.front(), std::move(value)); }
  // Loops set scalars in every iteration, and a `Value` is slow to move.
  void set(const ir::Value& target, Scalar value);
  void setResult(const ir::Op& op, Scalar value) { set(op.results.front(), std::move(value)); }
  void setResults(const ir::Op& op, Values values);

  /// What `alloca` made; `freeStack` ends their life.
  std::vector<std::weak_ptr<Buffer>> stack;
  void freeStack(Range where);
  /// The current iteration of the innermost structured op, for `linalg.index`.
  ArrayRef<int64_t> point;
  /// The accumulators of the innermost `scf.parallel` that no `scf.reduce` has updated in this
  /// iteration.
  MutableArrayRef<Value> reductions;
  /// The mask of the `vector.mask` whose op is running.
  const ir::Use* mask = nullptr;

 private:
  /// Moves the values into the block's arguments, which leaves the list empty.
  void bind(const ir::Block& block, Values& arguments);
  void takeInto(ArrayRef<ir::Use> uses, Values& values);
  void releaseElements(ArrayRef<uint32_t> slots);
  void checkAlive(const ir::Use& use, const View& view) const;

  Machine& machine_;
  const ir::Op& root_;
  const Liveness& liveness_;
  const bool isOutermost_;
  /// The frame's own share of the memory limit.
  size_t bytes_ = 0;
  std::vector<Value> slots_;
  std::unique_ptr<registers::Activation> activation_;
};

}  // namespace oplens::exec
