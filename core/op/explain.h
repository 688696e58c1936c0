// What `oplens explain` and hovers say about an op. All text is plain: whoever shows it as
// Markdown escapes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/op/instantiate.h"
#include "core/op/library.h"

namespace oplens::op {

struct Explanation {
  struct Section {
    std::string heading;  ///< "Loops", "Attributes", "Casts", "Releases".
    std::vector<std::string> lines;
  };

  std::string title;  ///< `linalg.matmul`.
  std::string summary;
  std::string formula;  ///< Code, on several lines; may be empty.
  std::vector<Section> sections;
  std::string description;  ///< The one part that is Markdown, from a `.td` file.

  /// For a terminal; ends with a line break.
  std::string str() const;
};

/// As of that release; by default the newest that has the op.
Explanation explain(const BuiltinOp& builtin, std::optional<Release> release = std::nullopt);
/// An op of a spec. `dialect` may be empty.
Explanation explain(const StructuredOp& op, StringRef dialect);
/// One use of an op: its maps, loop sizes, attribute values and casts as they are there.
Explanation explain(const StructuredOp& op, StringRef dialect, const Instance& instance);

}  // namespace oplens::op
