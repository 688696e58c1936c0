#include "tablegen/ods/translate.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "core/ir/dialect/format.h"
#include "core/ir/dialect/notation.h"
#include "tablegen/ods/constraints.h"
#include "tablegen/ods/cpp_text.h"
#include "tablegen/ods/op_traits.h"
#include "tablegen/tokens.h"

namespace oplens::tablegen::ods {
namespace {

using ir::FormatKind;

/// Upstream's dialects whose C++ allows unknown ops, or lets other libraries add their own.
constexpr StringRef kOpenDialects[] = {"llvm",  "nvvm", "rocdl",    "shape",
                                       "spirv", "test", "transform"};

std::vector<std::string> itemsOf(ArrayRef<OpMember> members) {
  std::vector<std::string> items;
  for (const OpMember& member : members) items.push_back(member.name + member.constraint);
  return items;
}

/// ODS needs no name for what no format or accessor refers to.
std::string nameOf(const DagArgument& argument, StringRef noun, size_t index) {
  return argument.name.empty() ? formatted("{0}#{1}", noun, index) : argument.name.str();
}

/// `Arg<I32, "doc">` wraps its constraint.
Def constraintOf(const DagArgument& argument) {
  return argument.def.is("OpVariable") ? argument.def.def("constraint") : argument.def;
}

Tests termsOfRegion(Def region) {
  const std::string code = compact(region.def("predicate").text("predExpr"));
  StringRef whole = code;
  StringRef inner = takeBracketed(whole, '(').value_or("");
  const std::optional<Call> call = takeCall(inner);
  if (!call || !inner.empty() || call->arguments != "$_self,1") return {};
  const StringRef name = unqualified(call->name);
  if (name == "hasNItems") return {"nonEmpty", "oneBlock"};
  if (name == "hasNItemsOrMore") return {"nonEmpty"};
  return name == "hasNItemsOrLess" ? Tests{"oneBlock"} : Tests();
}

/// Upstream parses this common op in C++, though a format can say how it is written.
std::optional<std::string> formatOfUpstreamParser(Def op, const OpMembers& members) {
  // Older releases lack these two attributes.
  if (nameInIr(op) != "llvm.alloca" || !members.has("inalloca") || !members.has("elem_type")) {
    return std::nullopt;
  }
  return "(`inalloca` $inalloca^)? $arraySize `x` $elem_type attr-dict `:` "
         "functional-type(operands, results)";
}

/// Some generators give every op one parser, and tell it only how many operands and results there
/// are. It reads `%a, %b {attributes} : type, type -> type`.
std::optional<std::string> formatOfSharedParser(Def op, const OpMembers& members) {
  const std::string code = compact(op.text("extraClassDefinition"));
  StringRef body = StringRef(code).split("::parse(").second.split('{').second.split('}').first;
  const std::optional<Call> call = body.consume_front("return") ? takeCall(body) : std::nullopt;
  if (!call || body != ";" || !unqualified(call->name).starts_with("parseDefault") ||
      call->arguments !=
          formatted("parser,result,{0},{1}", members.operands.size(), members.results.size())) {
    return std::nullopt;
  }
  const auto list = [](ArrayRef<OpMember> groups, const char* pattern) {
    std::vector<std::string> items;
    for (const OpMember& group : groups) items.push_back(formatted(pattern, group.name));
    return llvm::join(items, " `,` ");
  };
  constexpr const char* kType = "qualified(type(${0}))";
  return formatted("{0} attr-dict `:` {1} {2} {3}", list(members.operands, "${0}"),
                   list(members.operands, kType),
                   members.operands.empty() || members.results.empty() ? "" : "`->`",
                   list(members.results, kType));
}

/// Spells out the `name<...>` that such a property reads around its value.
std::string withNamedEnum(StringRef format, StringRef property, StringRef keyword) {
  const llvm::Regex variable(formatted("([ (]|^)(\\${0}\\^?)([ )]|$)", property));
  const bool isArgument = format.contains(formatted("(${0})", property));
  return isArgument ? format.str()
                    : variable.sub(formatted("\\1`{0}` `<` \\2 `>`\\3", keyword), format);
}

class Translator {
 public:
  Translator(ArrayRef<Def> defs, StringRef text, function_ref<Offset(llvm::SMLoc)> offsetOf)
      : text_(text), offsetOf_(offsetOf), classes_(defs, shared_), constraints_(classes_, shared_) {
    for (const Def def : defs) {
      if (def.is("Dialect")) {
        addDialect(def);
      } else if (def.is("Op")) {
        addOp(def);
      } else if (def.is("AttrOrTypeDef")) {
        addTerm(def);
      }
    }
    for (const std::string& record : llvm::make_second_range(shared_.byName())) {
      reading_.definitions.push_back({record});
    }
  }

