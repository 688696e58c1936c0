// Definition, references and rename for FileCheck's variables.
#include <algorithm>

#include "core/source/line_index.h"
#include "lsp/ir/lit/features.h"

namespace oplens::lsp {
namespace {

using ir::lit::Variable;

bool isBoundAlike(const Variable& a, const Variable& b) {
  return a.definitions == b.definitions && a.isGiven == b.isGiven;
}

}  // namespace

Name nameOfVariable(const ir::lit::Test& test, const Variable& variable) {
  Name name{.atCursor = variable.range};
  if (variable.isDefinition) {
    name.definition = variable.range;
  } else if (!variable.definitions.empty()) {
    name.definition = test.variables()[variable.definitions.front()].range;
  }
  for (const Variable* other : test.occurrencesOf(variable)) {
    if (other->range != name.definition) name.uses.push_back(other->range);
  }
  return name;
}

Result<std::vector<Edit>> renameVariable(StringRef text, const ir::lit::Test& test,
                                         const Variable& variable, StringRef newName) {
  newName = newName.trim();
  if (!ir::lit::isVariableName(newName)) {
    return Problem{variable.range, formatted("'{0}' is not a valid name for FileCheck", newName)};
  }
  std::vector<Edit> edits;
  for (const Variable* other : test.occurrencesOf(variable)) {
    if (other->isGiven) {
      return Problem{variable.range, formatted("'{0}' gets its value from -D", variable.name)};
    }
    edits.push_back(Edit::replace(other->range, newName));
  }
  // lit's configuration may add `-enable-var-scope`, which is all that gives `$` a meaning.
  if (variable.name.starts_with("$") && !newName.starts_with("$")) {
    return Problem{variable.range, "without its '$', the variable might not outlive a label"};
  }

  // Tests define one name many times, so a name in use is fine if every use keeps its definition.
  const std::string renamed = applyEdits(text, edits);
  const ir::lit::Test after(renamed, ir::lit::WithoutRunLine::AssumeFileCheck);
  const auto [changed, now] =
      std::ranges::mismatch(test.variables(), after.variables(), isBoundAlike);
  if (changed == test.variables().end() && now == after.variables().end()) return edits;
  const Offset place = (changed != test.variables().end() ? *changed : variable).range.begin;
  return Problem{variable.range,
                 formatted("'{0}' is already in use here: line {1} would match another value",
                           newName, LineIndex(text).lineOf(place) + 1)};
}

}  // namespace oplens::lsp
