#include <string>
#include <vector>

#include <llvm/ADT/StringExtras.h>

#include "core/op/formula.h"
#include "core/spec/check/names.h"
#include "core/spec/generate/code_text.h"
#include "core/spec/generate/writers.h"

namespace oplens::spec::codegen {
namespace {

constexpr StringRef kFileCpp =
#include "core/spec/generate/templates/file.cpp.in.inc"
    ;
constexpr StringRef kModelsCpp =
#include "core/spec/generate/templates/models.cpp.in.inc"
    ;
constexpr StringRef kDialectCpp =
#include "core/spec/generate/templates/dialect.cpp.in.inc"
    ;
constexpr StringRef kOpCpp =
#include "core/spec/generate/templates/op.cpp.in.inc"
    ;
constexpr StringRef kAttributeBuilderCpp =
#include "core/spec/generate/templates/attribute_builder.cpp.in.inc"
    ;

std::string indexExpression(const AffineExpr& index) {
  if (const auto dim = index.asDim()) return formatted("at.dim({0})", *dim);
  if (const auto symbol = index.asSymbol()) return formatted("s{0}", *symbol);
  if (const auto constant = index.asConstant()) return "at.constant(" + cppInteger(*constant) + ")";
  const auto grouped = [](const AffineExpr& part) {
    return part.isBinary() ? "(" + indexExpression(part) + ")" : indexExpression(part);
  };
  switch (index.kind()) {
    case AffineKind::Add:
      return indexExpression(index.lhs()) + " + " + grouped(index.rhs());
    case AffineKind::Mul:
      return grouped(index.lhs()) + " * " + grouped(index.rhs());
    case AffineKind::Mod:
      return grouped(index.lhs()) + " % " + grouped(index.rhs());
    default:
      return grouped(index.lhs()) +
             (index.kind() == AffineKind::FloorDiv ? ".floorDiv(" : ".ceilDiv(") +
             indexExpression(index.rhs()) + ")";
  }
}

std::string mapStatements(const Dialect& dialect, const op::StructuredOp& op) {
  const std::string support = dialect.qualifiedSupport();
  if (op.rankPolymorphic) return "return " + support + "::elementwiseMaps(*this, getOutputs());";
  std::string text = formatted("{0}::Indices at{{getContext(), {1}};\n", support, op.loops.size());
  for (const op::Attribute& attribute : op.attributes) {
    for (const auto [position, symbol] : llvm::enumerate(attribute.symbols)) {
      const auto usesIt = [used = symbol](const op::Operand& operand) {
        return operand.indexing.usesSymbol(used);
      };
      if (llvm::none_of(op.operands, usesIt)) continue;
      text += formatted("::mlir::AffineExpr s{0} = at.element(get{1}(), {2});\n", symbol,
                        camelCase(attribute.name, /*capitalize=*/true), position);
    }
  }
  text += "::mlir::Attribute maps[] = {\n";
  for (const op::Operand& operand : op.operands) {
    text += "    at.map({" +
            llvm::join(llvm::map_range(operand.indexing.results, indexExpression), ", ") + "}),\n";
  }
  return text + "};\nreturn ::mlir::ArrayAttr::get(getContext(), maps);";
}

std::string iteratorStatements(const Dialect& dialect, const op::StructuredOp& op) {
  const std::string alias = "using Kind = ::mlir::utils::IteratorType;\n";
  if (op.rankPolymorphic) {
    return alias + "return ::llvm::SmallVector<Kind>(" + dialect.qualifiedSupport() +
           "::elementwiseLoopCount(getOutputs()), Kind::parallel);";
  }
  if (op.loops.empty()) return "return {};";
  const auto spell = [](const op::Loop& loop) { return "Kind::" + nameOf(loop.iterator).str(); };
  return alias + "return {" + llvm::join(llvm::map_range(op.loops, spell), ", ") + "};";
}

std::string attributeBuilder(const op::StructuredOp& op) {
  if (op.attributes.empty()) return {};
  std::vector<std::string> parameters;
  std::string statements;
  for (const op::Attribute& attribute : op.attributes) {
    parameters.push_back("::mlir::Attribute " + attribute.name + "Attr");
    statements += formatted("if ({0}Attr) state.addAttribute(\"{0}\", {0}Attr);\n", attribute.name);
  }
  return fillTemplate(kAttributeBuilderCpp, {{"class", op.className},
                                             {"parameters", llvm::join(parameters, ", ")},
                                             {"statements", statements}});
}

std::string dialectInitializer(const Dialect& dialect, Ops ops) {
  const auto classes =
      llvm::map_range(ops, [](const op::StructuredOp* op) { return op->className; });
  std::string attributes;
  for (const Enum& type : ownEnumsOf(dialect, ops))
    attributes += "addAttributes<" + type.className + "Attr>();\n";
  return fillTemplate(kDialectCpp, {{"prefix", dialect.prefix},
                                    {"ops", llvm::join(classes, ",\n      ")},
                                    {"attributes", attributes},
                                    {"support", dialect.qualifiedSupport()}});
}

}  // namespace

std::string cppOfOp(const Dialect& dialect, const op::StructuredOp& op) {
  const bool hasIndexAttribute = llvm::any_of(op.attributes, [](const op::Attribute& attribute) {
    return attribute.kind == op::Attribute::Kind::Index;
  });
  return fillTemplate(kOpCpp, {{"formula", commentLines(op::formulaOf(op))},
                               {"class", op.className},
                               {"support", dialect.qualifiedSupport()},
                               {"body", bodyStatements(dialect, op)},
                               {"maps", mapStatements(dialect, op)},
                               {"iterators", iteratorStatements(dialect, op)},
                               {"hasDynamicMaps", hasIndexAttribute ? "true" : "false"},
                               {"operandCount", std::to_string(op.operands.size())},
                               {"attributeBuilder", attributeBuilder(op)}});
}

std::string cppFile(const Dialect& dialect, Ops ops) {
  std::string definitions;
  for (const op::StructuredOp* op : ops) definitions += cppOfOp(dialect, *op);
  if (dialect.isGenerated) definitions += dialectInitializer(dialect, ops);
  // With no namespace, as with upstream's generator, the including file's `using` finds the ops.
  if (const std::string& space = dialect.names.cppNamespace; !space.empty()) {
    definitions = "\nnamespace " + space + " {\n" + definitions + "\n} // namespace " + space;
  }
  const Substitution support{"support", dialect.supportNamespace()};
  return fillTemplate(
      kFileCpp,
      {support,
       {"guard", dialect.guard()},
       {"functions", upstreamFunctions(dialect.schema.release()) + dialectFunctions(dialect)},
       {"models", dialect.isLinalg ? "" : fillTemplate(kModelsCpp, support)},
       {"ops", definitions}});
}

}  // namespace oplens::spec::codegen
