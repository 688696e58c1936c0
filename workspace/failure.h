#pragma once

#include <optional>
#include <string>

#include "core/source/line_index.h"

namespace oplens::workspace {

/// A file or a configuration that cannot be used.
struct Failure {
  std::string path;
  std::string message;
  std::optional<Position> position;  ///< Its column counts characters.
  bool isPastLimit = false;
  bool isUnreadable = false;  ///< It is bytecode, not UTF-8 or the like.

  /// Whether the input is at fault, as opposed to the disk or the configuration.
  bool isInputAtFault() const { return isPastLimit || isUnreadable; }

  /// `path:line:column: error: message`.
  std::string str() const {
    if (!position) return formatted("{0}: error: {1}", path, message);
    return formatted("{0}:{1}:{2}: error: {3}", path, position->line + 1, position->column + 1,
                     message);
  }
};

}  // namespace oplens::workspace
