// Writes the notation of docs/definitions.md.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tablegen/ods/def.h"

namespace oplens::tablegen::ods {

/// Tests that must all hold. An empty list admits anything.
using Tests = std::vector<std::string>;

inline constexpr const char* kUnknown = "unknown";

/// Adds those that the list lacks.
void addTests(Tests& to, const Tests& more);
Tests anyOf(ArrayRef<Tests> choices);
/// `name(tests...)`, or the bare name.
std::string applied(StringRef name, const Tests& tests);
/// `name("text")`.
std::string appliedToText(StringRef name, StringRef text);
/// The first of the tests that has this name; empty if there is none.
StringRef findTest(const Tests& tests, StringRef name);

/// On one line, with single blanks.
std::string oneLine(StringRef text);
std::string listField(StringRef key, ArrayRef<std::string> items);
/// The first line of a record, its summary and its description.
std::string openRecord(StringRef kind, StringRef name, Def def);

/// The `constraint` and `enum` records that other records name. A name is a hash of the content,
/// so that the records of several units can be merged.
class SharedRecords {
 public:
  /// Gives the record's name.
  std::string constraint(const Tests& tests, StringRef summary);
  /// Gives the test `enum(NAME)`.
  std::string enumeration(Def info);

  const std::map<std::string, std::string>& byName() const { return records_; }

 private:
  std::string add(StringRef kind, const std::string& fields);

  std::map<std::string, std::string> records_;
  std::map<const llvm::Record*, std::string> enums_;
};

}  // namespace oplens::tablegen::ods
