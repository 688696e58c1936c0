// What a project's own variant of the format declares. `Schema` applies it to a generation.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/op/structured_op.h"
#include "core/spec/vocabulary.h"

namespace oplens::spec {

struct Fork {
  struct Keys {
    Place place = Place::Document;
    std::vector<std::pair<std::string, std::string>> renamed;  ///< From upstream's spelling.
    std::vector<std::string> added;
    std::vector<std::string> removed;
    std::vector<std::string> required;
  };

  struct AttributeKind {
    std::string name;
    std::vector<std::string> values;
    bool usedByBody = true;
  };

  struct FunctionKind {
    std::string name;
    unsigned arity = 1;
    bool takesTypeVar = false;
    std::vector<std::string> attributeKinds;
    /// Without it the result has the type of `type_var`, or else that of the operands.
    std::optional<ScalarType> result;
    std::string hook;  ///< The C++ function that generated ops call for every function of the kind.
  };

  struct Function {
    std::string name;
    FnDomain domain = FnDomain::Any;
    /// Without it, a name that upstream has keeps upstream's meaning.
    std::optional<op::Expr> formula;
    std::string hook;  ///< The C++ function that generated ops call for it.
  };

  struct FunctionSet {
    std::string kind;
    bool replacesUpstream = false;
    std::vector<Function> functions;
  };

  std::optional<Generation> generation;  ///< Without it each document shows its own.
  std::string tagPrefix = "Linalg";
  std::vector<Keys> keys;
  bool attributeList = false;  ///< A function names a list of attributes.
  std::vector<AttributeKind> attributeKinds;
  std::vector<FunctionKind> functionKinds;
  std::vector<FunctionSet> functionSets;
  std::vector<std::string> implements;
  std::vector<std::string> defines;
};

}  // namespace oplens::spec
