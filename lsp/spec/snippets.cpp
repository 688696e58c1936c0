#include "lsp/spec/snippets.h"

#include <llvm/ADT/StringExtras.h>

#include "lsp/features/markup.h"

namespace oplens::lsp {
namespace {

using spec::Field;
using spec::Place;

/// Writes the lines of a snippet and numbers its tab stops.
class Writer {
 public:
  explicit Writer(const spec::Schema& schema) : schema_(schema) {}

  std::string stop(StringRef placeholder = {}) {
    ++stops_;
    return placeholder.empty() ? formatted("${0}", stops_)
                               : formatted("${{{0}:{1}}", stops_, escapeSnippet(placeholder));
  }
  unsigned nextStop() { return ++stops_; }

  void raw(StringRef text) { text_ += text; }
  /// Does nothing for a key that the generation lacks.
  void entry(unsigned indent, const spec::Key* key, StringRef value = {}) {
    if (!key) return;
    line(indent, escapeSnippet(key->spelling) + ":");
    const bool opensMapping = key->type == spec::ValueType::Mapping && !key->isList;
    const std::string after = opensMapping ? schema_.tag(key->inner) : value.str();
    if (!after.empty()) raw(" " + after);
  }
  void entry(unsigned indent, Place place, Field field, StringRef value = {}) {
    entry(indent, schema_.findKey(place, field), value);
  }
  void item(unsigned indent, StringRef value) { line(indent, "- " + value.str()); }
  void item(unsigned indent, Place place) { item(indent, schema_.tag(place)); }

  /// The entries of a function, down to the dashes of its operands; `operand` fills each.
  void function(unsigned indent, const spec::FunctionKind& kind, StringRef name, StringRef typeVar,
                function_ref<void(unsigned indent, unsigned position)> operand) {
    const spec::Key* form = schema_.formKey(Place::Function);
    if (!form) form = schema_.formKey(kind.takesTypeVar ? Place::Conversion : Place::Arithmetic);
    entry(indent, form);
    indent += 2;
    for (const spec::Key& key : schema_.keys(form->inner)) {
      if (key.field == Field::FnKind) entry(indent, &key, escapeSnippet(kind.name));
      if (key.field == Field::FnName) entry(indent, &key, name);
      if (key.field == Field::AttrName && key.required) entry(indent, &key, "[]");
      if (key.field == Field::TypeVar && kind.takesTypeVar) entry(indent, &key, typeVar);
      if (key.field != Field::Operands) continue;
      entry(indent, &key);
      for (unsigned position = 0; position < kind.arity; ++position) {
        item(indent, Place::Expression);
        operand(indent + 2, position);
      }
    }
  }

  Completion finish(StringRef label, StringRef summary) {
    Completion result{.label = label.str(), .kind = CompletionKind::Snippet, .snippet = text_};
    result.documentation.paragraph(summary).code(snippetAsText(text_), "yaml");
    return result;
  }
  const std::string& text() const { return text_; }

 private:
  void line(unsigned indent, StringRef text) {
    if (!text_.empty()) text_ += "\n" + std::string(indent, ' ');
    text_ += text;
  }

