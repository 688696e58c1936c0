#include "core/spec/write/opdsl_writer.h"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>

#include "core/spec/opdsl/builtins.h"
#include "core/spec/opdsl/python_lexer.h"
#include "core/spec/opdsl/python_strings.h"
#include "core/spec/write/python_layout.h"

namespace oplens::spec {
namespace {

using op::Expr;

constexpr llvm::StringLiteral kModuleName = "lang";
constexpr llvm::StringLiteral kMargin = "    ";

bool isReserved(StringRef name) { return name == kModuleName || python::findBuiltin(name, {}); }

/// A name for Python, as near to `wanted` as it allows, that is not yet taken.
std::string claimName(StringRef wanted, llvm::StringSet<>& taken) {
  std::string name = wanted.empty() || llvm::isDigit(wanted.front()) ? "_" : "";
  for (const char c : wanted) name += llvm::isAlnum(c) ? c : '_';
  while (python::isKeyword(name) || !taken.insert(name).second) name += '_';
  return name;
}

std::vector<std::string> claimNames(ArrayRef<std::string> wanted) {
  llvm::StringSet<> taken;
  std::vector<std::string> names;
  names.reserve(wanted.size());
  for (const std::string& name : wanted) names.push_back(claimName(name, taken));
  return names;
}

/// How tightly Python binds the operator that stands for a function; 0 if none does.
std::pair<int, StringRef> operatorOf(const Expr& expr) {
  if (expr.kind != Expr::Kind::Apply || expr.fnKind != FnKind::Binary) return {};
  if (expr.fnName == "add" || expr.fnName == "sub") return {1, expr.fnName == "add" ? "+" : "-"};
  if (expr.fnName == "mul" || expr.fnName == "div") return {2, expr.fnName == "mul" ? "*" : "/"};
  return {};
}

/// The shortest text that Python reads back as this float.
std::string floatLiteral(double value) {
  std::array<char, 32> digits{};
  const std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  if (!std::isfinite(value)) return "float(\"" + text + "\")";
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

class FunctionWriter {
 public:
  FunctionWriter(const op::StructuredOp& op, std::vector<Note>& warnings)
      : op_(op),
        warnings_(warnings),
        symbols_(claimNames(op.symbols)),
        isUsed_(op.operands.size()) {
    std::vector<std::string> loops;
    loops.reserve(op.loops.size());
    for (const op::Loop& loop : op.loops) loops.push_back(loop.name);
    loops_ = claimNames(loops);
    nameParameters();
  }

  const std::optional<Problem>& problem() const { return problem_; }
  bool usedModuleName() const { return usedModuleName_; }

  std::string write(const std::string& functionName) {
    if (op_.body.size() != 1) {
      refuse(op_.range, "OpDSL allows an op only one output");
      return {};
    }
    inBody_ = true;
    const std::string statement = assignment();
    const std::string body = docAndMarkers() + statement;
    inBody_ = false;
    checkLoopsAreUsed();
    return decorator(functionName) +
           PythonText::call("def " + functionName, parameters()).lines(0, "", ":") + body;
  }

 private:
  void refuse(Range range, StringRef message) {
    if (!problem_) problem_ = Problem{range, formatted("in '{0}': {1}", op_.name, message)};
  }

  void nameParameters() {
    parameterNames_.insert(kModuleName);
    for (const op::Attribute& attribute : op_.attributes) {
      if (claimName(attribute.name, parameterNames_) == attribute.name) continue;
      refuse(attribute.range, formatted("'{0}' cannot be a parameter in Python", attribute.name));
    }
    for (const op::Operand& operand : op_.operands) {
      operands_.push_back(claimName(operand.name, parameterNames_));
      if (operands_.back() == operand.name) continue;
      warnings_.push_back(
          {operand.range, formatted("'{0}' is '{1}' in Python", operand.name, operands_.back())});
    }
  }

  /// One of OpDSL's names. Parameters hide them in the body only.
  std::string builtin(StringRef name) {
    if (!inBody_ || !parameterNames_.contains(name)) return name.str();
    usedModuleName_ = true;
    return (kModuleName + "." + name).str();
  }

  PythonText typeVar(StringRef name) {
    const std::optional<python::Value> known = python::findBuiltin(name, {});
    const bool isAlias = known && known->is(python::Value::Kind::TypeVar);
    if (isAlias && !parameterNames_.contains(name)) return PythonText::word(name.str());
    return PythonText::word(python::isPlainName(name)
                                ? builtin("TV") + "." + name.str()
                                : builtin("TypeVar") + "(" + python::quoted(name) + ")");
  }

  PythonText loop(size_t position) {
    return PythonText::word(builtin("D") + "." + loops_[position]);
  }

  /// Python's `+`, `*`, `%`, `//` and `/` build the expression from left to right.
  std::string indexText(const AffineExpr& index, bool takesNumber = false) {
    if (const auto dim = index.asDim()) return loop(*dim).opener;
    if (const auto symbol = index.asSymbol()) return builtin("S") + "." + symbols_[*symbol];
    if (const auto number = index.asConstant()) {
      return takesNumber ? std::to_string(*number)
                         : formatted("{0}.coerce_from({1})", builtin("AffineExprDef"), *number);
    }
    static constexpr llvm::StringLiteral kOperators[] = {"+", "*", "%", "//", "/"};
    const bool isSum = index.kind() == AffineKind::Add;
    const auto side = [&](const AffineExpr& operand, bool isRight) {
      const bool needsBrackets = operand.kind() == AffineKind::Add
                                     ? !isSum || isRight
                                     : operand.isBinary() && !isSum && isRight;
      const std::string text = indexText(operand, isRight);
      return needsBrackets ? "(" + text + ")" : text;
    };
    return formatted("{0} {1} {2}", side(index.lhs(), false),
                     kOperators[static_cast<size_t>(index.kind())], side(index.rhs(), true));
  }

  std::vector<PythonText> indices(ArrayRef<AffineExpr> list) {
    std::vector<PythonText> items;
    items.reserve(list.size());
    for (const AffineExpr& index : list) items.push_back(PythonText::word(indexText(index)));
    return items;
  }

  PythonText element(unsigned position) {
    const op::Operand& operand = op_.operands[position];
    isUsed_[position] = true;
    if (operand.role == op::Role::Scalar) return PythonText::word(operands_[position]);
    if (op_.rankPolymorphic || operand.indexing.results.empty()) {
      return PythonText::word(operands_[position] + "[None]");
    }
    return {operands_[position] + "[", indices(operand.indexing.results), "]"};
  }

  std::string functionName(FnKind kind, StringRef name, Range range) {
    if (kind == FnKind::Other) {
      refuse(range, "OpDSL has no such kind of function");
      return {};
    }
    const std::string space = python::namespaceOf(kind);
    if (findScalarFn(name, kind, kNewestComparedRelease)) return builtin(space) + "." + name.str();
    return builtin(space + "Type") + "(" + python::quoted(name) + ")";
  }

  std::string callee(const Expr& expr) {
    if (expr.attribute && expr.fnKind != FnKind::Other) return op_.attributes[*expr.attribute].name;
    return functionName(expr.fnKind, expr.fnName, expr.range);
  }

  PythonText constant(const Expr& expr) {
    const ScalarConstant& value = expr.constant;
    const std::string type = value.type.str();
    if (!llvm::is_contained({"i32", "i64", "f32", "f64"}, type)) {
      refuse(expr.range, formatted("OpDSL has no constants of type {0}", type));
      return {};
    }
    const std::string literal =
        value.type.isFloat()
            ? floatLiteral(llvm::APFloat(*value.type.semantics(), value.bits).convertToDouble())
            : value.literal();
    PythonText wide = PythonText::word(builtin("const") + "(" + literal + ")");
    if (value.type.width() == 64) return wide;
    warnings_.push_back({expr.range, formatted("OpDSL's constants have 64 bits, so this one is "
                                               "converted to {0}",
                                               type)});
    return PythonText::call(functionName(FnKind::Type, "cast_signed", expr.range),
                            {typeVar(StringRef(type).upper()), std::move(wide)});
  }

  PythonText operation(const Expr& expr) {
    const auto [power, spelling] = operatorOf(expr);
    const auto operand = [&, own = power](const Expr& side, bool isRight) {
      PythonText text = expression(side);
      const int inner = operatorOf(side).first;
      if (inner != 0 && (inner < own || (inner == own && isRight))) {
        text.opener = "(";
        text.closer = ")";
      }
      return text;
    };
    PythonText chain = operand(expr.operands[0], false);
    if (operatorOf(expr.operands[0]).first != power) chain = {.items = {std::move(chain)}};
    chain.operators.push_back(spelling.str());
    chain.items.push_back(operand(expr.operands[1], true));
    return chain;
  }

  PythonText expression(const Expr& expr) {
    if (expr.kind == Expr::Kind::Operand) return element(expr.position);
    if (expr.kind == Expr::Kind::Constant) return constant(expr);
    if (expr.kind == Expr::Kind::LoopIndex) {
      if (expr.position < loops_.size())
        return PythonText::call(builtin("index"), {loop(expr.position)});
      refuse(expr.range, "OpDSL cannot read a loop's position in an op of any rank");
      return {};
    }
    if (operatorOf(expr).first != 0) return operation(expr);
    std::vector<PythonText> arguments;
    if (expr.fnKind == FnKind::Type) arguments.push_back(typeVar(expr.typeVar));
    for (const Expr& operand : expr.operands) arguments.push_back(expression(operand));
    return PythonText::call(callee(expr), std::move(arguments));
  }

  /// What a reduction folds into the output; null if the body is not of that shape.
  const Expr* reducedTerm(const Expr& body) {
    const auto isOutput = [&](const Expr& expr) {
      return expr.kind == Expr::Kind::Operand && expr.position == op_.inputCount();
    };
    if (body.kind != Expr::Kind::Apply || body.fnKind != FnKind::Binary) return nullptr;
    if (isOutput(body.operands[0])) return &body.operands[1];
    if (!isOutput(body.operands[1]) || !isReducer(body.fnName)) return nullptr;
    warnings_.push_back({body.range, formatted("OpDSL reduces into the first operand, so those of "
                                               "'{0}' change places",
                                               body.fnName)});
    return &body.operands[0];
  }

  /// Those that `ReduceFn` has, which are also those whose operands can change places.
  static bool isReducer(StringRef name) {
    return name == "add" || name == "mul" || name.starts_with("max_") || name.starts_with("min_");
  }

  std::string assignment() {
    const Expr& body = op_.body.front();
    const op::Operand& output = op_.operands.back();
    const std::string target = element(op_.inputCount()).onOneLine();
    std::vector<PythonText> reduced;
    bool reducesTheAbsentLoops = true;
    for (const auto& [position, each] : llvm::enumerate(op_.loops)) {
      const bool isReduction = each.iterator == op::Iterator::Reduction;
      if (isReduction) reduced.push_back(loop(position));
      reducesTheAbsentLoops &= isReduction != output.indexing.usesDim(position);
    }
    if (reduced.empty()) return expression(body).lines(kMargin.size(), target + " = ");
    const Expr* term = reducedTerm(body);
    if (!term) {
      refuse(body.range, "OpDSL can only reduce with a binary function of the output and a value");
      return {};
    }
    if (body.fnName == "add" && reducesTheAbsentLoops) {
      return expression(*term).lines(kMargin.size(), target + " += ");
    }
    std::string reducer = callee(body);
    if (!body.attribute) {
      reducer = isReducer(body.fnName) ? builtin("ReduceFn") + "." + body.fnName
                                       : builtin("ReduceFnType") + "(" + reducer + ")";
    }
    // OpDSL wants a tuple here, even of one loop.
    reducer += PythonText{"[", reduced, reduced.size() == 1 ? ",]" : "]"}.onOneLine();
    return PythonText::call(reducer, {expression(*term)}).lines(kMargin.size(), target + " = ");
  }

  std::string markers(StringRef statement, ArrayRef<std::string> names, StringRef constructor) {
    std::vector<PythonText> items;
    for (const std::string& name : names) {
      const auto* known = llvm::find_if(
          python::kMarkers, [&](const python::Marker& marker) { return marker.yaml == name; });
      items.push_back(
          PythonText::word(known != std::end(python::kMarkers)
                               ? builtin(known->python)
                               : builtin(constructor) + "(" + python::quoted(name) + ")"));
    }
    return items.empty() ? "" : PythonText::call(builtin(statement), items).lines(kMargin.size());
  }

  std::string docAndMarkers() {
    std::string lines;
    // `null` is what OpDSL dumps for an op without a docstring.
    if (op_.doc && *op_.doc != "null") {
      lines = kMargin.str() + python::docLiteral(StringRef(*op_.doc).trim('\n'), kMargin) + "\n";
    }
    lines += markers("implements", op_.implements, "OpInterfaceDef");
    lines += markers("defines", op_.defines, "OpDefinitionDef");
    std::vector<PythonText> domain;
    domain.reserve(loops_.size());
    for (size_t position = 0; position < loops_.size(); ++position)
      domain.push_back(loop(position));
    if (domain.empty()) return lines;
    return lines + PythonText::call(builtin("domain"), domain).lines(kMargin.size());
  }

  void checkLoopsAreUsed() {
    for (const auto& [position, each] : llvm::enumerate(op_.loops)) {
      bool isUsed = false;
      for (const auto& [operand, isRead] : llvm::zip(op_.operands, isUsed_)) {
        isUsed |= isRead && operand.indexing.usesDim(position);
      }
      if (isUsed) continue;
      refuse(op_.range, formatted("OpDSL needs loop '{0}' to index an element", each.name));
    }
  }

  std::vector<PythonText> shapeOf(const op::Operand& tensor, StringRef name) {
    if (tensor.shape) return indices(*tensor.shape);
    std::vector<PythonText> sizes;
    sizes.reserve(tensor.indexing.results.size());
    for (size_t dim = 0; dim < tensor.indexing.results.size(); ++dim) {
      sizes.push_back(PythonText::word(formatted("S.{0}_{1}", name, dim)));
    }
    warnings_.push_back(
        {tensor.range, formatted("'{0}' has no shape, so it gets sizes of its own", tensor.name)});
    return sizes;
  }

  PythonText declaration(size_t position) {
    const op::Operand& operand = op_.operands[position];
    const std::string& name = operands_[position];
    const bool isScalar = operand.role == op::Role::Scalar;
    std::vector<PythonText> arguments{typeVar(operand.typeVar)};
    if (!isScalar) llvm::append_range(arguments, shapeOf(operand, name));
    if (!isUsed_[position]) {
      const std::vector<AffineExpr>& dims = operand.indexing.results;
      if (dims.empty() || dims.size() + 1 != arguments.size() ||
          !llvm::all_of(dims, [](const AffineExpr& dim) { return dim.asDim().has_value(); })) {
        refuse(operand.range,
               formatted("OpDSL cannot map '{0}', which is never read", operand.name));
      }
      arguments.push_back({"index_dims=[", indices(dims), "]"});
    }
    if (operand.role == op::Role::Output) arguments.push_back(PythonText::word("output=True"));
    return PythonText::call(name + (isScalar ? "=ScalarDef" : "=TensorDef"), std::move(arguments));
  }

  PythonText declaration(const op::Attribute& attribute) {
    if (attribute.kind == op::Attribute::Kind::Function) {
      if (attribute.fnKind == FnKind::Ternary || attribute.fnKind == FnKind::Other) {
        refuse(attribute.range, formatted("OpDSL has no attribute such as '{0}'", attribute.name));
        return {};
      }
      const std::string fallback =
          functionName(attribute.fnKind, attribute.defaultFn, attribute.range);
      return PythonText::call(
          attribute.name + "=" + python::namespaceOf(attribute.fnKind) + "AttrDef",
          {PythonText::word("default=" + fallback)});
    }
    std::vector<PythonText> arguments;
    arguments.reserve(attribute.symbols.size());
    for (const unsigned symbol : attribute.symbols) {
      arguments.push_back(PythonText::word(indexText(AffineExpr::symbol(symbol))));
    }
    const std::vector<int64_t>& values = attribute.defaultIndices;
    arguments.push_back(PythonText::word(
        formatted("default=[{0}]", llvm::make_range(values.begin(), values.end()))));
    return PythonText::call(attribute.name + "=IndexAttrDef", std::move(arguments));
  }

  std::vector<PythonText> parameters() {
    std::vector<PythonText> list;
    list.reserve(operands_.size() + op_.attributes.size());
    for (size_t position = 0; position < operands_.size(); ++position) {
      list.push_back(declaration(position));
    }
    for (const op::Attribute& attribute : op_.attributes) list.push_back(declaration(attribute));
    return list;
  }

  std::string decorator(StringRef functionName) const {
    std::vector<PythonText> arguments;
    if (functionName != op_.name) {
      arguments.push_back(PythonText::word("op_name=" + python::quoted(op_.name)));
    }
    if (op_.className != python::defaultClassName(op_.name)) {
      arguments.push_back(PythonText::word("op_class_name=" + python::quoted(op_.className)));
    }
    const std::string name = "@" + python::kDecorator.str();
    return arguments.empty() ? name + "\n" : PythonText::call(name, arguments).lines(0);
  }

  const op::StructuredOp& op_;
  std::vector<Note>& warnings_;
  std::vector<std::string> symbols_;
  std::vector<std::string> loops_;
  std::vector<std::string> operands_;
  llvm::StringSet<> parameterNames_;
  std::vector<bool> isUsed_;  ///< For each operand: whether the statement names it.
  std::optional<Problem> problem_;
  bool inBody_ = false;
  bool usedModuleName_ = false;
};

}  // namespace

std::optional<Problem> OpDslWriter::add(const op::StructuredOp& op, std::vector<Note>& warnings) {
  FunctionWriter writer(op, warnings);
  const std::string name = claimName(isReserved(op.name) ? op.name + "_" : op.name, functionNames_);
  const std::string function = writer.write(name);
  if (writer.problem()) return writer.problem();
  functions_ += "\n\n" + function;
  needsModuleName_ |= writer.usedModuleName();
  return std::nullopt;
}

std::string OpDslWriter::module() const {
  const std::string imports =
      needsModuleName_ ? "from mlir.dialects.linalg.opdsl import lang\n" : "";
  return imports + "from mlir.dialects.linalg.opdsl.lang import *\n" + functions_;
}

}  // namespace oplens::spec
