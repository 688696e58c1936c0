// What the generated code calls a dialect and its parts.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/file_settings.h"
#include "core/spec/schema.h"

namespace oplens::spec::codegen {

/// The type of a function attribute: one of Linalg's enums, or one that the dialect gets.
struct Enum {
  std::string className;  ///< `RoundMode`; its attribute is `RoundModeAttr`.
  std::string mnemonic;   ///< The `round_mode` of `#my.round_mode<floor>`.
  bool isLinalgs = false;
  std::vector<std::string> values;  ///< As the spec spells them; empty for one of Linalg's.

  /// As it is named inside an op's class.
  std::string cppName() const { return (isLinalgs ? "::mlir::linalg::" : "") + className; }
  /// The enumerator for a value.
  static std::string symbolOf(StringRef value);
  /// How IR spells a value: `FLOOR` is `floor`, unless that would clash with another value.
  std::string keywordOf(StringRef value) const;
};

struct Dialect {
  explicit Dialect(const FileSettings& settings);

  /// Nothing for a boolean.
  std::optional<Enum> enumOf(const op::Attribute& attribute) const;
  /// The namespace of the helpers, below `mlir`.
  std::string supportNamespace() const { return "oplens_" + StringRef(prefix).lower(); }
  std::string qualifiedSupport() const { return "::mlir::" + supportNamespace(); }
  std::string guard() const { return StringRef(supportNamespace()).upper(); }

  Schema schema;
  std::string name;
  std::string prefix;  ///< The `Dsp` of `Dsp_Dialect`.
  OdsNames names;      ///< With the defaults filled in.
  /// The generated files define the dialect itself, since the project has no ODS for it.
  bool isGenerated = false;
  /// Nothing names a dialect, so the ops take the place of Linalg's own.
  bool isLinalg = false;
};

}  // namespace oplens::spec::codegen
