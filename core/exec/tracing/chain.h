// Turns computations into the chain that a user reads: from the traced element back to the inputs,
// the latest computation first.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "core/exec/outcome.h"
#include "core/exec/tracing/computation.h"
#include "core/ir/file.h"
#include "core/source/line_index.h"

namespace oplens::exec {

class ChainBuilder {
 public:
  /// `data` is in the order of its stamps, and must outlive this.
  ChainBuilder(const ir::File& file, ArrayRef<NumberedData> data)
      : file_(file), lines_(file.text()), data_(data) {}

  /// The input or the constant that has an element with this stamp, if any.
  const NumberedData* dataWith(Stamp stamp) const;
  bool isComputed(Stamp stamp) const;
  /// `arith.addi on line 4`.
  std::string describe(const ir::Op& op) const;
  std::string nameOf(const ir::Value* value) const;

  /// Appends a link. Each of its computed sources that the chain lacks is added to `missing()`.
  void add(const Computation& computation);
  const std::set<Stamp>& missing() const { return missing_; }
  size_t size() const { return computations_.size(); }
  std::vector<Trace::Link> links() const;

 private:
  Trace::Source sourceOf(const Place& place, const ir::Op& user) const;

  const ir::File& file_;
  const LineIndex lines_;
  const ArrayRef<NumberedData> data_;
  std::vector<Computation> computations_;
  std::map<Stamp, size_t> positions_;
  std::set<Stamp> missing_;
};

}  // namespace oplens::exec
