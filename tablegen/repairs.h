// TableGen stops at its first error. To get past it, the text is changed and parsed again:
//
//   an unknown name, as a newer MLIR's interface   a stand-in is declared for it
//   a `let` of an unknown field                    every such `let` is blanked
//   anything else                                  the statement is blanked
#pragma once

#include <map>
#include <string>
#include <vector>

#include <llvm/ADT/StringSet.h>

#include "tablegen/parser.h"
#include "tablegen/reading.h"

namespace oplens::tablegen {

class Repairs {
 public:
  explicit Repairs(Statements& statements)
      : statements_(statements), states_(statements.size(), State::Intact) {}

  /// False if there is nothing left to try.
  bool repair(const ParseError& error);
  /// Leaves out the statement and those that derive from it.
  void drop(const ParseError& error);
  /// Leaves out all that follows too.
  void dropTheRest(const ParseError& error);
  /// Marks the statement as uncertain, after an error that did not stop TableGen.
  void distrust(const ParseError& error);

  /// The stand-ins to declare before each statement.
  std::vector<std::string> preambles() const;
  /// For each statement, whether it was changed or rests on one that was.
  std::vector<bool> uncertainty() const;
  std::vector<Trouble> troubles() const;

 private:
  enum class State : uint8_t { Intact, Changed, Dropped };
  struct StandIn {
    size_t firstUse = 0;
    size_t kind = 0;
    size_t kindsTried = 1;
    bool isHopeless = false;
  };

  bool addStandIn(StringRef name, const ParseError& error);
  bool tryAnotherStandIn(const ParseError& error);
  bool blankArguments(StringRef name, size_t from);
  bool blankLets(StringRef field, size_t from);
  bool dropDerived(StringRef name, size_t from);
  void dropStatement(size_t index);
  void reportName(StringRef name, const ParseError& error, StringRef consequence);

  Statements& statements_;
  std::vector<State> states_;
  std::map<std::string, StandIn, std::less<>> standIns_;
  std::string lastStandIn_;
  /// For each dropped statement that is no class, its first name. It is taken for a lost op unless
  /// another statement uses it.
  std::vector<std::pair<size_t, std::string>> dropped_;
  llvm::StringSet<> explained_;  ///< Names and messages that need no further message.
  std::vector<Trouble> troubles_;
};

}  // namespace oplens::tablegen
