#include "lsp/ir/op_completions.h"

#include <map>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/dialect/dialect_set.h"
#include "core/op/formula.h"
#include "core/op/library.h"
#include "core/types/feature.h"
#include "lsp/features/markup.h"
#include "lsp/ir/queries.h"

namespace oplens::lsp {
namespace {

using ir::OpKind;

/// What follows the name of the ops that are typed most.
const std::map<OpKind, StringRef> kOperandSnippets{
    {OpKind::Func, " @${1:name}($2) -> ${3:type} {\n  $0\n}"},
    {OpKind::FuncCall, " @${1:callee}($2) : ($3) -> ${4:type}"},
    {OpKind::TensorEmpty, "() : tensor<${1:4x4xf32}>"},
    {OpKind::TensorExtract, " ${1:%tensor}[$2] : ${3:type}"},
    {OpKind::MemRefAlloc, "() : memref<${1:4x4xf32}>"},
    {OpKind::MemRefLoad, " ${1:%memref}[$2] : ${3:type}"},
    {OpKind::MemRefStore, " ${1:%value}, ${2:%memref}[$3] : ${4:type}"},
    {OpKind::ScfFor, " ${1:%i} = ${2:%lower} to ${3:%upper} step ${4:%step} {\n  $0\n}"},
    {OpKind::ScfIf, " ${1:%condition} {\n  $0\n}"},
    {OpKind::LinalgIndex, " ${1:0} : index"},
    {OpKind::LinalgTranspose,
     " ins(${1:%input} : ${2:type}) outs(${3:%init} : ${4:type}) permutation = [${5:1, 0}]"},
    {OpKind::LinalgBroadcast,
     " ins(${1:%input} : ${2:type}) outs(${3:%init} : ${4:type}) dimensions = [${5:0}]"},
    {OpKind::LinalgMap,
     " { ${1:arith.addf} } ins(${2:%lhs, %rhs} : ${3:types}) outs(${4:%init} : ${5:type})"},
    {OpKind::LinalgReduce,
     " { ${1:arith.addf} } ins(${2:%input} : ${3:type}) outs(${4:%init} : ${5:type})"
     " dimensions = [${6:0}]"},
    {OpKind::LinalgGeneric,
     " {indexing_maps = [${1:affine_map<(i) -> (i)>, affine_map<(i) -> (i)>}],"
     " iterator_types = [${2:\"parallel\"}]}\n"
     "    ins(${3:%input} : ${4:type}) outs(${5:%init} : ${6:type}) {\n"
     "^bb0(%in: ${7:f32}, %out: ${8:f32}):\n  linalg.yield ${9:%in} : ${8:f32}\n} -> ${6:type}"},
};

std::string scalarSnippet(ScalarOp op) {
  const ScalarOpInfo& info = infoOf(op);
  if (info.signature == ScalarSignature::Cast) return " ${1:%value} : ${2:type} to ${3:type}";
  const bool isUniform = info.signature <= ScalarSignature::Complex;
  if (isUniform && info.operandCount == 1) return " ${1:%value} : ${2:type}";
  if (isUniform && info.operandCount == 2) return " ${1:%lhs}, ${2:%rhs} : ${3:type}";
  return {};
}

std::string operandSnippet(const ir::OpDefinition& info) {
  // An old name has today's kind, and not always today's form.
  if (!info.successor.empty()) return {};
  if (info.kind == OpKind::Scalar) return scalarSnippet(info.scalarOp);
  if (info.name == "arith.constant") return " ${1:0} : ${2:index}";
  const auto found = kOperandSnippets.find(info.kind);
  return found == kOperandSnippets.end() ? "" : found->second.str();
}

/// ` ins(%A, %B : type, type) outs(%C : type) -> type`, where the last two types are typed as one.
std::string operandSnippet(const op::StructuredOp& definition) {
  std::string snippet;
  unsigned stop = 0;
  SmallVector<std::string> types;
  for (const bool isOutput : {false, true}) {
    SmallVector<std::string> values;
    for (const op::Operand& operand : definition.operands) {
      if ((operand.role == op::Role::Output) != isOutput) continue;
      values.push_back(formatted("${{{0}:%{1}}", ++stop, escapeSnippet(operand.name)));
    }
    types.clear();
    while (types.size() < values.size()) types.push_back(formatted("${{{0}:type}", ++stop));
    if (values.empty()) continue;
    snippet += formatted(" {0}({1} : {2})", isOutput ? "outs" : "ins", llvm::join(values, ", "),
                         llvm::join(types, ", "));
  }
  return snippet + " -> " + llvm::join(types, ", ");
}

Completion opCompletion(std::string name, StringRef summary, const std::string& operands) {
  Completion item{.label = std::move(name), .kind = CompletionKind::Function};
  item.documentation.paragraph(summary);
  if (!operands.empty()) item.snippet = escapeSnippet(item.label) + operands;
  return item;
}

Completion namedOpCompletion(std::string name, StringRef summary,
                             const op::StructuredOp* definition, bool withOperands) {
  if (definition == nullptr) return opCompletion(std::move(name), summary, {});
  Completion item =
      opCompletion(std::move(name), summary, withOperands ? operandSnippet(*definition) : "");
  item.documentation.code(op::formulaOf(*definition), kFormulaLanguage);
  return item;
}

Completion entry(StringRef name, const std::string& valueSnippet, std::string detail = {}) {
  return {.label = name.str(),
          .kind = CompletionKind::Property,
          .detail = std::move(detail),
          .snippet = escapeSnippet(name) + " = " + valueSnippet};
}

std::string indexAttributeText(const op::Attribute& attribute, StringRef value) {
  return formatted("dense<{0}> : tensor<{1}xi64>", value, attribute.symbols.size());
}

Completion operandGroup(StringRef keyword) {
  return {.label = keyword.str(), .snippet = keyword.str() + "($1 : $2)"};
}

}  // namespace

std::vector<Completion> opCompletions(const ir::File& file, Release release, bool withOperands) {
  std::vector<Completion> items;
  std::vector<const ir::OpDefinition*> ops = file.dialects().ops();
  std::ranges::stable_partition(ops,
                                [](const auto* op) { return op->kind == OpKind::LinalgNamed; });
  for (const ir::OpDefinition* op : ops) {
    if (!op->releases.contains(release)) continue;
    // Some named ops were once written as calls.
    const bool hasClauses = op->isRegistered() || !has(release, Feature::FillIsCall);
    items.push_back(op->kind == OpKind::LinalgNamed
                        ? namedOpCompletion(op->name.str(), op->docs.summary, op->modelIn(release),
                                            withOperands && hasClauses)
                        : opCompletion(op->name.str(), op->docs.summary,
                                       withOperands ? operandSnippet(*op) : ""));
  }
  return items;
}

std::vector<Completion> attributeCompletions(StringRef opName, const op::StructuredOp* definition) {
  if (opName == "linalg.generic") {
    return {entry("indexing_maps", "[$0]"), entry("iterator_types", "[$0]"), entry("doc", "\"$0\""),
            entry("library_call", "\"$0\"")};
  }
  std::vector<Completion> items;
  if (definition == nullptr) return items;
  for (const op::Attribute& attribute : definition->attributes) {
    const std::string value =
        attribute.kind == op::Attribute::Kind::Index
            ? indexAttributeText(attribute, "${1:1}")
            : functionAttributeText(attribute.fnKind,
                                    "${1:" + escapeSnippet(attribute.defaultFn) + "}");
    items.push_back(entry(attribute.name, value, op::declarationOf(*definition, attribute)));
  }
  return items;
}

std::vector<Completion> functionCompletions(FnKind kind, Release release, bool asAttribute) {
  std::vector<Completion> items;
  for (const StringRef name : scalarFnNames(kind, release)) {
    items.push_back({.label = asAttribute ? functionAttributeText(kind, name) : name.str(),
                     .kind = CompletionKind::EnumMember,
                     .detail = findScalarFn(name)->summary.str()});
  }
  return items;
}

std::vector<Completion> payloadCompletions(Release release) {
  std::vector<Completion> items;
  const auto ops = ir::DialectSet::builtin()->ops();
  for (const ir::OpDefinition& info : llvm::make_pointee_range(ops)) {
    if (info.kind != OpKind::Scalar || !info.releases.contains(release)) continue;
    items.push_back(opCompletion(info.name.str(), info.docs.summary, ""));
  }
  return items;
}

std::vector<Completion> valueCompletions(StringRef opName, const op::StructuredOp* definition,
                                         StringRef name, Release release) {
  std::vector<Completion> items;
  if (opName == "linalg.elementwise" && name == "kind") {
    for (const FnKind kind : {FnKind::Unary, FnKind::Binary, FnKind::Ternary}) {
      for (Completion& item : functionCompletions(kind, release, false)) {
        item.label = "#linalg.elementwise_kind<" + item.label + ">";
        items.push_back(std::move(item));
      }
    }
  }
  const op::Attribute* attribute =
      definition != nullptr ? definition->findAttribute(name) : nullptr;
  if (attribute == nullptr) return items;
  if (attribute->kind == op::Attribute::Kind::Function) {
    return functionCompletions(attribute->fnKind, release, true);
  }
  return {{.label = indexAttributeText(*attribute, "1"),
           .kind = CompletionKind::Constant,
           .snippet = indexAttributeText(*attribute, "${1:1}")}};
}

std::vector<Completion> clauseCompletions(const Statement& statement,
                                          const op::StructuredOp* definition, Release release) {
  const op::BuiltinOp* builtin =
      statement.opName.starts_with("linalg.") ? op::findBuiltinOp(statement.opName) : nullptr;
  const bool isDerived = builtin != nullptr && builtin->form == op::BuiltinOp::Form::Derived;
  // Types with no `ins` before them belong to the generic form, or to an old call-like one.
  const bool isCallLike = statement.hasWord(":") && !statement.hasWord("ins") &&
                          statement.kindBack() != ir::Tok::RBrace;
  if ((definition == nullptr && !isDerived) || !statement.open.empty() || isCallLike) return {};

  std::vector<Completion> items;
  const std::vector<StringRef> attributes =
      builtin != nullptr ? builtin->attributeNames(release) : std::vector<StringRef>();
  const auto offer = [&](StringRef name, const std::string& value) {
    if (llvm::is_contained(attributes, name) && !statement.hasWord(name)) {
      items.push_back(entry(name, value));
    }
  };
  if (statement.hasWord("outs")) {
    offer("permutation", "[$0]");
    offer("dimensions", "[$0]");
    return items;
  }
  if (!statement.hasWord("ins")) {
    offer("kind", "#linalg.elementwise_kind<${1:add}>");
    items.push_back(operandGroup("ins"));
    if (statement.opName != "linalg.generic") offer("indexing_maps", "[$0]");
  }
  items.push_back(operandGroup("outs"));
  return items;
}

std::vector<Completion> commonTypeCompletions() {
  std::vector<Completion> items;
  for (const char* name : {"tensor", "memref", "vector"}) {
    items.push_back({.label = name,
                     .kind = CompletionKind::Type,
                     .snippet = std::string(name) + "<${1:4x4}x${2:f32}>"});
  }
  for (const char* name : {"f32", "f64", "f16", "bf16", "i1", "i8", "i16", "i32", "i64", "index"}) {
    items.push_back({.label = name, .kind = CompletionKind::Type});
  }
  return items;
}

}  // namespace oplens::lsp
