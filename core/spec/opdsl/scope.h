#pragma once

#include <optional>
#include <utility>
#include <vector>

#include <llvm/ADT/StringMap.h>

#include "core/spec/opdsl/builtins.h"
#include "core/spec/opdsl/python_parser.h"
#include "core/spec/opdsl/value.h"

namespace oplens::spec::python {

/// `a = b = value`, `a: T = value` or `a += value`.
struct AssignmentStatement {
  std::vector<Expression> targets;
  Expression value;
  /// Of an augmented assignment: `+=`.
  const Token* augmented = nullptr;
};

/// Nothing if the statement is of another kind. Throws `Refusal`.
std::optional<AssignmentStatement> parseAssignment(ArrayRef<Token> statement);

/// The names of the module, a function or a class, and the values of expressions over them.
class Scope {
 public:
  /// Is told of `tensor[indices] = value`.
  using Store = function_ref<void(const Value& element, const Value& value)>;

  /// The scope of a module. Shorthands can make a short file expand without bound, so each use of
  /// one subtracts its size from `termsLeft`.
  explicit Scope(size_t& termsLeft) : termsLeft_(termsLeft) {}
  static Scope inside(const Scope& outer) {
    Scope scope(outer.termsLeft_);
    scope.outer_ = &outer;
    return scope;
  }

  void bind(StringRef name, Value value) { names_[name] = std::move(value); }
  /// From here on, only running the file would tell what the name holds.
  void forget(StringRef name) { bind(name, {}); }
  /// Marks the lists under the name as unknown, since skipped code mentions it and may change them.
  void spoil(StringRef name) const;

  // These throw `Refusal`.
  Value evaluate(const Expression& expression) const;
  Call argumentsOf(const Expression& call) const;
  void run(const AssignmentStatement& assignment, Store store);

 private:
  const Value* find(StringRef name) const;
  Value lookUp(StringRef name, Range range) const;
  Value compute(const Expression& expression) const;
  void appendItem(const Expression& item, std::vector<Value>& items) const;
  void assign(const Expression& target, const Value& value, Store store);

  size_t& termsLeft_;
  const Scope* outer_ = nullptr;
  llvm::StringMap<Value> names_;
};

}  // namespace oplens::spec::python
