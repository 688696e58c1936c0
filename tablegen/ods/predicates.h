// From a predicate, which is a tree of C++ snippets about `$_self`, to tests. For example
//
//   And<[CPred<"isa<TensorType>($_self)">, CPred<"cast<ShapedType>($_self).getRank() >= 1">]>
//
// gives `tensor, rank(atLeast(1))`. A snippet that is not understood gives `unknown`.
#pragma once

#include <map>

#include "tablegen/ods/cpp_classes.h"

namespace oplens::tablegen::ods {

class Predicates {
 public:
  explicit Predicates(const CppClasses& classes) : classes_(classes) {}

  const Tests& testsOf(Def predicate);

 private:
  Tests translate(Def predicate);
  Tests ofLambda(Def concatenation);
  Tests ofExpression(StringRef code) const;
  /// `ofResult`, if given, tests what the expression gives; else the expression is a condition.
  Tests ofSelf(StringRef code, const Tests* ofResult) const;
  Tests ofCalls(StringRef calls, StringRef castClass, const Tests* ofResult) const;
  Tests ofClasses(StringRef names) const;

  const CppClasses& classes_;
  std::map<const llvm::Record*, Tests> known_;
};

}  // namespace oplens::tablegen::ods
