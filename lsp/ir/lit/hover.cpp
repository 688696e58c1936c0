#include <llvm/ADT/StringExtras.h>

#include "core/source/line_index.h"
#include "core/source/text.h"
#include "lsp/ir/lit/directive_docs.h"
#include "lsp/ir/lit/features.h"

namespace oplens::lsp {
namespace {

Prose describeVariable(StringRef text, const ir::lit::Test& test,
                       const ir::lit::Variable& variable) {
  const LineIndex lines(text);
  Prose prose;
  if (variable.isDefinition) {
    const auto own = static_cast<uint32_t>(&variable - test.variables().data());
    const size_t uses = llvm::count_if(test.variables(), [&](const ir::lit::Variable& other) {
      return llvm::is_contained(other.definitions, own);
    });
    return prose.paragraph(formatted("Defines the {0}variable {1}, which {2}.",
                                     variable.isNumeric ? "numeric " : "", variable.name,
                                     uses == 0 ? "nothing uses" : "has " + counted(uses, "use")));
  }
  for (const uint32_t index : variable.definitions) {
    const ir::lit::Directive& directive = test.directives()[test.variables()[index].directive];
    prose
        .paragraph(formatted("{0} is what line {1} matched:", variable.name,
                             lines.lineOf(directive.head.begin) + 1))
        .code(formatted("{0} {1}", directive.head.in(text), directive.pattern.in(text)));
  }
  if (variable.isGiven) {
    std::vector<std::string> flags;
    for (const ir::lit::Command& command : test.script().commands()) {
      for (const StringRef word : command.words) {
        if (word.split('=').first.ltrim('-') == "D" + variable.name.str()) {
          flags.push_back(word.str());
        }
      }
    }
    prose.paragraph(formatted("{0} gets its value from a RUN line.", variable.name));
    if (!flags.empty()) prose.code(llvm::join(flags, "\n"));
  }
  if (prose.empty()) prose.paragraph(formatted("No earlier directive defines {0}.", variable.name));
  return prose;
}

Prose describeDirective(StringRef text, const ir::lit::Test& test,
                        const ir::lit::Directive& directive) {
  Prose prose;
  prose.paragraph(meaningOf(directive.kind));
  if (directive.isLiteral) prose.paragraph("Its [[ and {{ are plain text.");
  std::vector<std::string> readers;
  for (const ir::lit::Checker& checker : test.checkers().list) {
    if (!checker.lines.empty() && reads(checker, directive)) {
      readers.push_back(checker.lines.in(text).str());
    }
  }
  if (!readers.empty()) {
    prose.paragraph("It is read by:").code(llvm::join(readers, "\n"));
  } else if (test.checkers().areAllKnown) {
    prose.paragraph("No RUN line has FileCheck read it.");
  }
  return prose;
}

}  // namespace

std::optional<Hover> hoverInTest(StringRef text, const ir::lit::Test& test, Offset offset) {
  const ir::lit::Directive* directive = test.directiveAt(offset);
  if (directive == nullptr) return std::nullopt;
  if (const ir::lit::Variable* variable = test.variableAt(offset)) {
    return Hover{variable->range, describeVariable(text, test, *variable)};
  }
  if (!directive->head.contains(offset)) return std::nullopt;
  return Hover{directive->head, describeDirective(text, test, *directive)};
}

}  // namespace oplens::lsp
