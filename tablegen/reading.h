// What one expanded text yields. Offsets are in that text.
#pragma once

#include <string>
#include <vector>

#include "core/source/range.h"

namespace oplens::tablegen {

/// One record of docs/definitions.md, with no `source`.
struct Definition {
  std::string text;
  Range nameRange;           ///< Of its `def`; empty for a constraint or an enum.
  bool isUncertain = false;  ///< It loaded only after a repair.
};

struct Trouble {
  Offset offset = 0;
  std::string message;         ///< Empty if it only follows from an earlier trouble.
  bool isLoss = false;         ///< A statement was left out that may have defined an op.
  bool isUnknownName = false;  ///< An unknown name, which a missing include would explain.
};

struct Reading {
  std::vector<Definition> definitions;
  std::vector<Trouble> troubles;

  std::string pack() const;
  static Reading unpack(StringRef bytes);
};

}  // namespace oplens::tablegen
