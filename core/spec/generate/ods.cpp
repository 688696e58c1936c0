#include <string>
#include <vector>

#include <llvm/ADT/StringExtras.h>

#include "core/op/formula.h"
#include "core/source/text.h"
#include "core/spec/generate/code_text.h"
#include "core/spec/generate/writers.h"

namespace oplens::spec::codegen {
namespace {

constexpr StringRef kFileOds =
#include "core/spec/generate/templates/file.td.in.inc"
    ;
constexpr StringRef kDialectOds =
#include "core/spec/generate/templates/dialect.td.in.inc"
    ;
constexpr StringRef kEnumOds =
#include "core/spec/generate/templates/enum.td.in.inc"
    ;
constexpr StringRef kOpOds =
#include "core/spec/generate/templates/op.td.in.inc"
    ;
constexpr StringRef kAttributeBuilderOds =
#include "core/spec/generate/templates/attribute_builder.td.in.inc"
    ;

/// The class name, as with upstream's generator. One that TableGen would cut at a `_`, or that may
/// be a keyword or one of MLIR's records, gets the dialect's prefix.
std::string recordName(const Dialect& dialect, StringRef className) {
  const bool isSafe = className.ends_with("Op") && className != "Op" && !className.contains('_');
  return isSafe ? className.str() : dialect.prefix + "_" + className.str();
}

std::string docFields(const op::StructuredOp& op) {
  // OpDSL writes `doc: null` for an op that has none.
  if (!op.doc || *op.doc == "null") return {};
  const std::string doc = withLineBreaks(*op.doc, "\n");
  const auto [first, rest] = StringRef(doc).trim().split("\n\n");
  SmallVector<StringRef, 32> words;
  llvm::SplitString(first, words);
  std::string fields = "let summary = " + tableGenText(llvm::join(words, " ")) + ";\n";
  if (!rest.empty()) fields += "let description = " + tableGenText("\n" + rest.str()) + ";\n";
  return fields;
}

std::string attributeConstraint(const Dialect& dialect, const op::Attribute& attribute) {
  std::string constraint;
  std::string fallback;
  if (attribute.kind == op::Attribute::Kind::Index) {
    constraint = formatted("RankedI64ElementsAttr<[{0}]>", attribute.symbols.size());
    if (attribute.defaultIndices.empty()) return constraint;
    const auto spell = [](int64_t value) { return "int64_t(" + cppInteger(value) + ")"; };
    fallback = "{" + llvm::join(llvm::map_range(attribute.defaultIndices, spell), ", ") + "}";
  } else if (const std::optional<Enum> type = dialect.enumOf(attribute)) {
    constraint = formatted(type->isLinalgs ? "{0}_LinalgFnAttr<\"{1}\">" : "{0}_{1}Attr",
                           dialect.prefix, type->className);
    fallback = type->cppName() + "::" + Enum::symbolOf(attribute.defaultFn);
  } else {
    constraint = "BoolAttr";
    fallback = attribute.defaultFn;
  }
  return formatted("DefaultValuedOptionalAttr<{0}, \"{1}\">", constraint, fallback);
}

std::string odsOfEnum(const Dialect& dialect, const Enum& type) {
  std::vector<std::string> cases;
  for (const auto& [number, value] : llvm::enumerate(type.values)) {
    cases.push_back(formatted("I32EnumAttrCase<\"{0}\", {1}, \"{2}\">", Enum::symbolOf(value),
                              number, type.keywordOf(value)));
  }
  return fillTemplate(kEnumOds, {{"guard", dialect.guard()},
                                 {"prefix", dialect.prefix},
                                 {"dialectDef", dialect.names.dialectDef},
                                 {"class", type.className},
                                 {"mnemonic", type.mnemonic},
                                 {"cases", llvm::join(cases, ",\n")}});
}

}  // namespace

std::vector<Enum> ownEnumsOf(const Dialect& dialect, Ops ops) {
  std::vector<Enum> enums;
  for (const op::StructuredOp* op : ops) {
    for (const op::Attribute& attribute : op->attributes) {
      if (attribute.kind == op::Attribute::Kind::Index) continue;
      const std::optional<Enum> type = dialect.enumOf(attribute);
      const auto isSame = [&](const Enum& other) { return other.className == type->className; };
      if (type && !type->isLinalgs && llvm::none_of(enums, isSame)) enums.push_back(*type);
    }
  }
  return enums;
}

std::string odsOfOp(const Dialect& dialect, const op::StructuredOp& op) {
  std::vector<std::string> traits{
      formatted("{0}_OperandCounts<{1}, {2}>", dialect.prefix, op.inputCount(), op.outputCount())};
  for (const std::string& interface : op.implements) {
    if (!llvm::is_contained(traits, interface)) traits.push_back(interface);
  }
  std::string defines;
  for (const std::string& flag : op.defines) defines += "let " + flag + " = 1;\n";

  std::vector<std::string> arguments;
  std::vector<std::string> parameters;
  for (const op::Attribute& attribute : op.attributes) {
    arguments.push_back("\n    " + attributeConstraint(dialect, attribute) + ":$" + attribute.name);
    parameters.push_back("\"::mlir::Attribute\":$" + attribute.name + "Attr");
  }
  const bool isPlain = op.attributes.empty();
  return fillTemplate(
      kOpOds,
      {{"formula", commentLines(op::formulaOf(op))},
       {"record", recordName(dialect, op.className)},
       {"prefix", dialect.prefix},
       {"name", op.name},
       {"traits", llvm::join(traits, ", ")},
       {"doc", docFields(op)},
       {"arguments", isPlain ? "operandArguments"
                             : "!con(operandArguments, (ins" + llvm::join(arguments, ",") + "))"},
       {"builders", isPlain ? ""
                            : fillTemplate(kAttributeBuilderOds,
                                           {{"parameters", llvm::join(parameters, ", ")}})},
       {"defines", defines}});
}

std::string odsFile(const Dialect& dialect, Ops ops) {
  const OdsNames& names = dialect.names;
  std::string enums;
  for (const Enum& type : ownEnumsOf(dialect, ops)) enums += odsOfEnum(dialect, type);
  std::string records;
  for (const op::StructuredOp* op : ops) records += odsOfOp(dialect, *op);
  const std::string definition =
      fillTemplate(kDialectOds, {{"prefix", dialect.prefix},
                                 {"name", dialect.name},
                                 {"namespace", "::" + names.cppNamespace},
                                 {"hasEnums", enums.empty() ? "0" : "1"}});
  const bool hasBase = !names.baseClass.empty();
  const bool setsNamespace = !dialect.isGenerated && !names.cppNamespace.empty();
  return fillTemplate(
      kFileOds,
      {{"guard", dialect.guard()},
       {"prefix", dialect.prefix},
       {"dialect", dialect.isGenerated ? definition : ""},
       {"base", hasBase ? names.baseClass + "<" : "Op<" + names.dialectDef + ", "},
       // A base class may name the terminator in a spelling of its own, and C++ allows a trait
       // once.
       {"blockTrait",
        hasBase ? "SingleBlock" : "SingleBlockImplicitTerminator<\"::mlir::linalg::YieldOp\">"},
       {"namespace", setsNamespace ? "let cppNamespace = \"::" + names.cppNamespace + "\";" : ""},
       {"enums", enums},
       {"ops", records}});
}

}  // namespace oplens::spec::codegen
