#pragma once

#include <optional>

#include "core/source/diagnostic.h"
#include "core/source/language.h"
#include "core/types/release.h"

namespace oplens::ir {
struct Op;
}  // namespace oplens::ir

namespace oplens::linter {

class Reporter;
struct IrContext;
struct OpContext;
struct SpecContext;

using OpPredicate = bool (*)(const ir::Op&);
inline bool anyOp(const ir::Op& /*op*/) { return true; }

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

  // A rule has one check: of a file of op definitions, of a file of IR, or of each op it visits.
  void (*checkSpec)(const SpecContext&, Reporter&) = nullptr;
  void (*checkIr)(const IrContext&, Reporter&) = nullptr;
  /// Picks among the sound ops: those with a definition, and no fault in them or their bodies. A
  /// module of functions is not among them. It is asked of every op, so it must be cheap.
  OpPredicate visits = anyOp;
  /// Makes it pick among all ops that parse, known or not, and with or without faults.
  bool visitsUnsound = false;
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
