#include "core/exec/registers/nests/strip_nest.h"

#include <algorithm>
#include <cstring>

#include <llvm/ADT/ScopeExit.h>

#include "core/exec/fast/engine.h"
#include "core/exec/fast/layout.h"
#include "core/exec/registers/activation.h"
#include "core/exec/registers/nests/nest.h"
#include "core/exec/registers/operands.h"
#include "core/exec/structured/run_nest.h"

namespace oplens::exec::registers {
namespace {

/// Instructions run this many elements in the time that it takes to start a plan.
constexpr uint64_t kPointsToStart = 24;
/// And this many in the time to make one.
constexpr uint64_t kPointsToPlan = 256;
/// From here on, planning costs little beside the work, and threads may pay.
constexpr uint64_t kPointsToPlanAfresh = 1 << 19;
/// Enough for the edges and corners of a tiling in four dims.
constexpr size_t kMaxPlans = 16;
constexpr unsigned kLongestPauseLog = 8;

}  // namespace

class StripNest::Runner {
 public:
  Runner(Nest nest, const ir::Op& op, const Liveness& liveness)
      : nest_(std::move(nest)),
        op_(op),
        liveness_(liveness),
        freedom_{.mayJoin = true,
                 .mayShorten = op.kind == ir::OpKind::ScfFor || op.kind == ir::OpKind::AffineFor ||
                               nest_.branchCounter},
        mayFault_(canFault(nest_.body)),
        maps_(nest_.operands.size(), AffineMap::identity(nest_.indices.loopCount())) {
    const unsigned loops = nest_.indices.loopCount();
    for (const Nest::Operand& operand : nest_.operands) {
      if (operand.isTable) {
        maps_[views_.size()].results.assign(nest_.roots[*operand.root].value->type.rank(),
                                            AffineExpr());
      }
      View& view = views_.emplace_back();
      if (!operand.root) view = *View::allocate(cells_, operand.element, {});
      view.element = operand.element;
      view.shape.assign(loops, 1);
      view.strides.assign(loops, 0);
    }
  }

  uint64_t run(Register* r, Activation& a) {
    const auto release = llvm::make_scope_exit([&] { releaseViews(); });
    if (!findRoots(a) || !nest_.indices.evaluate(r, roots_, freedom_)) return 0;
    const ArrayRef<int64_t> sizes = nest_.indices.sizes();
    uint64_t points = 1;
    for (const int64_t size : sizes) points = llvm::SaturatingMultiply<uint64_t>(points, size);
    if (!nest_.hasTiles && points < kPointsToStart) return 0;
    const bool isFirstRun = pointsSeen_ == 0;
    pointsSeen_ = llvm::SaturatingAdd(pointsSeen_, points);
    if (!nest_.hasTiles && pointsSeen_ < kPointsToPlan) return 0;

    claimTensors(a);
    if (!placeOperands(r) || !runPlan(a, points, isFirstRun)) {
      returnTensors(a);
      return 0;
    }
    finishOutputs(r);
    if (const std::optional<IndexId> counter = nest_.branchCounter) {
      const IndexNode& node = nest_.indices[*counter];
      r[nest_.indices[node.a].a].bits +=
          nest_.indices.outerIterations() * *nest_.indices.formOf(node.c);
    }
    return nest_.indices.outerIterations();
  }

 private:
  struct KeptPlan {
    std::vector<int64_t> key;
    std::unique_ptr<fast::Plan> plan;  ///< Null if the strips decline.
  };

  LoopNest loopNest(const ScalarProgram& body) const {
    return {nest_.indices.sizes(), views_, nest_.inputCount, maps_, &body};
  }
  bool isOutput(size_t operand) const { return operand >= nest_.inputCount; }

  bool findRoots(const Activation& a) {
    roots_.clear();
    for (const Nest::Root& root : nest_.roots) {
      const View* view = a.liveViewAt(root.value->slot);
      if (view == nullptr) return false;
      if (root.isFlat) {
        View& flat = flatRoots_[roots_.size()];
        const auto bytes = static_cast<int64_t>(view->buffer->size()) - view->byteShift;
        flat.buffer = view->buffer;
        flat.byteShift = view->byteShift;
        flat.element = view->element;
        flat.shape = {bytes / static_cast<int64_t>(bytesOf(view->element))};
        flat.strides = {1};
        view = &flat;
      }
      if (root.value->type.isMemRef() &&
          (!view->fitsBuffer() || (root.isWritten && view->buffer->life.isReadOnly))) {
        return false;
      }
      roots_.push_back(view);
    }
    return true;
  }

