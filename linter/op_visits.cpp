// The text is cut into shares, and a function belongs to the share in which it starts. Each thread
// walks the file, takes the next free share whenever it has passed its own, and skips the functions
// of the others. What is found is kept by share and joined in order, so no op is reported twice.
#include "linter/op_visits.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "core/ir/verify/verify.h"
#include "core/source/parallel.h"
#include "linter/ir_lint.h"

namespace oplens::linter {
namespace {

struct Share {
  Range range;
  Visited found;
  std::vector<LateFix> lateFixes;
};

/// Some rules that have a `checkOp`. Most ops are for none of them, and many rules share a
/// predicate.
class OpRules {
 public:
  void add(const Rule& rule) {
    rules_.push_back(&rule);
    if (!llvm::is_contained(predicates_, rule.visits)) predicates_.push_back(rule.visits);
  }
  bool empty() const { return rules_.empty(); }

  bool anyVisits(const ir::Op& op) const {
    return llvm::any_of(predicates_, [&](OpPredicate visits) { return visits(op); });
  }

  void check(const OpContext& context, Findings& findings) const {
    for (const Rule* rule : rules_) {
      if (!rule->visits(context.op)) continue;
      Reporter out(*rule, findings);
      rule->checkOp(context, out);
    }
  }

 private:
  std::vector<const Rule*> rules_;
  std::vector<OpPredicate> predicates_;  ///< Each once.
};

/// One thread's walk.
class ShareWalk {
 public:
  ShareWalk(const ir::File& file, ArrayRef<const Rule*> rules, const Announcements& announced,
            MutableArrayRef<Share> shares, Jobs& freeShares)
      : file_(file), announced_(announced), shares_(shares), freeShares_(freeShares) {
    for (const Rule* rule : rules) (rule->visitsUnsound ? ofAllOps_ : ofSoundOps_).add(*rule);
  }

  void run() {
    const auto visit = [&](const ir::Op& op, const ir::Instantiated* structured) {
      // No one thread knows whether all the functions of a module are sound.
      const bool holdsFunctions = !functions_.empty() && op.range.begin < functions_.back().begin;
      if (!holdsFunctions) check(ofSoundOps_, op, structured);
    };
    const auto skips = [&](const ir::Op& function) {
      shareOfLastFunction_ = ownShareAt(function.range.begin);
      functions_.push_back(function.range);
      return shareOfLastFunction_ == nullptr;
    };
    for (ir::Fault& fault : ir::verify(file_, visit, skips)) {
      const Range place = fault.op != nullptr ? fault.op->range : fault.range;
      if (Share* share = ownShareAt(place.begin)) share->found.faults.push_back(std::move(fault));
    }
    if (ofAllOps_.empty()) return;
    for (const ir::Unit& unit : file_.units()) {
      ir::walk(*unit.body, [&](const ir::Op& op) {
        if (!op.isBroken) check(ofAllOps_, op, nullptr);
      });
    }
  }

 private:
  /// Null if what starts at this offset is another thread's.
  Share* ownShareAt(Offset offset) {
    if (!functions_.empty() && functions_.back().contains(offset)) return shareOfLastFunction_;
    const auto function =
        llvm::partition_point(functions_, [&](Range each) { return each.end <= offset; });
    if (function != functions_.end()) offset = std::min(offset, function->begin);
    const auto isBefore = [&](const Share& share) { return share.range.end <= offset; };
    const size_t index = llvm::partition_point(shares_.drop_back(), isBefore) - shares_.begin();
    while (taken_.empty() || taken_.back() < index) {
      const std::optional<size_t> next = freeShares_.take();
      if (!next) break;
      taken_.push_back(*next);
    }
    return llvm::is_contained(taken_, index) ? &shares_[index] : nullptr;
  }

  void check(const OpRules& rules, const ir::Op& op, const ir::Instantiated* structured) {
    if (!rules.anyVisits(op)) return;
    Share* share = ownShareAt(op.range.begin);
    if (share == nullptr || announced_.covers(op.range)) return;
    rules.check({file_, op, structured, share->lateFixes}, share->found.findings);
  }

  const ir::File& file_;
  OpRules ofSoundOps_;
  OpRules ofAllOps_;
  const Announcements& announced_;
  MutableArrayRef<Share> shares_;
  Jobs& freeShares_;
  std::vector<size_t> taken_;
  std::vector<Range> functions_;  ///< The outermost ones that the walk has met.
  Share* shareOfLastFunction_ = nullptr;
};

void makeLateFixes(MutableArrayRef<Share> shares, StringRef text) {
  std::vector<LateFix> fixes;
  for (Share& share : shares) llvm::move(share.lateFixes, std::back_inserter(fixes));
  llvm::stable_sort(
      fixes, [](const LateFix& a, const LateFix& b) { return a.op->range.end < b.op->range.end; });
  ir::FreshNames names(text);
  for (const LateFix& fix : fixes) fix.finding->fixes.push_back(fix.make(names));
}

}  // namespace

Visited visitOps(const ir::File& file, ArrayRef<const Rule*> rules,
                 const Announcements& announced) {
  std::vector<Share> shares;
  for (const Range range : sharesOf(Range::at(0, file.text().size()))) shares.push_back({range});
  Jobs freeShares(shares.size());
  onThreads(shares.size(), [&] { ShareWalk(file, rules, announced, shares, freeShares).run(); });

  makeLateFixes(shares, file.text());
  Visited all;
  for (Share& share : shares) {
    llvm::move(share.found.faults, std::back_inserter(all.faults));
    llvm::move(share.found.findings, std::back_inserter(all.findings));
  }
  llvm::stable_sort(all.faults,
                    [](const ir::Fault& a, const ir::Fault& b) { return a.range < b.range; });
  return all;
}

}  // namespace oplens::linter
