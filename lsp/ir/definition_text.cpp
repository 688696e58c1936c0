#include "lsp/ir/definition_text.h"

#include <utility>

#include "core/ir/dialect/explain.h"
#include "lsp/features/markup.h"

namespace oplens::lsp {
namespace {

using ir::FormatElement;
using ir::FormatKind;

class SyntaxWriter {
 public:
  SyntaxWriter(std::string name, const FormatElement* active)
      : signature_{.label = std::move(name)}, active_(active) {}

  Signature run(const FormatElement& format) && {
    write(format);
    return std::move(signature_);
  }

 private:
  void add(StringRef piece) {
    std::string& label = signature_.label;
    const bool isTight = StringRef("([<").contains(label.back()) ||
                         llvm::is_contained({")", "]", ">", ",", "<", ")?"}, piece);
    label += (isTight ? "" : " ") + piece.str();
  }

  void addParameter(const FormatElement& element, const std::string& text) {
    add(text);
    if (&element == active_) signature_.active = signature_.parameters.size();
    signature_.parameters.push_back(Range::at(signature_.label.size() - text.size(), text.size()));
  }

  static StringRef nameOf(const FormatElement& element) {
    if (element.is(FormatKind::AllOperands)) return "operands";
    return element.is(FormatKind::AllResults) ? "results" : element.text;
  }

  void write(const FormatElement& element) {
    switch (element.kind) {
      case FormatKind::Literal:
        return add(element.text);
      case FormatKind::Operand:
      case FormatKind::AllOperands:
        return addParameter(element, "%" + nameOf(element).str());
      case FormatKind::Attribute:
      case FormatKind::Parameter:
        return addParameter(element, "$" + element.text.str());
      case FormatKind::Successor:
        return addParameter(element, "^" + element.text.str());
      case FormatKind::Region:
        return add("{" + element.text.str() + "}");
      case FormatKind::Type:
        return addParameter(element, formatted("type({0})", nameOf(element.children[0])));
      case FormatKind::FunctionalType:
        return addParameter(element,
                            formatted("(type({0})) -> type({1})", nameOf(element.children[0]),
                                      nameOf(element.children[1])));
      case FormatKind::Optional:
      case FormatKind::AnyOrder:
        for (const FormatElement& group : element.children) writeOptional(group);
        return;
      case FormatKind::Parameters:
      case FormatKind::Struct:
        for (const FormatElement& child : element.children) {
          if (&child != &element.children.front()) add(",");
          if (element.is(FormatKind::Struct)) add(child.text.str() + " =");
          write(child);
        }
        return;
      case FormatKind::Sequence:
      case FormatKind::Custom:
        for (const FormatElement& child : element.children) write(child);
        return;
      default:
        return;
    }
  }

  void writeOptional(const FormatElement& group) {
    const size_t start = signature_.label.size();
    add("(");
    const size_t opened = signature_.label.size();
    write(group);
    signature_.label.size() == opened ? signature_.label.resize(start) : add(")?");
  }

  Signature signature_;
  const FormatElement* active_;
};

/// A hook with no arguments may read anything.
bool showsWholeSyntax(const std::optional<FormatElement>& format) {
  return format && !format->contains([](const FormatElement& element) {
    return element.is(FormatKind::Custom) && element.children.empty();
  });
}

}  // namespace

Signature syntaxOf(const ir::OpDefinition& op, const FormatElement* active) {
  if (showsWholeSyntax(op.format)) return SyntaxWriter(op.name.str(), active).run(*op.format);
  Signature signature{.label = op.name.str()};
  for (const ir::ValueGroup& group : op.operands()) {
    signature.label += signature.parameters.empty() ? "(" : ", ";
    const std::string text = "%" + group.name.str() + (isList(group.arity) ? "..." : "");
    signature.parameters.push_back(Range::at(signature.label.size(), text.size()));
    signature.label += text;
  }
  if (!signature.parameters.empty()) signature.label += ")";
  return signature;
}

Prose describeDefinition(const ir::OpDefinition& op) {
  op::Explanation explanation = ir::explain(op);
  explanation.formula = syntaxOf(op).label;
  Prose prose = proseOf(explanation, "mlir");
  if (op.releases != ReleaseSet::all()) prose.paragraph("In " + op.releases.describe() + ".");
  return prose;
}

Prose describeDefinition(const ir::TermDefinition& term, char sigil) {
  op::Explanation explanation = ir::explain(term, sigil);
  if (term.format) {
    explanation.formula = SyntaxWriter(explanation.title, nullptr).run(*term.format).label;
  }
  return proseOf(explanation, "mlir");
}

}  // namespace oplens::lsp