  const spec::Schema& schema_;
  std::string text_;
  unsigned stops_ = 0;
};

Completion argSnippet(const spec::Definition& op, const spec::Role& role) {
  const spec::Schema& schema = *op.schema;
  Writer out(schema);
  out.raw(schema.tag(Place::Arg));
  for (const spec::Key& key : schema.keys(Place::Arg)) {
    if (!schema.uses(role, key.field)) continue;
    if (key.field == Field::Name) out.entry(2, &key, out.stop("name"));
    if (key.field == Field::Role) out.entry(2, &key, escapeSnippet(role.spelling));
    if (key.field == Field::TypeVar) out.entry(2, &key, out.stop("T"));
    if (key.type == spec::ValueType::AffineMap) {
      out.entry(2, &key, mapSnippet(op, false, out.nextStop()));
    }
    if (key.field == Field::DefaultIndices) {
      out.entry(2, &key);
      out.item(2, out.stop("1"));
    }
    if (key.field == Field::DefaultFn) {
      out.entry(2, &key, out.stop(role.values.empty() ? "" : role.values.front()));
    }
  }
  const bool sharesSpelling = schema.findRole(role.spelling) != &role;
  return out.finish(sharesSpelling ? "scalar" : role.spelling, role.summary);
}

Completion functionSnippet(const spec::Definition& op, const spec::FunctionKind& kind) {
  const spec::Schema& schema = *op.schema;
  // Most conversions are to an output's type, and outputs come last.
  const SmallVector<const spec::Arg*> operands = op.operands();
  const std::string output = operands.empty() ? "" : operands.back()->typeVar.value.value_or("");
  Writer out(schema);
  out.raw(schema.tag(Place::Expression));
  const std::string name = out.stop(kind.functions.empty() ? "" : kind.functions.front().name);
  const std::string typeVar = kind.takesTypeVar ? out.stop(output) : "";
  out.function(2, kind, name, typeVar, [&](unsigned indent, unsigned) {
    out.entry(indent, Place::Expression, Field::ScalarArg, out.stop());
  });
  return out.finish(kind.name.str() + " function", "A function and its operands.");
}

struct OpShape {
  StringRef label;
  StringRef summary;
  StringRef inputShape, outputShape, inputMap, outputMap;
  bool reduces;
};

constexpr OpShape kOpShapes[] = {
    {"new elementwise op", "An op of any rank that converts each element.", "() -> ()", "() -> ()",
     "() -> ()", "() -> ()", false},
    {"new reduction op", "An op that sums each row.", "()[s0, s1] -> (s0, s1)",
     "()[s0, s1] -> (s0)", "(d0, d1)[s0, s1] -> (d0, d1)", "(d0, d1)[s0, s1] -> (d0)", true},
};

Completion opSnippet(const spec::Schema& schema, const OpShape& shape) {
  const auto map = [](StringRef text) { return formatted("affine_map<{0}>", text); };
  Writer out(schema);
  out.raw("--- " + schema.tag(Place::Document));
  out.entry(0, Place::Document, Field::Metadata);
  out.entry(2, Place::Metadata, Field::Name, out.stop("my_op"));
  out.entry(2, Place::Metadata, Field::ClassName, out.stop("MyOp"));
  out.entry(2, Place::Metadata, Field::Doc, out.stop("What it computes."));
  out.entry(0, Place::Document, Field::StructuredOp);
  out.entry(2, Place::StructuredOp, Field::Args);
  const std::string input = out.stop("I");
  const std::string output = out.stop("O");
  for (const spec::ArgKind kind : {spec::ArgKind::Input, spec::ArgKind::Output}) {
    const bool isInput = kind == spec::ArgKind::Input;
    out.item(2, Place::Arg);
    out.entry(4, Place::Arg, Field::Name, isInput ? input : output);
    out.entry(4, Place::Arg, Field::Role, schema.findRole(kind)->spelling);
    out.entry(4, Place::Arg, Field::TypeVar, isInput ? "T" : "U");
    out.entry(4, Place::Arg, Field::Shape, map(isInput ? shape.inputShape : shape.outputShape));
  }
  out.entry(2, Place::StructuredOp, Field::IndexingMaps);
  out.entry(4, Place::IndexingMaps, Field::StaticMaps);
  out.item(4, map(shape.inputMap));
  out.item(4, map(shape.outputMap));
  out.entry(2, Place::StructuredOp, Field::IteratorTypes, shape.reduces ? "" : "[]");
  if (shape.reduces) {
    out.item(2, "parallel");
    out.item(2, "reduction");
  }
  out.entry(2, Place::StructuredOp, Field::Assignments);
  out.item(2, Place::Assignment);
  out.entry(4, Place::Assignment, Field::Target, output);
  out.entry(4, Place::Assignment, Field::Value);

  const auto convertInput = [&](unsigned indent) {
    out.function(indent, *schema.findFunctionKind(FnKind::Type), schema.signedCast(), "U",
                 [&](unsigned inner, unsigned) {
                   out.entry(inner, Place::Expression, Field::ScalarArg, input);
                 });
  };
  if (shape.reduces) {
    out.function(6, *schema.findFunctionKind(FnKind::Binary), out.stop("add"), "",
                 [&](unsigned indent, unsigned position) {
                   if (position == 0)
                     out.entry(indent, Place::Expression, Field::ScalarArg, output);
                   if (position == 1) convertInput(indent);
                 });
  } else {
    convertInput(6);
  }
  return out.finish(shape.label, shape.summary);
}

}  // namespace

std::string mapSnippet(const spec::Definition& op, bool hasDims, unsigned tabStop) {
  SmallVector<std::string, 8> dims;
  SmallVector<std::string, 8> symbols;
  while (hasDims && dims.size() < itemsOf(op.iterators).size())
    dims.push_back(op.loopName(dims.size()));
  for (const unsigned count = op.symbolCount(); symbols.size() < count;) {
    symbols.push_back(op.symbolName(symbols.size()));
  }
  const std::string domain = formatted(symbols.empty() ? "({0}){1}" : "({0})[{1}]",
                                       llvm::join(dims, ", "), llvm::join(symbols, ", "));
  return formatted("affine_map<{0} -> (${1})>", escapeSnippet(domain), tabStop);
}

std::string keySnippet(const spec::Definition& op, const spec::Key& key, unsigned indent) {
  Writer out(*op.schema);
  if (key.isList) {
    out.entry(indent, &key);
    const bool holdsMappings = key.type == spec::ValueType::Mapping;
    out.item(indent, holdsMappings ? op.schema->tag(key.inner) : "");
    if (holdsMappings) out.raw("\n" + std::string(indent + 2, ' '));
    out.raw("$0");
  } else if (key.type == spec::ValueType::Mapping) {
    out.entry(indent, &key);
    out.raw("\n" + std::string(indent + 2, ' ') + "$0");
  } else if (key.type == spec::ValueType::AffineMap) {
    out.entry(indent, &key, mapSnippet(op, false, 0));
  } else {
    out.entry(indent, &key, key.field == Field::ScalarConst ? "'${1:0} : ${2:i64}'" : "$0");
  }
  return out.text();
}

std::vector<Completion> itemSnippets(const spec::Definition& op, Place place) {
  const spec::Schema& schema = *op.schema;
  std::vector<Completion> items;
  if (place == Place::Arg) {
    for (const spec::Role& role : schema.roles()) items.push_back(argSnippet(op, role));
  } else if (place == Place::Expression) {
    for (const spec::FunctionKind& kind : schema.functionKinds()) {
      items.push_back(functionSnippet(op, kind));
    }
  } else if (place == Place::Assignment) {
    Writer out(schema);
    out.raw(schema.tag(place));
    out.entry(2, place, Field::Target, out.stop());
    out.entry(2, place, Field::Value);
    out.raw("\n    $0");
    items.push_back(out.finish("assignment", "The value of one output."));
  }
  return items;
}

std::vector<Completion> opSnippets(const spec::Schema& schema) {
  std::vector<Completion> items;
  for (const OpShape& shape : kOpShapes) items.push_back(opSnippet(schema, shape));
  return items;
}

}  // namespace oplens::lsp
