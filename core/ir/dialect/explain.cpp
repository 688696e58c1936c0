#include "core/ir/dialect/explain.h"

#include <string>
#include <utility>
#include <vector>

#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"

namespace oplens::ir {
namespace {

/// `name (optional): what it must be`.
std::string lineAbout(StringRef name, Arity arity, const Constraint& constraint) {
  constexpr StringRef kRemarks[] = {"", " (optional)", " (any number)", " (lists of any length)"};
  std::string what = constraint.summary.str();
  if (const Constraint* choice = constraint.find(Test::Enum)) {
    what += (what.empty() ? "" : "; ") + quotedList(choice->enumeration->words());
  }
  return (name + kRemarks[static_cast<size_t>(arity)] + (what.empty() ? "" : ": ") + what).str();
}

template <typename Parts>
void addSection(op::Explanation& explanation, StringRef heading, const Parts& parts) {
  std::vector<std::string> lines;
  for (const auto& part : parts) {
    if constexpr (requires { part.constraint; }) {
      lines.push_back(lineAbout(part.name, part.arity, part.constraint));
    } else {
      lines.push_back(lineAbout(part.name, part.arity, {}));
    }
  }
  if (!lines.empty()) explanation.sections.push_back({heading.str(), std::move(lines)});
}

op::Explanation openExplanation(const std::string& title, const Documentation& docs,
                                const std::optional<FormatElement>& format) {
  op::Explanation explanation{
      .title = title, .summary = docs.summary, .description = docs.description};
  // The formats of built-in ops name hooks that mean nothing to a user.
  if (format && !docs.path.empty()) explanation.formula = title + " " + format->text.trim().str();
  return explanation;
}

}  // namespace

op::Explanation explain(const OpDefinition& op) {
  op::Explanation explanation = openExplanation(op.name.str(), op.docs, op.format);
  addSection(explanation, "Operands", op.operands());
  addSection(explanation, "Attributes", op.attributes);
  addSection(explanation, "Results", op.results());
  addSection(explanation, "Regions", op.regions);
  addSection(explanation, "Successors", op.successors);
  return explanation;
}

op::Explanation explain(const TermDefinition& term, char sigil) {
  op::Explanation explanation = openExplanation(sigil + term.name.str(), term.docs, term.format);
  addSection(explanation, "Parameters", term.parameters);
  return explanation;
}

std::string explain(const AttributeDefinition& attribute) {
  return lineAbout(attribute.name, attribute.arity, attribute.constraint);
}

}  // namespace oplens::ir
