// Resolves the names of values and blocks, scope by scope.
#pragma once

#include <cstdint>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Allocator.h>

#include "core/ir/parse/cursor.h"
#include "core/ir/parse/spelling_map.h"

namespace oplens::ir {

/// `%x` or `%x#1`, as written.
struct ValueRef {
  Range range;
  Offset nameEnd = 0;
  uint32_t number = 0;

  Range name() const { return {range.begin, nameEnd}; }
};

/// Whether a name's role comes from the grammar, or is a guess about text that was only skimmed.
/// No fault rests on a guess.
enum class Certainty : uint8_t { Sure, Guessed };

struct ScopeKind {
  bool isIsolated = false;  ///< It sees no outer value, like a function or a module.
  bool mayShadow = false;   ///< Its op's C++ may let it define outer names anew.
};

class Names {
 public:
  explicit Names(StringRef text) : text_(text) {}

  void startUnit(Cursor& in);
  void finishUnit();
  void open(ScopeKind kind);
  /// The number of slots taken, for an isolated scope.
  uint32_t close();

  /// Whether no value is in scope, and no use waits for one.
  bool isEmpty() const { return bindings_.empty() && waitingUses_.empty(); }
  void assignSlot(Value& value) { value.slot = nextSlot_++; }
  void define(Range name, MutableArrayRef<Value> values, Certainty certainty = Certainty::Sure);
  /// Empty if the name is not in scope.
  MutableArrayRef<Value> lookUp(Range name) const;
  /// The name may have been defined in text that could not be read.
  void excuse(Range name);
  void use(Use& use, const ValueRef& ref, Certainty certainty);
  static void link(Use& use, Value& value);

  void defineBlock(Block& block);
  void useBlock(Successor& successor, const Op& user, Certainty certainty);

  /// The uses that came before their definitions in the text.
  ArrayRef<const Use*> earlyUses() const { return earlyUses_; }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Name {
    StringRef spelling;
    uint32_t binding = kNone;
    Range lastClosed;  ///< The latest definition whose region has ended.
    bool isExcused = false;
    bool isInEarlierUnit = false;
  };

  struct Binding {
    Name* name;
    MutableArrayRef<Value> values;
    uint32_t shadowed;
    Certainty certainty;
  };
  struct WaitingUse {
    Use* use;
    Name* name;
    uint32_t number;
    Certainty certainty;
    std::optional<StringRef> nearName;
  };
  struct WaitingBranch {
    Successor* successor;
    const Op* user;
    Certainty certainty;
  };
  struct Scope {
    ScopeKind kind;
    uint32_t firstBinding = 0;
    uint32_t firstVisible = 0;   ///< Bindings before it lie outside the nearest isolated scope.
    uint32_t firstReserved = 0;  ///< Bindings before it may be shadowed.
    uint32_t outerSlots = 0;
    size_t firstWaitingUse = 0;
    size_t firstBranch = 0;
    size_t firstExcused = 0;
    Offset begin = 0;
    llvm::SmallDenseMap<StringRef, Block*, 2> blocks{0};
  };

  Name& entryOf(Range name);
  void resolve(Use& use, const Binding& binding, uint32_t number, Certainty certainty);
  void resolveWaitingUses(const Scope& scope);
  void resolveBranches(const Scope& scope);
  void reportUndefined(const WaitingUse& waiting);
  std::vector<StringRef> visibleNames() const;

  StringRef text_;
  Cursor* in_ = nullptr;
  llvm::BumpPtrAllocator arena_;
  SpellingMap<Name*> names_;
  std::vector<Binding> bindings_;
  std::vector<Scope> scopes_;
  std::vector<WaitingUse> waitingUses_;
  std::vector<WaitingBranch> branches_;
  std::vector<const Use*> earlyUses_;
  std::vector<Name*> excused_;
  uint32_t nextSlot_ = 0;
};

}  // namespace oplens::ir
