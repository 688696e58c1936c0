// The constraint of an operand, a result, an attribute, a property or a parameter. Beside what its
// predicate tests, it says how a format reads it, which follows from the C++ class that stores it.
#pragma once

#include <map>
#include <string>

#include "tablegen/ods/predicates.h"

namespace oplens::tablegen::ods {

/// Each method gives what follows the name in an item of the notation, such as `?: c12AB`.
class Constraints {
 public:
  Constraints(const CppClasses& classes, SharedRecords& shared)
      : classes_(classes), shared_(shared), predicates_(classes) {}

  std::string ofValues(Def constraint);
  std::string ofAttribute(Def attribute, Def dialect);
  std::string ofProperty(Def property);
  std::string ofParameter(const DagArgument& parameter, Def dialect);

 private:
  Tests testsOfAttribute(Def attribute, Def dialect);
  Tests testsOfStorage(StringRef cppType, Def dialect);

  const CppClasses& classes_;
  SharedRecords& shared_;
  Predicates predicates_;
  std::map<const llvm::Record*, std::string> ofTypes_;
};

/// The enum of a property that is written `name<a, b>`; null for any other.
Def namedEnumOf(Def property);

}  // namespace oplens::tablegen::ods
