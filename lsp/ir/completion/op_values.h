// Chooses the operands of an op that is about to be written, and the types of its results.
#pragma once

#include <string>
#include <vector>

#include "lsp/ir/completion/choices.h"
#include "lsp/ir/completion/trial.h"

namespace oplens::lsp {

/// Where an op is to be written.
struct OpSite {
  const ir::File& file;
  const ir::Unit& unit;
  const Scope& scope;
  /// How many results the user has named, as in `%a, %b =`; 0 if there is no `=`.
  unsigned namedResults = 0;
};

struct OpValues {
  struct Value {
    std::string name;  ///< Empty for a result.
    Type type;         ///< Null for a dialect's type that no value in scope has.
    std::string typeText;
  };

  /// By their place in the definition: operands, then results.
  std::vector<std::vector<Value>> groups;
  /// The operands for which nothing in scope would do.
  std::vector<MadeUpValue> madeUp;
  /// For a call: the function.
  const ir::Op* callee = nullptr;
};

/// Chooses only what `pattern` writes. With `inventsValues`, operands may have common types that no
/// value in scope has.
OpValues chooseValues(const ir::OpDefinition& op, StringRef pattern, const OpSite& site,
                      Choices& choices, bool inventsValues);

}  // namespace oplens::lsp
