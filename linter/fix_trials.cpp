// All fixes go into one copy of the text, which is read and verified again. The copy leaves out the
// functions that no fix concerns, so a trial costs little in a large file.
#include "linter/fix_trials.h"

#include <cstdint>
#include <string>
#include <utility>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

#include "core/ir/verify/verify.h"
#include "core/source/range_set.h"
#include "linter/fix_batch.h"

namespace oplens::linter {
namespace {

using ir::FaultKind;
using FixSet = llvm::DenseSet<const Fix*>;

struct Trial {
  const Fix* offered = nullptr;  ///< The fix that is being judged.
  const Fix* next = nullptr;     ///< The same, or that of a further fault of the op.
  Range op;
};

/// Where the places of a text are after some edits.
class ShiftedPlaces {
 public:
  explicit ShiftedPlaces(ArrayRef<Edit> edits) {
    for (const Edit& edit : edits) {
      shifts_.emplace_back(edit.range.end, std::ssize(edit.text) - int64_t{edit.range.size()});
    }
    llvm::sort(shifts_);
    for (size_t i = 1; i < shifts_.size(); ++i) shifts_[i].second += shifts_[i - 1].second;
  }

  Range of(Range range) const { return {of(range.begin), of(range.end)}; }

 private:
  Offset of(Offset offset) const {
    const auto next =
        llvm::partition_point(shifts_, [&](auto each) { return each.first <= offset; });
    return static_cast<Offset>(offset + (next == shifts_.begin() ? 0 : next[-1].second));
  }