  Reading take() { return std::move(reading_); }

 private:
  Range nameRangeOf(Def def) const {
    const ArrayRef<llvm::SMLoc> locations = def.record()->getLoc();
    const Offset offset = locations.empty() ? 0 : offsetOf_(locations.front());
    return Range::at(offset, text_.substr(offset).take_while(isWordCharacter).size());
  }

  void add(Def def, std::string record) {
    reading_.definitions.push_back({std::move(record), nameRangeOf(def)});
  }

  void addDialect(Def def) {
    const StringRef name = def.text("name");
    if (name.empty() || !llvm::all_of(name, isWordCharacter)) return;
    const bool isOpen = llvm::is_contained(kOpenDialects, name) || def.flag("isExtensible") ||
                        def.flag("hasOperationInterfaceFallback") ||
                        def.text("extraClassDeclaration").contains("allowUnknownOperations");
    add(def, formatted("dialect {0}\n{1}", name, isOpen ? "" : "complete\n"));
  }

  std::string formatField(Def def, StringRef format, ArrayRef<ir::FormatVariable> variables) {
    const Result<ir::FormatElement> compiled = ir::compileFormat(format, variables);
    if (compiled) return formatted("format {0}\n", format);
    reading_.troubles.push_back(
        {nameRangeOf(def).begin,
         formatted("the format of {0} is not used: {1}", nameInIr(def), compiled.error().message)});
    return {};
  }

  OpMembers membersOf(Def op) {
    OpMembers members;
    for (const DagArgument& argument : op.arguments("arguments")) {
      const Def constraint = constraintOf(argument);
      if (constraint.is("TypeConstraint")) {
        members.operands.push_back({nameOf(argument, "operand", members.operands.size()),
                                    constraints_.ofValues(constraint)});
      } else if (!argument.name.empty()) {
        members.attributes.push_back(
            {argument.name.str(), constraint.is("Property")
                                      ? constraints_.ofProperty(constraint)
                                      : constraints_.ofAttribute(constraint, dialectOf(op))});
      }
    }
    for (const DagArgument& result : op.arguments("results")) {
      members.results.push_back({nameOf(result, "result", members.results.size()),
                                 constraints_.ofValues(constraintOf(result))});
    }
    return members;
  }

  std::string formatFieldOfOp(Def op, const OpMembers& members) {
    const std::optional<StringRef> written = op.optionalText("assemblyFormat");
    std::optional<std::string> found =
        written && !written->empty() ? written->str() : formatOfSharedParser(op, members);
    if (!found) found = formatOfUpstreamParser(op, members);
    if (!found) return {};
    std::string format = oneLine(*found);
    for (const DagArgument& argument : op.arguments("arguments")) {
      const Def property = constraintOf(argument);
      if (const Def named = property.is("Property") ? namedEnumOf(property) : Def()) {
        format = withNamedEnum(format, argument.name, named.text("mnemonic"));
      }
    }
    std::vector<ir::FormatVariable> variables;
    const auto declare = [&](const auto& parts, FormatKind kind) {
      for (const auto& part : parts) variables.push_back({part.name, kind});
    };
    declare(members.operands, FormatKind::Operand);
    declare(members.results, FormatKind::Result);
    declare(members.attributes, FormatKind::Attribute);
    declare(op.arguments("regions"), FormatKind::Region);
    declare(op.arguments("successors"), FormatKind::Successor);
    return formatField(op, format, variables);
  }

