#pragma once

#include <cstdint>
#include <optional>

#include "core/source/diagnostic.h"
#include "core/source/language.h"
#include "core/types/release.h"

namespace oplens::linter {

class Reporter;
struct IrContext;
struct SpecContext;

/// All there is to know about a rule. `oplens explain`, the rules page and a test of the examples
/// are made from this record. A rule has one of the two checks.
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
  /// That of the examples, if they are neither IR nor YAML.
  std::optional<Language> exampleLanguage;
  /// The OpDSL that the examples' configuration names as their `source`, if any.
  StringRef exampleSource;
  void (*checkSpec)(const SpecContext&, Reporter&) = nullptr;
  void (*checkIr)(const IrContext&, Reporter&) = nullptr;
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
