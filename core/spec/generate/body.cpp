// Writes expressions as C++: the bodies of ops, and the functions that a fork declares.
#include <string>
#include <utility>
#include <vector>

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

#include "core/spec/generate/code_text.h"
#include "core/spec/generate/writers.h"

namespace oplens::spec::codegen {
namespace {

/// The fork's last declaration of that function; null if it has none.
const Fork::Function* findDeclared(const Schema& schema, StringRef kind, StringRef name) {
  const Fork::Function* last = nullptr;
  if (!schema.fork()) return last;
  for (const Fork::FunctionSet& set : schema.fork()->functionSets) {
    for (const Fork::Function& function : set.functions) {
      if (set.kind == kind && function.name == name) last = &function;
    }
  }
  return last;
}

/// The hook that builds every function of a fork's kind; empty if there is none.
StringRef hookOfKind(const Schema& schema, StringRef kind) {
  if (!schema.fork()) return {};
  for (const Fork::FunctionKind& own : schema.fork()->functionKinds) {
    if (own.name == kind) return own.hook;
  }
  return {};
}

/// The generated function that builds this one; empty if nothing defines it.
std::string builderOf(const Schema& schema, const FunctionKind& kind, StringRef name) {
  const Fork::Function* own = findDeclared(schema, kind.name, name);
  if (own && (own->formula || !own->hook.empty())) return formatted("own_{0}_{1}", kind.name, name);
  const Function* function = kind.find(name);
  return function && function->upstream ? "fn_" + function->upstream->name.str() : "";
}

const FunctionKind& kindOf(const Schema& schema, const op::Expr& call) {
  return *schema.findFunctionKind(call.ownKind.empty() ? nameOf(call.fnKind) : call.ownKind);
}

/// The operands of a call, and the type that it converts to.
struct CallArguments {
  std::vector<std::string> values;
  std::string target;

  std::string list() const {
    return llvm::join(values, ", ") + (target.empty() ? "" : ", " + target);
  }
};

/// Calls a hook unless the body has failed, and reports it if the hook gives no value.
std::string hookStatements(StringRef result, StringRef hook, StringRef function, StringRef choices,
                           const CallArguments& arguments) {
  return formatted(
      "::mlir::Value {0} = body.failed() ? nullptr : ::{1}(body.builder, {2}{3});\n"
      "if (!{0}) body.refuse({4}, {{{5}}{6});\n",
      result, hook.ltrim(':'), choices, arguments.list(), cppString(function),
      llvm::join(arguments.values, ", "), arguments.target.empty() ? "" : ", " + arguments.target);
}

/// Gives each call a statement, since C++ leaves the order of nested calls open.
class ExpressionWriter {
 public:
  /// For an op's body.
  ExpressionWriter(const Schema& schema, const op::StructuredOp& op) : schema_(schema), op_(&op) {}
  /// For a fork's formula, which calls only upstream's functions.
  ExpressionWriter(const Schema& schema, const CallArguments& parameters)
      : schema_(schema), parameters_(parameters) {}

  /// Gives the C++ for its value.
  std::string write(const op::Expr& expr) {
    switch (expr.kind) {
      case op::Expr::Kind::Operand:
        return op_ ? formatted("body.argument({0})", expr.position)
                   : parameters_.values[expr.position];
      case op::Expr::Kind::Constant:
        return define("body.constant(" + cppString(expr.constant.str()) + ")");
      case op::Expr::Kind::LoopIndex:
        return define(formatted("body.index({0})", expr.position));
      case op::Expr::Kind::Apply:
        break;
    }
    CallArguments arguments;
    for (const op::Expr& operand : expr.operands) arguments.values.push_back(write(operand));
    if (!expr.typeVar.empty()) arguments.target = typeNamed(expr.typeVar);
    return op_ ? writeCall(expr, arguments)
               : define("fn_" + expr.fnName + "(body, " + arguments.list() + ")");
  }

  const std::string& statements() const { return statements_; }

 private:
  std::string freshName() { return formatted("v{0}", valueCount_++); }
  std::string define(StringRef value) {
    std::string name = freshName();
    statements_ += formatted("::mlir::Value {0} = {1};\n", name, value);
    return name;
  }

  std::string typeNamed(StringRef typeVar) const {
    if (op::predefinedType(typeVar)) return formatted("body.builder.get{0}Type()", typeVar);
    if (!op_) {
      return typeVar == "U" && !parameters_.target.empty()
                 ? parameters_.target
                 : "body.typeOf(" + parameters_.values.back() + ")";
    }
    const auto first = llvm::find_if(
        op_->operands, [&](const op::Operand& operand) { return operand.typeVar == typeVar; });
    return formatted("body.typeOf(body.argument({0}))", first - op_->operands.begin());
  }

  std::string variableOf(unsigned attribute) const {
    return op_->attributes[attribute].name + "Value";
  }

