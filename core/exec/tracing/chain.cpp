#include "core/exec/tracing/chain.h"

#include <algorithm>

#include "core/exec/structured/trace.h"
#include "core/ir/value_name.h"
#include "core/source/text.h"

namespace oplens::exec {

const NumberedData* ChainBuilder::dataWith(Stamp stamp) const {
  const auto* next = std::ranges::upper_bound(data_, stamp, {}, &NumberedData::first);
  if (next == data_.begin()) return nullptr;
  const NumberedData& data = *std::prev(next);
  return stamp - data.first < static_cast<Stamp>(View{.shape = data.shape}.count()) ? &data
                                                                                    : nullptr;
}

bool ChainBuilder::isComputed(Stamp stamp) const {
  return stamp >= kFirstNumbered && stamp != kMixedStamp && dataWith(stamp) == nullptr;
}

std::string ChainBuilder::describe(const ir::Op& op) const {
  return formatted("{0} on line {1}", op.name, lines_.lineOf(op.nameRange.begin) + 1);
}

std::string ChainBuilder::nameOf(const ir::Value* value) const {
  return value != nullptr ? ir::valueName(file_.text(), *value) : "";
}

void ChainBuilder::add(const Computation& computation) {
  positions_[computation.result.scalar.stamp] = computations_.size();
  missing_.erase(computation.result.scalar.stamp);
  computations_.push_back(computation);
  for (const Place& source : computation.sources) {
    const Stamp stamp = source.scalar.stamp;
    if (isComputed(stamp) && !positions_.contains(stamp)) missing_.insert(stamp);
  }
}

std::vector<Trace::Link> ChainBuilder::links() const {
  std::vector<Trace::Link> links;
  for (const Computation& computation : computations_) {
    const Place& result = computation.result;
    Trace::Link& link = links.emplace_back();
    link.element = TracedElement{nameOf(result.value), result.index}.str();
    link.value = tracedText(result.scalar);
    link.op = describe(*computation.op);
    link.range = computation.op->nameRange;
    for (const Computation::Counter& counter : computation.iteration) {
      link.iteration.emplace_back(nameOf(counter.variable), counter.value);
    }
    for (const Place& source : computation.sources) {
      link.sources.push_back(sourceOf(source, *computation.op));
    }
    link.omittedSources = computation.omittedSources;
  }
  return links;
}

Trace::Source ChainBuilder::sourceOf(const Place& place, const ir::Op& user) const {
  const std::string name = nameOf(place.value);
  Trace::Source source{.element = name.empty() ? "" : TracedElement{name, place.index}.str(),
                       .value = tracedText(place.scalar)};
  const Stamp stamp = place.scalar.stamp;
  if (const auto known = positions_.find(stamp); known != positions_.end()) {
    source.link = known->second;
  } else if (const NumberedData* data = dataWith(stamp)) {
    source.input = data->input;
    source.index = data->indexOf(stamp);
    if (data->value == place.value) return source;
    source.origin = TracedElement{nameOf(data->value), source.index}.str();
    if (data->input) source.origin.insert(0, "input ");
  } else if (stamp != 0 && stamp < kFirstNumbered) {
    // An induction variable has no stamp, and takes that of the op that first stores it.
    const ir::Op* writer = file_.opAt(static_cast<Offset>(stamp));
    const bool isPlain =
        writer == &user || (place.value != nullptr && writer == place.value->definingOp);
    if (writer != nullptr && !isPlain) source.origin = describe(*writer);
  }
  return source;
}

}  // namespace oplens::exec
