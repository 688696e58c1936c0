#include "core/ir/lit/bindings.h"

#include <vector>

#include <llvm/ADT/StringMap.h>

namespace oplens::ir::lit {
namespace {

/// Follows the directives of one checker, or with none those that are not read.
class Binder {
 public:
  Binder(const Checker* checker, MutableArrayRef<Variable> variables)
      : checker_(checker), variables_(variables) {
    if (checker == nullptr) return;
    for (const StringRef name : checker->givenVariables) valuesFor(name)[name] = kGiven;
  }

  void run(ArrayRef<Directive> directives) {
    uint32_t next = 0;
    for (const auto [index, directive] : llvm::enumerate(directives)) {
      const uint32_t first = next;
      while (next < variables_.size() && variables_[next].directive == index) ++next;
      if (checker_ != nullptr && !reads(*checker_, directive)) continue;
      // FileCheck looks for a `-NOT` only once it has matched what follows it, which may be a whole
      // group of `-DAG`s.
      if (directive.kind != DirectiveKind::Dag && isInDagGroup_) bindWaiting();
      isInDagGroup_ = directive.kind == DirectiveKind::Dag;
      for (uint32_t i = first; i < next; ++i) {
        if (checker_ == nullptr && directive.isRead && !variables_[i].isDefinition) continue;
        if (directive.kind == DirectiveKind::Not) {
          waiting_.push_back(i);
        } else {
          bind(i);
        }
      }
      if (directive.kind != DirectiveKind::Not && !isInDagGroup_) bindWaiting();
      if (directive.kind == DirectiveKind::Label) forgetLocals();
    }
    bindWaiting();
  }

 private:
  static constexpr uint32_t kGiven = UINT32_MAX;

  llvm::StringMap<uint32_t>& valuesFor(StringRef name) {
    return name.starts_with("$") ? globals_ : locals_;
  }

  void forgetLocals() {
    if (checker_ != nullptr && checker_->scopesVariables) locals_ = llvm::StringMap<uint32_t>();
  }

  void bind(uint32_t index) {
    Variable& variable = variables_[index];
    llvm::StringMap<uint32_t>& values = valuesFor(variable.name);
    if (variable.isDefinition) {
      values[variable.name] = index;
    } else if (const auto value = values.find(variable.name); value == values.end()) {
      if (variable.undefinedIn == nullptr) variable.undefinedIn = checker_;
    } else if (value->second == kGiven) {
      variable.isGiven = true;
    } else {
      tie(variable, value->second);
    }
  }

  static void tie(Variable& use, uint32_t definition) {
    if (!llvm::is_contained(use.definitions, definition)) use.definitions.push_back(definition);
  }

  /// A `-NOT` that passes has matched nothing, so what it defines holds only on its own line.
  void bindWaiting() {
    llvm::StringMap<uint32_t> own;
    for (const uint32_t index : waiting_) {
      Variable& variable = variables_[index];
      const auto last = own.find(variable.name);
      if (variable.isDefinition) {
        own[variable.name] = index;
      } else if (last != own.end() && variables_[last->second].directive == variable.directive) {
        tie(variable, last->second);
      } else {
        bind(index);
      }
    }
    waiting_.clear();
  }

  const Checker* checker_;
  MutableArrayRef<Variable> variables_;
  llvm::StringMap<uint32_t> locals_;
  llvm::StringMap<uint32_t> globals_;
  std::vector<uint32_t> waiting_;  ///< The variables of the `-NOT`s that are not yet looked for.
  bool isInDagGroup_ = false;
};

}  // namespace

void bindVariables(const Checkers& checkers, ArrayRef<Directive> directives,
                   MutableArrayRef<Variable> variables) {
  if (variables.empty()) return;
  for (const Checker& checker : checkers.list) Binder(&checker, variables).run(directives);
  if (llvm::any_of(directives, [](const Directive& directive) { return !directive.isRead; })) {
    Binder(nullptr, variables).run(directives);
  }
}

}  // namespace oplens::ir::lit
