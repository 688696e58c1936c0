// Compares ops by what they mean. The numbering of symbols, the order of attributes, docs, and the
// names of operands, loops, symbols and type variables make no difference.
#pragma once

#include <string>
#include <vector>

#include "core/op/structured_op.h"

namespace oplens::spec {

/// One part of an op, as formulas on either side. An empty side lacks the part.
struct Difference {
  std::string part;  ///< "the body", "attribute 'strides'".
  std::string before;
  std::string after;
  Range range;  ///< In the text of the second op; empty if the part has no place of its own.
};

/// A missing shape fits any shape, and a missing default the neutral one: older formats lack them.
/// The formulas use the first op's names for loops and symbols.
std::vector<Difference> compare(const op::StructuredOp& before, const op::StructuredOp& after);

/// Whether two ops of one meaning differ in their doc or in the names of operands or types.
bool differInWording(const op::StructuredOp& before, const op::StructuredOp& after);

}  // namespace oplens::spec