  std::vector<std::pair<Offset, int64_t>> shifts_;
};

void collectOtherFunctions(const ir::Block& block, const RangeSet& kept,
                           std::vector<const ir::Op*>& others) {
  for (const ir::Op* op : block.ops) {
    if (op->regions.empty() || op->regions[0].blocks.empty()) continue;
    if (op->kind != ir::OpKind::Func) {
      collectOtherFunctions(*op->regions[0].blocks[0], kept, others);
    } else if (!op->isGenericForm && !op->isBroken && !kept.touches(op->range)) {
      others.push_back(op);
    }
  }
}

/// A function that the rest of the text or a fix may name stays, as a declaration.
void dropOtherFunctions(StringRef text, const ir::Unit& unit, const RangeSet& kept,
                        const llvm::StringSet<>& written, FixBatch& batch) {
  llvm::StringSet<> named;
  std::vector<const ir::Op*> others;
  collectOtherFunctions(*unit.body, kept, others);
  ArrayRef<const ir::Op*> ahead = others;
  for (const ir::SymbolMention& mention : unit.symbols) {
    ahead =
        ahead.drop_while([&](const ir::Op* op) { return op->range.end <= mention.range.begin; });
    if (ahead.empty() || !ahead.front()->range.contains(mention.range)) named.insert(mention.name);
  }
  std::vector<Range> dropped;
  for (const ir::Op* function : others) {
    const StringRef name = function->attr("sym_name").asString().value_or("");
    const bool isNamed = named.contains(name) || written.contains(name);
    const Range range = isNamed ? function->regions[0].range : function->range;
    if (!dropped.empty() && text.slice(dropped.back().end, range.begin).ltrim().empty()) {
      dropped.back().end = range.end;
    } else {
      dropped.push_back(range);
    }
  }
  for (const Range range : dropped) batch.offer(Edit::erase(range));
}

Range placeOfOp(const ir::Fault& fault) {
  return fault.op != nullptr ? fault.op->range : fault.range;
}

/// Whether the op would have this fault whichever way another of its faults were fixed.
bool isIndependent(const ir::Fault& fault) {
  return llvm::is_contained({FaultKind::UndefinedValue, FaultKind::UndefinedAlias,
                             FaultKind::UndefinedSymbol, FaultKind::Redefinition},
                            fault.kind);
}

/// The errors that speak against a fix, in the order of their ops.
std::vector<ir::Fault> objectionsIn(const ir::File& file) {
  std::vector<ir::Fault> faults = ir::verify(file);
  std::erase_if(faults, [&](const ir::Fault& fault) {
    return ir::isTolerated(file, fault) || (isIndependent(fault) && fault.fixes.empty());
  });
  llvm::stable_sort(faults,
                    [](const auto& a, const auto& b) { return placeOfOp(a) < placeOfOp(b); });
  return faults;
}

/// The op's own, or that of text which the op no longer takes; not one in its regions.
const ir::Fault* objectionTo(Range op, ArrayRef<ir::Fault> objections) {
  const auto* next = llvm::partition_point(
      objections, [&](const ir::Fault& fault) { return placeOfOp(fault).begin < op.begin; });
  for (; next != objections.end() && placeOfOp(*next).begin < op.end; ++next) {
    const ir::Op* parent = next->op != nullptr ? next->op->parentOp() : nullptr;
    if (parent == nullptr || parent->range.begin < op.begin) return next;
  }
  return nullptr;
}

/// An op shows one fault at a time, so one with several is mended in rounds.
void addSoundFixes(const ir::File& file, ArrayRef<Trial> trials, unsigned roundsLeft,
                   FixSet& sound) {
  if (trials.empty() || roundsLeft == 0) return;
  FixBatch batch;
  std::vector<Trial> applied;
  std::vector<Trial> waiting;
  std::vector<Range> ops;
  for (const Trial& trial : trials) {
    (batch.offer(trial.next->edits) ? applied : waiting).push_back(trial);
    ops.push_back(trial.op);
  }
  addSoundFixes(file, waiting, roundsLeft - 1, sound);
  const RangeSet kept(std::move(ops));
  llvm::StringSet<> written;
  for (const Edit& edit : batch.edits()) written.insert(StringRef(edit.text).ltrim('@').trim('"'));
  for (const ir::Unit& unit : file.units())
    dropOtherFunctions(file.text(), unit, kept, written, batch);

  const std::string text = applyEdits(file.text(), batch.edits());
  const auto fixed = ir::File::parse(text, file.options());
  const std::vector<ir::Fault> objections = objectionsIn(*fixed);
  const ShiftedPlaces shifted(batch.edits());
  std::vector<Trial> unfinished;
  for (const Trial& trial : applied) {
    const Range op = shifted.of(trial.op);
    const ir::Fault* objection = objectionTo(op, objections);
    if (objection == nullptr) {
      sound.insert(trial.offered);
    } else if (!objection->fixes.empty()) {
      unfinished.push_back({trial.offered, &objection->fixes.front(), op});
    }
  }
  addSoundFixes(*fixed, unfinished, roundsLeft - 1, sound);
}

/// Nothing can be said of an op until it parses, and a safe fix of its syntax is the only way
/// there.
bool needsTrial(const ir::Fault& fault, const Fix& fix) {
  return fault.kind != FaultKind::SyntaxError || fix.safety != Safety::Safe;
}

void keepOnly(const FixSet& sound, std::vector<Fix>& fixes) {
  std::vector<Fix> kept;
  for (Fix& fix : fixes) {
    if (sound.contains(&fix)) kept.push_back(std::move(fix));
  }
  fixes = std::move(kept);
}

}  // namespace

void tryFixes(const ir::File& file, std::vector<ir::Fault>& faults,
              std::deque<Diagnostic>& warnings) {
  constexpr unsigned kMostRounds = 6;
  FixSet sound;
  std::vector<Trial> trials;
  for (const ir::Fault& fault : faults) {
    for (const Fix& fix : fault.fixes) {
      if (needsTrial(fault, fix)) {
        trials.push_back({&fix, &fix, placeOfOp(fault)});
      } else {
        sound.insert(&fix);
      }
    }
  }
  for (const Diagnostic& warning : warnings) {
    for (const Fix& fix : warning.fixes) {
      const ir::Op* op = file.opAt(warning.range.begin);
      trials.push_back({&fix, &fix, op != nullptr ? op->range : warning.range});
    }
  }
  addSoundFixes(file, trials, kMostRounds, sound);

  for (Diagnostic& warning : warnings) keepOnly(sound, warning.fixes);
  const bool isPinned = file.options().target.value_or(Release::Main) != Release::Main;
  for (ir::Fault& fault : faults) {
    keepOnly(sound, fault.fixes);
    if (!fault.fixes.empty() || (isPinned && fault.doubt == ir::Doubt::LaterRelease)) {
      fault.doubt = ir::Doubt::None;
    }
  }
}

}  // namespace oplens::linter
