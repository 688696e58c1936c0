// What each side takes and gives, and which of AFTER's outputs stands for which of BEFORE's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/affine/affine_map.h"
#include "core/exec/evaluate.h"

namespace oplens::exec::comparing {

/// A parameter or a result.
struct Port {
  std::string type;
  ScalarType element;
  Indices shape;  ///< May hold `kDynamic`.
  bool isRanked = true;
  bool isMemRef = false;
  /// The output operand of an op.
  bool isDestination = false;
  /// For a result: the parameter that it is an updated copy of, if the IR clearly shows one.
  std::optional<unsigned> updates;

  bool fits(const Port& other) const;
};

struct Signature {
  std::vector<Port> parameters;
  std::vector<Port> results;
  /// For an op of a spec: the indexing map of each parameter.
  std::vector<AffineMap> maps;

  /// `(tensor<4xf32>, f32) -> tensor<4xf32>`.
  std::string str() const;
};

/// Throws `Stop` if it has a type whose values cannot be made.
Signature signatureOfFunction(const Subject& function, const Request& request);
/// With the element types and ranks that a dry run of the request gave, and every size left open.
Signature signatureOfDefinition(const Subject& definition, const Request& request,
                                const Outcome& dryRun);

/// A result, or the contents of an argument when the call is over.
struct Place {
  bool isResult = true;
  unsigned position = 0;

  friend bool operator==(Place, Place) = default;
};

struct Link {
  Place before;
  Place after;
};

/// All that BEFORE's caller can see, each with the place where AFTER has it.
using Matching = std::vector<Link>;

/// The ways in which bufferization, or its reverse, could have turned the one signature into the
/// other, the likeliest first. Arguments keep their positions. A result stays a result, moves to a
/// new parameter at the end, or is dropped because an argument now holds it.
std::vector<Matching> matchingsOf(const Signature& before, const Signature& after);

}  // namespace oplens::exec::comparing
