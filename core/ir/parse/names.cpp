#include "core/ir/parse/names.h"

#include <utility>

#include "core/source/text.h"

namespace oplens::ir {

void Names::startUnit(Cursor& in) {
  in_ = &in;
  earlyUses_.clear();
  open({.isIsolated = true});
}

void Names::finishUnit() {
  resolveWaitingUses(scopes_.back());
  // Read whole, a split file shares its top-level values.
  for (const Binding& binding : bindings_) binding.name->isInEarlierUnit = true;
  close();
}

void Names::open(ScopeKind kind) {
  const auto here = static_cast<uint32_t>(bindings_.size());
  Scope scope{kind,           here, here, here, nextSlot_, waitingUses_.size(), branches_.size(),
              excused_.size()};
  scope.begin = in_->lastEnd();
  if (!scopes_.empty()) {
    if (!kind.isIsolated) scope.firstVisible = scopes_.back().firstVisible;
    if (!kind.mayShadow) scope.firstReserved = scopes_.back().firstReserved;
  }
  if (kind.isIsolated) nextSlot_ = 0;
  scopes_.push_back(std::move(scope));
}

uint32_t Names::close() {
  const Scope& scope = scopes_.back();
  resolveWaitingUses(scope);
  resolveBranches(scope);
  for (; bindings_.size() > scope.firstBinding; bindings_.pop_back()) {
    const Binding& binding = bindings_.back();
    binding.name->binding = binding.shadowed;
    if (!scope.kind.isIsolated) binding.name->lastClosed = binding.values.front().nameRange;
  }
  uint32_t slots = 0;
  if (scope.kind.isIsolated) {
    slots = std::exchange(nextSlot_, scope.outerSlots);
    for (Name* name : llvm::drop_begin(excused_, scope.firstExcused)) name->isExcused = false;
    excused_.resize(scope.firstExcused);
  }
  scopes_.pop_back();
  return slots;
}

Names::Name& Names::entryOf(Range name) {
  Name*& entry = names_[name.in(text_)];
  if (entry == nullptr) entry = new (arena_) Name{name.in(text_)};
  return *entry;
}

void Names::excuse(Range name) {
  Name& entry = entryOf(name);
  if (!std::exchange(entry.isExcused, true)) excused_.push_back(&entry);
}

void Names::define(Range name, MutableArrayRef<Value> values, Certainty certainty) {
  Name& entry = entryOf(name);
  const uint32_t earlier = entry.binding;
  if (earlier != kNone && earlier >= scopes_.back().firstReserved && certainty == Certainty::Sure &&
      bindings_[earlier].certainty == Certainty::Sure) {
    const Op* definer = values.front().definingOp;
    in_->report(definer != nullptr ? definer : in_->op, FaultKind::Redefinition, name,
                formatted("'{0}' is already defined", entry.spelling))
        .note(bindings_[earlier].values.front().nameRange, "the first definition is here");
    certainty = Certainty::Guessed;  // A later use may mean either.
  }
  entry.binding = bindings_.size();
  bindings_.push_back({&entry, values, earlier, certainty});
}

MutableArrayRef<Value> Names::lookUp(Range name) const {
  const Name* entry = names_.lookup(name.in(text_));
  const uint32_t binding = entry != nullptr ? entry->binding : kNone;
  const bool isVisible = binding != kNone && binding >= scopes_.back().firstVisible;
  return isVisible ? bindings_[binding].values : MutableArrayRef<Value>();
}

void Names::link(Use& use, Value& value) {
  use.value = &value;
  use.nextUse = std::exchange(value.firstUse, &use);
}

void Names::use(Use& use, const ValueRef& ref, Certainty certainty) {
  Name& name = entryOf(ref.name());
  const uint32_t binding = name.binding;
  if (binding != kNone && binding >= scopes_.back().firstVisible) {
    return resolve(use, bindings_[binding], ref.number, certainty);
  }
  WaitingUse waiting{&use, &name, ref.number, certainty};
  // By the time it is known to be undefined, the names around it are out of scope.
  if (certainty == Certainty::Sure && binding == kNone) {
    waiting.nearName = in_->nearName(name.spelling, [&] { return visibleNames(); });
  }
  waitingUses_.push_back(waiting);
}

void Names::resolve(Use& use, const Binding& binding, uint32_t number, Certainty certainty) {
  const bool isSure = certainty == Certainty::Sure && binding.certainty == Certainty::Sure;
  if (number >= binding.values.size()) {
    if (certainty == Certainty::Guessed) return;
    in_->report(use.user, FaultKind::UndefinedValue, use.range,
                formatted("'{0}' does not exist: '{1}' stands for {2}", use.range.in(text_),
                          binding.name->spelling, counted(binding.values.size(), "value")))
        .note(binding.values.front().nameRange, "it is defined here");
    return;
  }
  Value& value = binding.values[number];
  link(use, value);
  if (!use.type || !value.type || use.type == value.type) return;
  if (!isSure) {
    use.user->isBroken = true;
    return;
  }
  const char* pattern = use.typeRange.empty() ? "'{0}' is {1}, but this op takes {2} here"
                                              : "'{0}' is {1}, but is used here as {2}";
  in_->report(use.user, FaultKind::UseTypeMismatch, use.range,
              formatted(pattern, use.range.in(text_), value.type, use.type))
      .note(value.nameRange, formatted("it is defined here as {0}", value.type));
}

void Names::resolveWaitingUses(const Scope& scope) {
  size_t kept = scope.firstWaitingUse;
  for (size_t at = kept; at < waitingUses_.size(); ++at) {
    const WaitingUse& waiting = waitingUses_[at];
    const uint32_t binding = waiting.name->binding;
    if (binding != kNone && binding >= scope.firstBinding) {
      resolve(*waiting.use, bindings_[binding], waiting.number, waiting.certainty);
      if (waiting.certainty == Certainty::Sure && bindings_[binding].certainty == Certainty::Sure) {
        earlyUses_.push_back(waiting.use);
      }
    } else if (scope.kind.isIsolated) {
      reportUndefined(waiting);
    } else {
      waitingUses_[kept++] = waiting;
    }
  }
  waitingUses_.resize(kept);
}

void Names::reportUndefined(const WaitingUse& waiting) {
  if (waiting.certainty == Certainty::Guessed) return;
  Use& use = *waiting.use;
  const Name& state = *waiting.name;
  if (state.isExcused || (state.isInEarlierUnit && scopes_.size() == 1)) {
    use.user->isBroken = true;
    return;
  }
  const StringRef name = waiting.name->spelling;
  Fault& fault =
      in_->report(use.user, FaultKind::UndefinedValue, Range::at(use.range.begin, name.size()),
                  formatted("'{0}' is not defined", name));
  if (state.binding != kNone) {
    fault.message = formatted("'{0}' is defined outside this function or module", name);
    fault.note(bindings_[state.binding].values.front().nameRange, "it is defined here");
  } else if (state.lastClosed.begin > scopes_.back().begin && state.lastClosed < use.range) {
    fault.message += " here";
    fault.note(state.lastClosed, "this definition is visible only inside its own region");
  } else if (waiting.nearName) {
    Cursor::offer(fault, *waiting.nearName);
  }
}

std::vector<StringRef> Names::visibleNames() const {
  constexpr size_t kMostCandidates = 1000;
  std::vector<StringRef> names;
  const auto visible = ArrayRef(bindings_).drop_front(scopes_.back().firstVisible);
  for (const Binding& binding : visible.take_back(kMostCandidates)) {
    names.push_back(binding.name->spelling);
  }
  return names;
}

void Names::defineBlock(Block& block) {
  const StringRef label = block.labelRange.in(text_);
  const auto [first, isNew] = scopes_.back().blocks.try_emplace(label, &block);
  if (isNew) return;
  in_->report(FaultKind::Redefinition, block.labelRange,
              formatted("'{0}' is already defined", label))
      .note(first->second->labelRange, "the first definition is here");
}

void Names::useBlock(Successor& successor, const Op& user, Certainty certainty) {
  branches_.push_back({&successor, &user, certainty});
}

void Names::resolveBranches(const Scope& scope) {
  for (const WaitingBranch& branch : ArrayRef(branches_).drop_front(scope.firstBranch)) {
    const StringRef label = branch.successor->range.in(text_);
    branch.successor->block = scope.blocks.lookup(label);
    if (branch.successor->block != nullptr || branch.certainty == Certainty::Guessed) continue;
    Fault& fault = in_->report(branch.user, FaultKind::UndefinedValue, branch.successor->range,
                               formatted("this region has no block '{0}'", label));
    in_->suggest(fault, label, [&] {
      std::vector<StringRef> labels;
      for (const auto& block : scope.blocks) labels.push_back(block.first);
      return labels;
    });
  }
  branches_.resize(scope.firstBranch);
}

}  // namespace oplens::ir