  /// Makes each tensor that is written one that nothing else can see.
  void claimTensors(Activation& a) {
    moved_.clear();
    for (const auto [root, view] : llvm::zip(nest_.roots, roots_)) {
      if (!root.isWritten || !root.value->type.isTensor()) continue;
      if (root.init != nullptr) {
        // An op that is fused into this one has not read its operands yet.
        const bool isStillRead = llvm::count(roots_, view) > 1;
        if (a.claimTensor(*root.init, liveness_.isLast(*root.init) && !isStillRead,
                          root.result->slot)) {
          moved_.push_back(&root);
        }
        view = a.viewAt(root.result->slot);
      } else if (!view->ownsBuffer()) {
        *a.viewAt(root.value->slot) = a.context.copyOf(*view, op_.nameRange);
      }
    }
  }

  void returnTensors(const Activation& a) const {
    for (const Nest::Root* root : moved_) {
      std::swap(a.viewAt(root->value->slot)->buffer, a.viewAt(root->result->slot)->buffer);
    }
  }

  /// Makes each operand a view with a dim for each loop. False if one is undefined or is in the
  /// way.
  bool placeOperands(const Register* r) {
    const ArrayRef<int64_t> sizes = nest_.indices.sizes();
    key_.assign(sizes.begin(), sizes.end());
    for (const auto [outer, inner] : nest_.indices.joins()) key_.insert(key_.end(), {outer, inner});
    for (const auto [operand, view] : llvm::zip(nest_.operands, views_)) {
      if (!operand.root) {
        if (r[operand.id].undefined != 0) return false;
        std::memcpy(view.buffer->data(), &r[operand.id].bits, view.buffer->size());
        continue;
      }
      const View& root = *roots_[*operand.root];
      if (operand.isTable) {
        view = root;
        key_.insert(key_.end(), view.shape.begin(), view.shape.end());
        key_.insert(key_.end(), view.strides.begin(), view.strides.end());
        key_.push_back(view.byteShift);
        if (view.count() == 0 || !view.isDefined()) return false;
        continue;
      }
      view.buffer = root.buffer;
      view.byteShift = root.byteShift;
      view.offset = root.offset;
      std::ranges::fill(view.strides, 0);
      for (const auto [index, stride] : llvm::zip(operand.index, root.strides)) {
        const int64_t* form = nest_.indices.formOf(index);
        view.offset += form[0] * stride;
        for (size_t loop = 0; loop < sizes.size(); ++loop) {
          if (sizes[loop] > 1) view.strides[loop] += form[loop + 1] * stride;
        }
      }
      for (size_t loop = 0; loop < sizes.size(); ++loop) {
        view.shape[loop] = view.strides[loop] != 0 ? sizes[loop] : 1;
      }
      key_.insert(key_.end(), view.strides.begin(), view.strides.end());
      key_.push_back(view.byteShift);
      if (operand.isRead && !view.buffer->isDefined() && !footprintOf(view).isDefined())
        return false;
    }
    for (size_t output = nest_.inputCount; output < views_.size(); ++output) {
      for (size_t other = 0; other < output; ++other) {
        const bool shares = views_[other].buffer == views_[output].buffer;
        if (shares && !isOutput(other) && nest_.operands[other].mustNotAlias) return false;
        key_.push_back(shares ? views_[other].offset - views_[output].offset : INT64_MIN);
      }
    }
    return true;
  }

  void releaseViews() {
    backups_.clear();
    for (View& flat : flatRoots_) flat.buffer.reset();
    for (const auto [operand, view] : llvm::zip(nest_.operands, views_)) {
      if (operand.root) view.buffer.reset();
    }
  }

