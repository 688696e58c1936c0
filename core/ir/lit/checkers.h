// The FileCheck commands of a test.
#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/StringSet.h>

#include "core/ir/lit/script.h"

namespace oplens::ir::lit {

/// One FileCheck command that takes its directives from this file.
struct Checker {
  Range lines;  ///< Its `RUN` lines.
  Range scope;  ///< The text that it reads: all of it, or one `split-file` part.
  std::vector<std::string> prefixes;
  std::vector<std::string> commentPrefixes;
  std::vector<std::string> givenVariables;  ///< The names after `-D`.
  bool scopesVariables = false;             ///< A `-LABEL` forgets the names without a `$`.
  /// A substitution among its options may add prefixes and variables.
  bool hasUnknownOptions = false;

  /// `FileCheck %s`
  static Checker plain(Range scope);
};

struct Checkers {
  std::vector<Checker> list;
  /// Every prefix that a command names or implies, whatever its program and its file.
  llvm::StringSet<> prefixes;
  /// False if a script or a substitution may run FileCheck in a way that `list` does not show.
  bool areAllKnown = true;
};

Checkers findCheckers(const Script& script, StringRef text);

/// `FileCheck-22`, `%FileCheck` and `bin/filecheck` too.
bool namesFileCheck(StringRef word);
/// Whether the word holds a substitution that only lit's configuration can explain: any but the
/// paths `%s`, `%S`, `%p`, `%t` and `%T`.
bool hasUnknownSubstitution(StringRef word);
/// Whether the command runs a script or a substitution, which may do anything.
bool isOpaque(const Command& command);

}  // namespace oplens::ir::lit
