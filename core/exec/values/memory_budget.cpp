#include "core/exec/values/memory_budget.h"

#include <algorithm>
#include <array>
#include <string>

#include "core/exec/stop.h"

namespace oplens::exec {
namespace {

std::string bytesText(double bytes) {
  static constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  std::string number = formatted("{0:f1}", bytes);
  if (number.ends_with(".0")) number.resize(number.size() - 2);
  return number + " " + kUnits[unit];
}

}  // namespace

bool MemoryBudget::take(uint64_t bytes) {
  if (bytes > limit - used) return false;
  used += bytes;
  peak = std::max(peak, used);
  return true;
}

void MemoryBudget::require(uint64_t bytes, Range where, StringRef what) {
  if (!take(bytes)) refuse(where, what, static_cast<double>(bytes));
}

void MemoryBudget::refuse(Range where, StringRef what, double bytes) const {
  const auto most = static_cast<double>(limit);
  const auto inUse = static_cast<double>(used);
  const std::string beside = bytes > most ? "" : " beside the " + bytesText(inUse) + " in use";
  const std::string reason = bytes + inUse > most ? "which passes the memory limit of " +
                                                        bytesText(most) + "; --max-memory raises it"
                                                  : "which this machine cannot give";
  throw Stop{Stop::Kind::Limit, where,
             formatted("{0} needs {1}{2}, {3}", what, bytesText(bytes), beside, reason)};
}

}  // namespace oplens::exec
