#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/ir/dialect/catalog.h"

namespace oplens::tablegen {

/// By their paths below `/p`.
using Files = std::map<std::string, std::string>;

/// What some texts teach, given MLIR's includes. It expects the catalog to have no mistake.
struct Lesson {
  explicit Lesson(const Files& files,
                  std::chrono::milliseconds timeLimit = std::chrono::minutes(1));
  /// One file, `d.td`, with `kDialectOpening` before the text.
  static Lesson of(const std::string& text);

  const ir::OpDefinition& op(StringRef name) const;
  /// Each with a `?` if it is uncertain.
  std::vector<std::string> opNames() const;
  /// One field of the record with this first line; "(none)" if it lacks the field.
  std::string field(StringRef record, StringRef key) const;

  std::string text;
  std::unique_ptr<ir::Catalog> catalog;
  /// `d.td:3:5: message`, with `loss: ` before the message of a loss.
  std::vector<std::string> notices;
};

}  // namespace oplens::tablegen
