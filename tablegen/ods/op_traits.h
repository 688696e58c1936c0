// What an op's traits and interfaces say of it, in the notation.
#pragma once

#include <string>
#include <vector>

#include "tablegen/ods/cpp_classes.h"

namespace oplens::tablegen::ods {

/// An operand, a result or an attribute.
struct OpMember {
  std::string name;
  std::string constraint;  ///< As `Constraints` gives it.

  bool isSingle() const { return constraint.starts_with(":"); }
  bool isList() const { return constraint.starts_with("*"); }
};

struct OpMembers {
  std::vector<OpMember> operands;
  std::vector<OpMember> results;
  std::vector<OpMember> attributes;

  bool has(StringRef name) const;
};

class OpTraits {
 public:
  OpTraits(Def op, const OpMembers& members, const CppClasses& classes);

  std::vector<std::string> traits() const;
  std::vector<std::string> typeRelations() const;
  std::vector<std::string> parents() const;
  /// What holds for each of its regions, as terms.
  Tests regionTerms() const;
  std::string defaultDialect() const;

 private:
  void add(Def trait);
  bool has(StringRef cppName) const { return llvm::is_contained(cppNames_, cppName); }
  /// `A,B` for `name<A, B>::Impl`; empty if the op lacks that trait.
  StringRef argumentsOf(StringRef name) const;
  std::string implicitTerminator() const;
  void addRelationsIn(Def predicate, std::vector<std::string>& relations) const;

  Def op_;
  const OpMembers& members_;
  const CppClasses& classes_;
  std::vector<Def> all_;  ///< With lists and base interfaces expanded.
  std::vector<std::string> cppNames_;
};

}  // namespace oplens::tablegen::ods
