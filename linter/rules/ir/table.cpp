#include <initializer_list>
#include <vector>

#include "linter/rules/ir/rules.h"

namespace oplens::linter {
namespace {

/// The errors come first.
ArrayRef<const Rule*> table() {
  static const std::vector<const Rule*> kRules = [] {
    std::vector<const Rule*> rules;
    for (const ArrayRef<Rule> group :
         {readingRules(), structuredOpRules(), typeRules(), controlFlowRules(), shapeRules(),
          attributeRules(), dataFlowRules(), castRules(), loopRules()}) {
      for (const Rule& rule : group) rules.push_back(&rule);
    }
    return rules;
  }();
  return kRules;
}

bool isError(const Rule* rule) { return rule->severity == Severity::Error; }

}  // namespace

ArrayRef<const Rule*> irRules() { return table(); }
ArrayRef<const Rule*> irErrorRules() { return table().take_while(isError); }
ArrayRef<const Rule*> irWarningRules() { return table().drop_while(isError); }

}  // namespace oplens::linter