  /// Whether the iterations of these loops write different elements, even while the loops in
  /// `moving` go on.
  bool writesApart(const View& output, fast::LoopSet loops, fast::LoopSet moving) const {
    fast::Extents sizes(nest_.indices.sizes());
    for (unsigned loop = 0; loop < sizes.size(); ++loop) {
      if (!fast::contains(moving, loop)) sizes[loop] = 1;
      if (sizes[loop] == 1) loops &= ~fast::only(loop);
    }
    return (loops & ~fast::loopsThatSeparate({.strides = fast::Extents(ArrayRef(output.strides))},
                                             sizes)) == 0;
  }

  /// Whether each element is still written in the same order when the loops are joined.
  bool joinsKeepOrder() const {
    const ArrayRef<IndexProgram::Join> joins = nest_.indices.joins();
    fast::LoopSet ordered = 0;
    for (unsigned loop = 0; loop < nest_.indices.loopCount(); ++loop) {
      for (const View& output : ArrayRef(views_).drop_front(nest_.inputCount)) {
        if (!writesApart(output, fast::only(loop), fast::kAllLoops)) ordered |= fast::only(loop);
      }
    }
    for (const auto [outer, inner] : joins) {
      if (fast::contains(ordered, inner)) ordered |= fast::only(outer);
    }
    return llvm::none_of(joins, [&](IndexProgram::Join join) {
      const fast::LoopSet between = fast::only(join.inner) - fast::only(join.outer + 1);
      return fast::contains(ordered, join.inner) && (ordered & between) != 0;
    });
  }

  std::unique_ptr<fast::Plan> makePlan(const ScalarProgram& body) const {
    fast::LoopSet parallel = nest_.parallelLoops;
    for (const auto [outer, inner] : nest_.indices.joins()) {
      if (fast::contains(parallel, outer)) parallel |= fast::only(inner);
    }
    if (!joinsKeepOrder()) return nullptr;
    for (const View& output : ArrayRef(views_).drop_front(nest_.inputCount)) {
      if (!writesApart(output, parallel, fast::kAllLoops) ||
          !writesApart(output, nest_.laneLoops, nest_.laneLoops)) {
        return nullptr;
      }
    }
    return fast::Plan::make(loopNest(body));
  }

  /// With the registers that it reads as constants, which lets index arithmetic use narrow lanes.
  ScalarProgram specialisedBody() const {
    ScalarProgram body = nest_.body;
    for (unsigned input = 0; input < nest_.inputCount; ++input) {
      if (nest_.operands[input].root) continue;
      body.instructions[input].kind = ScalarInstruction::Kind::Constant;
      body.instructions[input].bits = views_[input].load(0).bits;
    }
    return body;
  }

  bool runPlan(Activation& a, uint64_t points, bool isFirstRun) {
    const auto kept = llvm::find_if(plans_, [&](const KeptPlan& old) { return old.key == key_; });
    std::unique_ptr<fast::Plan> fresh;
    fast::Plan* plan = kept != plans_.end() ? kept->plan.get() : nullptr;
    const bool isWorthOnePlan = points >= 8 * kPointsToPlan;
    const bool keepsPlan = points < kPointsToPlanAfresh && plans_.size() < kMaxPlans &&
                           !(isFirstRun && isWorthOnePlan);
    if (kept == plans_.end() && keepsPlan) {
      plan = plans_.emplace_back(KeptPlan{key_, makePlan(nest_.body)}).plan.get();
    } else if (kept == plans_.end() && isWorthOnePlan) {
      fresh = makePlan(specialisedBody());
      plan = fresh.get();
    }
    if (plan == nullptr && !nest_.indices.joins().empty()) freedom_.mayJoin = false;
    if (plan == nullptr || !noteAccesses(a.races) || !saveOutputs(a.context)) return false;

    a.context.spend(points - 1);
    a.context.tick();
    // `tick` takes each call for a short iteration.
    if (isWorthOnePlan && !a.context.keepGoing()) RunContext::cancel();
    const FastResult result = fresh ? runWithProgress(*fresh, a.context) : plan->runOn(views_);
    if (result == FastResult::Cancelled) RunContext::cancel();
    if (result == FastResult::Faulted) {
      for (const auto& [output, backup] : backups_) output.copyFrom(backup);
    }
    return result == FastResult::Done;
  }

