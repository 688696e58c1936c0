// Joins what the units yield into the text of one catalog.
#pragma once

#include <string>
#include <vector>

#include "core/source/line_index.h"
#include "tablegen/reading.h"
#include "tablegen/sources.h"

namespace oplens::tablegen {

/// Something that did not load, or loaded only after a repair.
struct Notice {
  std::string path;
  Position position;  ///< Its column counts characters.
  std::string message;
  bool isLoss = false;  ///< Ops may be missing because of it.
};

struct Learned {
  std::string catalog;  ///< In the notation of docs/definitions.md.
  std::vector<std::string> dialects;
  std::vector<Notice> notices;  ///< By file and position.
};

/// Whether to keep a record: a `dialect`, an `op`, a `type` or an `attribute`.
using RecordFilter = function_ref<bool(StringRef kind, StringRef dialect, const SourceFile& file)>;

Learned merge(ArrayRef<Unit> units, ArrayRef<Reading> readings, RecordFilter keeps);

}  // namespace oplens::tablegen
