// Has TableGen read each unit, in child processes, several at a time.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tablegen/reading.h"
#include "tablegen/sources.h"

namespace oplens::tablegen {

struct ReadOptions {
  /// Processor time for one parse. The largest of upstream's dialects needs a twentieth of it.
  std::chrono::milliseconds timeLimit = std::chrono::seconds(4);
  // A cache of readings by the unit's text. Both functions may be empty.
  std::function<std::optional<std::string>(StringRef text)> recall;
  std::function<void(StringRef text, StringRef packedReading)> keep;
};

/// One reading for each unit. Nothing if the system does not let a child process run.
std::optional<std::vector<Reading>> readUnits(ArrayRef<Unit> units, const ReadOptions& options);

}  // namespace oplens::tablegen
