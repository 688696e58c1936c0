#include "tablegen/reading.h"

#include <utility>

#include "tablegen/packing.h"

namespace oplens::tablegen {

std::string Reading::pack() const {
  Packer out;
  out.number(definitions.size());
  for (const Definition& each : definitions) {
    out.text(each.text).number(each.nameRange.begin).number(each.nameRange.end);
    out.number(each.isUncertain);
  }
  for (const Trouble& each : troubles) {
    out.number(each.offset).text(each.message).number(each.isLoss).number(each.isUnknownName);
  }
  return std::move(out.bytes);
}

Reading Reading::unpack(StringRef bytes) {
  Unpacker in{bytes};
  const auto offset = [&] { return static_cast<Offset>(in.number()); };
  Reading reading;
  for (uint64_t left = in.number(); left > 0 && !in.rest.empty(); --left) {
    reading.definitions.push_back({in.text().str(), {offset(), offset()}, in.flag()});
  }
  while (!in.rest.empty()) {
    reading.troubles.push_back({offset(), in.text().str(), in.flag(), in.flag()});
  }
  return reading;
}

}  // namespace oplens::tablegen
