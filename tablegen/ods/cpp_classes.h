// What the name of a C++ class means: a builtin type or attribute, or the class that a record
// generates. ODS refers to types, attributes, enums and ops this way.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringMap.h>

#include "tablegen/ods/notation_writer.h"

namespace oplens::tablegen::ods {

class CppClasses {
 public:
  CppClasses(ArrayRef<Def> defs, SharedRecords& shared);

  /// The record that generates the class; null if none does, or several might. A name in a record
  /// of `dialect` is looked up in its namespace first.
  Def find(StringRef name, Def dialect = {}) const;
  /// What `isa` of the class tests. Nothing for a class that is written by hand.
  std::optional<Tests> testsFor(StringRef name, Def dialect = {}) const;
  /// The name in IR of the op with this class; empty if it is not known.
  std::string opNamed(StringRef name, Def dialect) const;
  /// The type that a `builderCall` builds, as IR writes it; empty if that is not known.
  std::string typeBuiltBy(StringRef code) const;

 private:
  struct Class {
    std::string qualifiedName;  ///< With a leading `::`.
    Def def;
  };

  void add(StringRef space, StringRef name, Def def);
  std::string onlyTypeOf(StringRef className) const;

  SharedRecords& shared_;
  llvm::StringMap<std::vector<Class>> byLastName_;
};

/// `f8E5M2` for the `Float8E5M2` of a class, and `f32` for the `F32` of a method; or empty.
std::string floatNamed(StringRef word);
/// The class that a constraint, a parameter or a property names in its record.
std::string cppTypeOf(Def def);

}  // namespace oplens::tablegen::ods
