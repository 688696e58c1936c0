#pragma once

#include <cstdint>
#include <optional>

#include "core/source/diagnostic.h"
#include "core/source/language.h"
#include "core/types/release.h"

namespace oplens::linter {

class Reporter;
struct IrContext;
struct OpContext;
struct SpecContext;

/// The ops of IR that a rule visits. Each set but the last lies within the one before.
enum class Ops : uint8_t {
  /// All that parse, known or not, and with or without faults.
  Any,
  /// Those that have a definition, wherever it comes from, and no fault in them or their bodies.
  /// A module of functions is not among them.
  Sound,
  /// Those whose attributes are all known by name: `Linalg`, learned ops and vector ops.
  LinalgOrLearned,
  /// Linalg's, and those of registered specs.
  Linalg,
  /// Those that have loops over `ins` and `outs`.
  Structured,
  /// The sound ones that take indices or sizes for a tensor, a memref or a vector.
  Indexing,
};

/// All there is to know about a rule. `oplens explain`, the rules page and a test of the examples
/// are made from this record.
struct Rule {
  StringRef name;
  Severity severity = Severity::Error;
  StringRef summary;  ///< One sentence: what it reports.
  StringRef why;      ///< A short paragraph: what goes wrong otherwise.
  StringRef fix;      ///< One sentence on its quick fix; empty if it has none.
  StringRef bad;      ///< A whole file that draws this rule and no other.
  StringRef good;     ///< The same, mended: it draws nothing.
  /// The target that the examples need, if any.
  std::optional<Release> exampleRelease;
  /// The language of the examples, if they are neither IR nor YAML.
  std::optional<Language> exampleLanguage;
  /// The OpDSL that the examples' configuration names as their `source`, if any.
  StringRef exampleSource;

  // A rule has one check: of a file of op definitions, of a file of IR, or of each op in `visits`.
  void (*checkSpec)(const SpecContext&, Reporter&) = nullptr;
  void (*checkIr)(const IrContext&, Reporter&) = nullptr;
  Ops visits = Ops::Any;
  void (*checkOp)(const OpContext&, Reporter&) = nullptr;
};

ArrayRef<const Rule*> specRules();
ArrayRef<const Rule*> irRules();
/// The spec rules, then the IR rules.
std::vector<const Rule*> allRules();
std::vector<StringRef> ruleNames();
/// Null if there is none.
const Rule* findRule(StringRef name);
/// Says that there is no such rule, with a suggestion if one is near.
std::string unknownRuleMessage(StringRef name);

}  // namespace oplens::linter
