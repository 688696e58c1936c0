#include "linter/rule.h"

#include "core/source/text.h"

namespace oplens::linter {

std::vector<const Rule*> allRules() {
  std::vector<const Rule*> rules = specRules();
  llvm::append_range(rules, irRules());
  return rules;
}

std::vector<StringRef> ruleNames() {
  std::vector<StringRef> names;
  for (const Rule* rule : allRules()) names.push_back(rule->name);
  return names;
}

const Rule* findRule(StringRef name) {
  for (const Rule* rule : allRules()) {
    if (rule->name == name) return rule;
  }
  return nullptr;
}

std::string unknownRuleMessage(StringRef name) { return unknownName("rule", name, ruleNames()); }

}  // namespace oplens::linter