  void addOp(Def op) {
    const std::string name = nameInIr(op);
    if (name.empty()) return;
    const OpMembers members = membersOf(op);
    const OpTraits traits(op, members, classes_);

    std::vector<std::string> regions;
    for (const DagArgument& region : op.arguments("regions")) {
      Tests terms = termsOfRegion(region.def);
      addTests(terms, traits.regionTerms());
      regions.push_back(nameOf(region, "region", regions.size()) +
                        (region.def.is("VariadicRegion") ? "*" : "") +
                        (terms.empty() ? "" : ": " + llvm::join(terms, " ")));
    }
    std::vector<std::string> successors;
    for (const DagArgument& successor : op.arguments("successors")) {
      successors.push_back(nameOf(successor, "successor", successors.size()) +
                           (successor.def.is("VariadicSuccessor") ? "*" : ""));
    }
    std::vector<std::string> traitNames = traits.traits();
    // `parser` is how releases before 15 gave an op its C++ parser.
    if (op.text("assemblyFormat").empty() && !op.flag("hasCustomAssemblyFormat") &&
        op.text("parser").empty() && !op.text("extraClassDeclaration").contains(" parse(")) {
      traitNames.emplace_back("GenericOnly");
    }

    add(op, openRecord("op", name, op) + listField("operands", itemsOf(members.operands)) +
                listField("results", itemsOf(members.results)) +
                listField("attributes", itemsOf(members.attributes)) +
                listField("regions", regions) + listField("successors", successors) +
                listField("types", traits.typeRelations()) + listField("traits", traitNames) +
                listField("parents", traits.parents()) +
                ir::notation::field("default-dialect", traits.defaultDialect()) +
                formatFieldOfOp(op, members));
  }

  void addTerm(Def def) {
    const std::string name = nameInIr(def);
    if (name.empty() || dialectOf(def).text("name") == "builtin") return;
    const std::string format = oneLine(def.text("assemblyFormat"));
    std::vector<std::string> parameters;
    std::vector<ir::FormatVariable> variables;
    for (const DagArgument& parameter : def.arguments("parameters")) {
      // An attribute's own type follows it after a colon, outside its format.
      if (parameter.def.is("AttributeSelfTypeParameter") &&
          !StringRef(format).contains("$" + parameter.name.str())) {
        continue;
      }
      parameters.push_back(nameOf(parameter, "parameter", parameters.size()) +
                           constraints_.ofParameter(parameter, dialectOf(def)));
      variables.push_back({parameter.name, FormatKind::Parameter});
    }
    const bool isBareName = parameters.empty() && !def.flag("hasCustomAssemblyFormat");
    add(def, openRecord(def.is("TypeDef") ? "type" : "attribute", name, def) +
                 listField("parameters", parameters) +
                 (format.empty() && !isBareName ? "" : formatField(def, format, variables)));
  }

  StringRef text_;
  function_ref<Offset(llvm::SMLoc)> offsetOf_;
  SharedRecords shared_;
  CppClasses classes_;
  Constraints constraints_;
  Reading reading_;
};

}  // namespace

Reading translate(const llvm::RecordKeeper& records, StringRef text,
                  function_ref<Offset(llvm::SMLoc)> offsetOf) {
  std::vector<Def> defs;
  for (const auto& [name, record] : records.getDefs()) {
    // Most records are the nodes of predicates, which are reached from their constraints.
    if (!record->isAnonymous() || !record->isSubClassOf("Pred")) defs.emplace_back(record.get());
  }
  llvm::sort(defs, [](Def a, Def b) { return a.record()->getID() < b.record()->getID(); });
  return Translator(defs, text, offsetOf).take();
}

}  // namespace oplens::tablegen::ods