  std::string writeCall(const op::Expr& call, const CallArguments& arguments) {
    const FunctionKind& kind = kindOf(schema_, call);
    if (const StringRef hook = hookOfKind(schema_, kind.name); !hook.empty()) {
      std::string choices =
          (call.attribute ? variableOf(*call.attribute) : cppString(call.fnName)) + ", ";
      for (const unsigned further : call.furtherAttributes) choices += variableOf(further) + ", ";
      std::string name = freshName();
      statements_ += hookStatements(name, hook, kind.name, choices, arguments);
      return name;
    }
    std::string chosen = cppString(call.fnName);
    if (call.attribute) {
      chosen = formatted(op_->attributes[*call.attribute].isBoolean() ? R"({0} ? "true" : "false")"
                                                                      : "stringifyEnum({0})",
                         variableOf(*call.attribute));
    } else if (const std::string builder = builderOf(schema_, kind, call.fnName);
               !builder.empty()) {
      return define(builder + "(body, " + arguments.list() + ")");
    }
    return define(formatted("choose_{0}(body, {1}, {2})", kind.name, chosen, arguments.list()));
  }

  const Schema& schema_;
  const op::StructuredOp* op_ = nullptr;
  CallArguments parameters_;
  std::string statements_;
  unsigned valueCount_ = 0;
};

constexpr StringRef kFunctionCpp =
    "\ninline Value @name@([[maybe_unused]] Body &body, @parameters@) {\n  @statements@\n}\n";

std::string functionsOfKind(const Schema& schema, const FunctionKind& kind) {
  CallArguments parameters{.target = kind.takesTypeVar ? "to" : ""};
  std::vector<std::string> declared;
  for (const unsigned position : llvm::seq(0U, kind.arity)) {
    declared.push_back("[[maybe_unused]] Value " +
                       parameters.values.emplace_back(formatted("x{0}", position)));
  }
  if (kind.takesTypeVar) declared.emplace_back("[[maybe_unused]] Type to");
  const auto function = [&](std::string name, StringRef firstParameter, std::string statements) {
    return fillTemplate(kFunctionCpp,
                        {{"name", std::move(name)},
                         {"parameters", firstParameter.str() + llvm::join(declared, ", ")},
                         {"statements", std::move(statements)}});
  };

  const std::vector<StringRef> names = kind.names();
  const Enum spelling{.values = {names.begin(), names.end()}};
  std::string text;
  std::string cases;
  for (const StringRef name : names) {
    const std::string builder = builderOf(schema, kind, name);
    if (builder.empty()) continue;
    const std::string keyword = spelling.keywordOf(name);
    cases += formatted("if (function == \"{0}\"{1}) return {2}(body, {3});\n", name,
                       keyword == name ? "" : " || function == \"" + keyword + "\"", builder,
                       parameters.list());
    const Fork::Function* own = findDeclared(schema, kind.name, name);
    if (own && !own->hook.empty()) {
      text +=
          function(builder, "",
                   hookStatements("result", own->hook, name, "", parameters) + "return result;");
    } else if (own && own->formula) {
      ExpressionWriter writer(schema, parameters);
      const std::string result = writer.write(*own->formula);
      text += function(builder, "", writer.statements() + "return " + result + ";");
    }
  }
  return text + function("choose_" + kind.name.str(), "StringRef function, ",
                         cases + "return body.undefined(function);");
}

void collectUndefined(const Schema& schema, const op::StructuredOp& op, const op::Expr& expr,
                      std::vector<std::string>& found) {
  for (const op::Expr& operand : expr.operands) collectUndefined(schema, op, operand, found);
  if (expr.kind != op::Expr::Kind::Apply) return;
  const FunctionKind& kind = kindOf(schema, expr);
  if (!hookOfKind(schema, kind.name).empty()) return;
  std::vector<StringRef> choices{expr.fnName};
  if (expr.attribute) {
    const op::Attribute& attribute = op.attributes[*expr.attribute];
    const FunctionKind* chosenFrom = schema.findFunctionKind(nameOf(attribute.fnKind));
    choices = chosenFrom
                  ? chosenFrom->names()
                  : std::vector<StringRef>(attribute.ownValues.begin(), attribute.ownValues.end());
  }
  for (const StringRef name : choices) {
    if (builderOf(schema, kind, name).empty() && !llvm::is_contained(found, name))
      found.push_back(name.str());
  }
}

}  // namespace

std::string dialectFunctions(const Dialect& dialect) {
  std::string text;
  for (const FunctionKind& kind : dialect.schema.functionKinds())
    text += functionsOfKind(dialect.schema, kind);
  return text;
}

std::string bodyStatements(const Dialect& dialect, const op::StructuredOp& op) {
  std::string text;
  for (const auto& [position, attribute] : llvm::enumerate(op.attributes)) {
    const auto usesIt = [used = position](const op::Expr& value) {
      return value.usesAttribute(used);
    };
    if (llvm::none_of(op.body, usesIt)) continue;
    const std::optional<Enum> type = dialect.enumOf(attribute);
    text += formatted(
        "[[maybe_unused]] auto {0}Value =\n    valueOr<{1}Attr>(attributes, \"{0}\", {2});\n",
        attribute.name, type ? type->cppName() : "::mlir::Bool",
        type ? type->cppName() + "::" + Enum::symbolOf(attribute.defaultFn) : attribute.defaultFn);
  }
  ExpressionWriter writer(dialect.schema, op);
  std::vector<std::string> results;
  results.reserve(op.body.size());
  for (const op::Expr& value : op.body) results.push_back(writer.write(value));
  return text + writer.statements() + "body.yield({" + llvm::join(results, ", ") + "});";
}

std::vector<std::string> undefinedFunctions(const Dialect& dialect, const op::StructuredOp& op) {
  std::vector<std::string> found;
  for (const op::Expr& value : op.body) collectUndefined(dialect.schema, op, value, found);
  return found;
}

}  // namespace oplens::spec::codegen
