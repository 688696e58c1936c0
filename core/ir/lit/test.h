// A file as lit and FileCheck read it.
//
//     // RUN: mlir-opt %s | FileCheck %s -DTYPE=f32    two commands; the second is a checker
//     // CHECK: %[[A:.*]] = arith.addf                 a directive that defines the variable A
//     // CHECK-NEXT: return %[[A]] : [[TYPE]]          one that uses A, and TYPE from `-D`
//     // FOLD: return                                  one that no checker reads
//
// A checker is one FileCheck command. lit and FileCheck read lines and know nothing of IR, so this
// needs the text alone. The comments for `--verify-diagnostics` are in expectations.h.
#pragma once

#include <cstdint>
#include <vector>

#include "core/ir/lit/checkers.h"
#include "core/ir/lit/directive.h"
#include "core/ir/lit/pattern.h"
#include "core/ir/lit/script.h"

namespace oplens::ir::lit {

struct Directive {
  StringRef prefix;
  DirectiveKind kind = DirectiveKind::Plain;
  bool isLiteral = false;
  /// Whether a checker reads it. If not, it opens a comment and only looks like a directive.
  bool isRead = false;
  Range head;     ///< `CHECK-NEXT{LITERAL}:`
  Range pattern;  ///< Without the blanks around it.
  std::vector<Piece> pieces;
};

/// One definition or use of a variable.
struct Variable {
  StringRef name;  ///< With its `$`, if it has one.
  Range range;     ///< Of the name.
  bool isDefinition = false;
  bool isNumeric = false;
  uint32_t directive = 0;  ///< An index into `directives()`.
  /// What a use means, as indices into `variables()`. Checkers with different prefixes may each
  /// see another definition.
  SmallVector<uint32_t, 1> definitions;
  /// For a use: some checker has it from `-D`.
  bool isGiven = false;
  /// For a use: a checker that reads it and has no value for it, or null.
  const Checker* undefinedIn = nullptr;
};

/// What to make of a text that has no `RUN` line.
enum class WithoutRunLine : uint8_t { ReadNothing, AssumeFileCheck };

/// The text must outlive the test.
class Test {
 public:
  explicit Test(StringRef text, WithoutRunLine withoutRunLine = WithoutRunLine::ReadNothing);
  Test(const Test&) = delete;
  Test& operator=(const Test&) = delete;

  const Script& script() const { return script_; }
  const Checkers& checkers() const { return checkers_; }
  /// In the order of the text, at most one a line.
  ArrayRef<Directive> directives() const { return directives_; }
  /// In the order of their directives.
  ArrayRef<Variable> variables() const { return variables_; }

  /// The directive whose head or pattern touches the offset, or null.
  const Directive* directiveAt(Offset offset) const;
  /// The variable whose name touches the offset, or null.
  const Variable* variableAt(Offset offset) const;
  /// All that must be renamed with it, itself included: its definitions, their uses, the other
  /// definitions of those, and so on.
  std::vector<const Variable*> occurrencesOf(const Variable& variable) const;
  /// The definitions that a use at the offset, which lies in the directive, could mean: the last
  /// of each name.
  std::vector<const Variable*> visibleAt(const Directive& directive, Offset offset) const;

 private:
  void readLine(StringRef text, StringRef line);
  void addDirective(StringRef text, StringRef rest, const Head& head, bool isRead);

  Script script_;
  Checkers checkers_;
  std::vector<Directive> directives_;
  std::vector<Variable> variables_;
};

bool reads(const Checker& checker, const Directive& directive);

}  // namespace oplens::ir::lit
