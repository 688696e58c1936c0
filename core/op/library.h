// The ops of the Linalg dialect in every release, from the data in core/op/library/. An op's
// formula is parsed when it is first asked for. All of this is safe to use from several threads.
#pragma once

#include <cstdint>
#include <forward_list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/op/structured_op.h"

namespace oplens::op {

/// What to write for an op in the releases that have dropped it.
struct Replacement {
  /// With its dialect; empty if no single op replaces it.
  StringRef op;
  /// Changing the name is all it takes, in a release that has `op`.
  bool isRename = false;
  /// Completes "use ...": "linalg.matmul with the two inputs swapped".
  StringRef advice;
};

class BuiltinOp {
 public:
  enum class Form : uint8_t {
    Formula,  ///< `definitionIn` gives it.
    Derived,  ///< Its maps follow from its operands and attributes: see derived.h.
    Other,    ///< Not a structured op, or one with no model here.
  };

  BuiltinOp() = default;
  BuiltinOp(BuiltinOp&&) = default;
  BuiltinOp& operator=(BuiltinOp&&) = default;

  StringRef name;     ///< Without `linalg.`.
  StringRef summary;  ///< On one line.
  Form form = Form::Other;
  ReleaseSet releases;
  /// For an op with no formula, a few lines in its place; they are shown and never parsed.
  StringRef sketch;
  SmallVector<StringRef, 2> changes;  ///< What differs between releases, in sentences.
  std::optional<Replacement> replacement;

  /// As it is in that release, or else in the nearest one that has the op. It lives as long as
  /// the program. Null unless the form is `Formula`.
  const StructuredOp* definitionIn(Release release) const;
  /// Of the attributes that the op defines in that release, `indexing_maps` included.
  std::vector<StringRef> attributeNames(Release release) const;

 private:
  friend class LibraryReader;

  struct Version {
    ReleaseSet releases;
    StringRef formula;
    std::once_flag parsed;
    std::unique_ptr<const StructuredOp> definition;
  };

  const StructuredOp& parse(Version& version) const;

  StringRef interface_;
  StringRef trait_;
  ReleaseSet traitReleases_;
  SmallVector<StringRef, 2> attributes_;
  std::vector<std::unique_ptr<Version>> versions_;
  /// Texts that span lines in the data, as the members above show them.
  std::forward_list<std::string> rewrapped_;
};

/// Sorted by name.
ArrayRef<BuiltinOp> builtinOps();
/// By its name in any release, with or without `linalg.`; null if there is none.
const BuiltinOp* findBuiltinOp(StringRef name);

}  // namespace oplens::op