  FastResult runWithProgress(fast::Plan& plan, RunContext& context) const {
    RunContext::Work work(context, op_.name);
    return plan.run([&](double done) {
      work.reach(done);
      return context.keepGoing();
    });
  }

  /// False at a race, which the instructions then find in its true order.
  bool noteAccesses(Races& races) const {
    if (!races.isWatching()) return true;
    if (nest_.skipsLanes) return false;
    try {
      for (const auto [position, operand, view] : llvm::enumerate(nest_.operands, views_)) {
        if (operand.noted == nullptr) continue;
        if (operand.isTable) return false;
        races.note(*operand.noted, isOutput(position) ? Access::Write : Access::Read,
                   footprintOf(view));
      }
    } catch (const Stop&) {
      return false;
    }
    return true;
  }

  /// After poison or undefined behaviour the instructions start again, on the same elements.
  bool saveOutputs(const RunContext& context) {
    for (size_t output = nest_.inputCount; mayFault_ && output < views_.size(); ++output) {
      const auto readsBuffer = [&](const auto& pair) {
        return std::get<0>(pair).isRead && std::get<1>(pair).buffer == views_[output].buffer;
      };
      if (llvm::none_of(llvm::zip(nest_.operands, views_), readsBuffer)) continue;
      View footprint = footprintOf(views_[output]);
      std::optional<View> backup =
          View::allocate(context.budget(), footprint.element, footprint.shape);
      if (!backup) return false;
      backup->copyFrom(footprint);
      backups_.emplace_back(std::move(footprint), std::move(*backup));
    }
    return true;
  }

  void finishOutputs(Register* r) const {
    for (const auto [operand, view] :
         llvm::drop_begin(llvm::zip(nest_.operands, views_), nest_.inputCount)) {
      if (!operand.root) std::memcpy(&r[operand.id].bits, view.buffer->data(), view.buffer->size());
      if (!view.buffer->isDefined()) footprintOf(view).setOrigin({});
      view.buffer->life.wasWritten = true;
    }
  }

  Nest nest_;
  const ir::Op& op_;
  const Liveness& liveness_;
  IndexProgram::Freedom freedom_;
  const bool mayFault_;
  std::vector<AffineMap> maps_;
  /// For the views that stand for registers.
  const std::shared_ptr<MemoryBudget> cells_ = std::make_shared<MemoryBudget>();
  uint64_t pointsSeen_ = 0;
  std::vector<KeptPlan> plans_;

  // Of the run at hand.
  SmallVector<const View*, 4> roots_;
  std::vector<View> flatRoots_ = std::vector<View>(nest_.roots.size());
  SmallVector<const Nest::Root*, 2> moved_;
  std::vector<View> views_;
  /// All that a plan depends on: sizes, strides, and how far apart the operands in one buffer are.
  std::vector<int64_t> key_;
  std::vector<std::pair<View, View>> backups_;
};

StripNest::StripNest(const Program& program, const ir::Op& op, unsigned level)
    : program_(&program), op_(&op), level_(level) {}

StripNest::StripNest(const Program& program, const ir::Block& header, unsigned level)
    : program_(&program), op_(header.ops.back()), header_(&header), level_(level) {}

StripNest::StripNest(StripNest&&) noexcept = default;
StripNest::~StripNest() = default;

uint64_t StripNest::attempt(Register* r, Activation& activation) {
  if (!runner_) {
    Machine& machine = activation.frame.machine();
    std::optional<Nest> nest = header_ != nullptr ? liftNest(machine, *program_, *header_, level_)
                                                  : liftNest(machine, *program_, *op_, level_);
    if (!nest) {
      pause_ = UINT64_MAX;
      return 0;
    }
    runner_ = std::make_unique<Runner>(std::move(*nest), *op_,
                                       machine.livenessOf(activation.frame.root()));
  }
  const uint64_t done = runner_->run(r, activation);
  refusals_ = done != 0 ? 0 : std::min(refusals_ + 1, 2 * kLongestPauseLog);
  pause_ = (uint64_t{1} << refusals_ / 2) - 1;
  return done;
}

}  // namespace oplens::exec::registers
