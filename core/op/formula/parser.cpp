#include "core/op/formula.h"
#include "core/op/formula/operators.h"
#include "core/op/formula/scanner.h"
#include "core/source/limits.h"
#include "core/source/text.h"

namespace oplens::op {
namespace {

template <typename Items>
std::optional<unsigned> positionOf(const Items& items, StringRef name) {
  const auto found = llvm::find_if(items, [&](const auto& item) { return item.name == name; });
  return found == items.end() ? std::nullopt : std::optional<unsigned>(found - items.begin());
}

FnKind kindByArity(size_t arity) {
  if (arity == 1) return FnKind::Unary;
  if (arity == 2) return FnKind::Binary;
  return arity == 3 ? FnKind::Ternary : FnKind::Other;
}

/// `Other` for any word but upstream's four.
FnKind kindNamed(StringRef word) {
  for (const FnKind kind : {FnKind::Unary, FnKind::Binary, FnKind::Ternary, FnKind::Type}) {
    if (nameOf(kind) == word) return kind;
  }
  return FnKind::Other;
}

class Parser {
 public:
  explicit Parser(StringRef text) : in_(text) {}

  Result<StructuredOp> formula() {
    signature();
    if (in_.eatKeyword("for")) loopClause();
    while (!in_.atEnd()) statement();
    finish();
    if (in_.problem()) return *in_.problem();
    return std::move(op_);
  }

  Result<OwnFunction> function(unsigned* arity) {
    isFunction_ = true;
    OwnFunction defined{.name = in_.name("the function's name").str()};
    in_.expect("(");
    in_.list(")", [&] { declareOperand(in_.name("a parameter's name"), Role::Scalar); });
    if (op_.operands.empty()) in_.fail(in_.rangeFrom(0), "a function needs a parameter");
    in_.expect("=");
    defined.body = expression(0, 0);
    if (!in_.atEnd()) in_.failExpecting("an operator or the end of the formula");
    if (in_.problem()) return *in_.problem();
    defined.kind = kindByArity(op_.operands.size());
    if (arity != nullptr) *arity = op_.operands.size();
    return defined;
  }

 private:
  void signature() {
    op_.name = in_.name("the op's name");
    while (in_.eat(".")) op_.name += "." + in_.name("the rest of the op's name").str();
    in_.expect("(");
    in_.list(")", [&] { declaration(Role::Input); });
    in_.expect("->");
    in_.expect("(");
    in_.list(")", [&] { declaration(Role::Output); });
    if (in_.eat("{")) in_.list("}", [&] { attribute(); });
  }

  Operand& declareOperand(StringRef name, Role role) {
    if (positionOf(op_.operands, name)) in_.fail(name, formatted("'{0}' is declared twice", name));
    isIndexed_.push_back(false);
    return op_.operands.emplace_back(Operand{.name = name.str(), .role = role});
  }

  // declaration ::= name `:` type (`[` (`*` | `?`, ... | size, ...) `]`)?
  void declaration(Role role) {
    const Offset begin = in_.nextOffset();
    Operand& operand = declareOperand(in_.name("an operand's name"), role);
    in_.expect(":");
    operand.typeVar = in_.name("a type variable");
    if (role == Role::Input && !in_.at("[")) {
      operand.role = Role::Scalar;
    } else {
      in_.expect("[");
      shape(operand);
    }
    operand.range = in_.rangeFrom(begin);
  }

  void shape(Operand& operand) {
    if (in_.at("?")) return in_.list("]", [&] { in_.expect("?"); });
    operand.shape.emplace();
    if (in_.eat("*")) {
      op_.rankPolymorphic = true;
      return in_.expect("]");
    }
    const auto resolve = [&](StringRef name, Range, bool) {
      return std::optional(AffineExpr::symbol(declareSymbol(name)));
    };
    in_.list("]", [&] { operand.shape->push_back(in_.affine(resolve)); });
  }

  unsigned declareSymbol(StringRef name) {
    const unsigned position = llvm::find(op_.symbols, name) - op_.symbols.begin();
    if (position == op_.symbols.size()) op_.symbols.push_back(name.str());
    return position;
  }

  // attribute ::= name `[` symbol, ... `]` (`=` `[` integer, ... `]`)?
  //             | name (`:` kind)? (`=` function)?
  void attribute() {
    const Offset begin = in_.nextOffset();
    Attribute& declared = op_.attributes.emplace_back();
    declared.name = in_.name("an attribute's name");
    if (in_.eat("[")) {
      indexAttribute(declared);
    } else {
      functionAttribute(declared);
    }
    declared.range = in_.rangeFrom(begin);
  }

  void indexAttribute(Attribute& declared) {
    declared.kind = Attribute::Kind::Index;
    in_.list("]", [&] { declared.symbols.push_back(declareSymbol(in_.name("a symbol"))); });
    if (!in_.eat("=")) return;
    const Offset begin = in_.nextOffset();
    in_.expect("[");
    in_.list("]", [&] {
      const auto noNames = [](StringRef, Range, bool) { return std::optional<AffineExpr>(); };
      declared.defaultIndices.push_back(in_.affine(noNames).asConstant().value_or(0));
    });
    if (declared.defaultIndices.size() != declared.symbols.size()) {
      in_.fail(in_.rangeFrom(begin), "expected " + counted(declared.symbols.size(), "value"));
    }
  }

  void functionAttribute(Attribute& declared) {
    std::optional<FnKind> kind;
    if (in_.eat(":")) {
      const StringRef word = in_.name("a kind of function");
      kind = kindNamed(word);
      if (kind == FnKind::Other && word != nameOf(FnKind::Other)) declared.ownKind = word;
    }
    if (!kind || in_.at("=")) {
      in_.expect("=");
      const StringRef word = in_.name("a function");
      declared.defaultFn = word;
      if (const ScalarFn* fn = kind ? nullptr : knownFunction(word)) kind = fn->kind;
    }
    declared.fnKind = kind.value_or(FnKind::Other);
  }

  const ScalarFn* knownFunction(StringRef name) {
    const ScalarFn* fn = findScalarFn(name);
    if (fn != nullptr) return fn;
    std::vector<StringRef> names;
    for (const ScalarFn& candidate : allScalarFns()) names.push_back(candidate.name);
    in_.fail(name, unknownName("function", name, names));
    return nullptr;
  }

  // loops ::= `for` (name (`:` (`parallel` | `reduction`))?), ...
  void loopClause() {
    do {
      const StringRef name = in_.name("a loop's name");
      if (positionOf(op_.loops, name)) in_.fail(name, formatted("'{0}' is declared twice", name));
      op_.loops.push_back({.name = name.str()});
      if (!in_.eat(":")) continue;
      const Iterator kind = in_.eat("parallel") ? Iterator::Parallel : Iterator::Reduction;
      if (kind == Iterator::Reduction && !in_.eat("reduction")) {
        in_.failExpecting("'parallel' or 'reduction'");
      }
      writtenKinds_.emplace_back(op_.loops.size() - 1, kind);
    } while (in_.eat(","));
    loopsAreClosed_ = true;
  }

  std::optional<unsigned> findOrDeclareLoop(StringRef name) {
    const std::optional<unsigned> known = positionOf(op_.loops, name);
    if (known || loopsAreClosed_ || op_.rankPolymorphic || isFunction_) return known;
    op_.loops.push_back({.name = name.str()});
    return op_.loops.size() - 1;
  }

  // statement ::= access (`=` | `+=`) expression | (`with` | `allow`) access, ...
  //             | `class` name | (`implements` | `defines`) name, ...
  void statement() {
    if (in_.eatKeyword("with")) {
      do {
        access(in_.name("an operand"));
      } while (in_.eat(","));
    } else if (in_.eatKeyword("allow")) {
      do {
        const auto operand = findOperand(in_.name("an operand"));
        if (operand) op_.operands[*operand].allowedIndexings.push_back(indices(*operand));
      } while (in_.eat(","));
    } else if (in_.eatKeyword("class")) {
      op_.className = in_.name("the class name");
    } else if (in_.eatKeyword("implements")) {
      readNames("an interface", op_.implements);
    } else if (in_.eatKeyword("defines")) {
      readNames("a flag", op_.defines);
    } else {
      assignment();
    }
  }

  void readNames(StringRef what, std::vector<std::string>& names) {
    do {
      names.push_back(in_.name(what).str());
    } while (in_.eat(","));
  }

  void assignment() {
    const Offset begin = in_.nextOffset();
    Expr target = access(in_.name("an output"));
    target.range = in_.rangeFrom(begin);
    if (target.position != op_.inputCount() + op_.body.size()) {
      in_.fail(target.range, "each output is assigned once, in the order of the signature");
    }
    const bool accumulates = in_.eat("+=");
    if (!accumulates) in_.expect("=");
    Expr value = expression(0, 1);
    op_.body.push_back(accumulates ? Expr::binary("add", std::move(target), std::move(value))
                                   : std::move(value));
  }

  std::optional<unsigned> findOperand(StringRef name) {
    const std::optional<unsigned> position = positionOf(op_.operands, name);
    if (position) return position;
    std::vector<StringRef> names;
    for (const Operand& operand : op_.operands) names.emplace_back(operand.name);
    in_.fail(name, unknownName(isFunction_ ? "parameter" : "operand", name, names));
    return std::nullopt;
  }

  /// A size such as `0 * S` names a symbol, and then folds it away.
  bool isBound(unsigned symbol) const {
    const auto inSize = [&](const AffineExpr& size) { return size.usesSymbol(symbol); };
    const auto inShape = [&](const Operand& operand) {
      return operand.shape && llvm::any_of(*operand.shape, inSize);
    };
    return llvm::any_of(op_.operands, inShape) ||
           llvm::any_of(op_.attributes, [&](const Attribute& attribute) {
             return llvm::is_contained(attribute.symbols, symbol);
           });
  }

  AffineMap indices(unsigned operand) {
    AffineMap map;
    if (op_.rankPolymorphic || op_.operands[operand].role == Role::Scalar) return map;
    const auto resolve = [&](StringRef name, Range, bool) -> std::optional<AffineExpr> {
      if (llvm::is_contained(op_.symbols, name)) {
        const unsigned symbol = declareSymbol(name);
        if (!isBound(symbol)) in_.fail(name, formatted("no size or attribute gives '{0}'", name));
        return AffineExpr::symbol(symbol);
      }
      const std::optional<unsigned> loop = findOrDeclareLoop(name);
      return loop ? std::optional(AffineExpr::dim(*loop)) : std::nullopt;
    };
    in_.expect("[");
    in_.list("]", [&] { map.results.push_back(in_.affine(resolve)); });
    return map;
  }

  Expr access(StringRef name) {
    const std::optional<unsigned> operand = findOperand(name);
    if (!operand) return {};
    AffineMap map = indices(*operand);
    if (isIndexed_[*operand] && map != op_.operands[*operand].indexing) {
      in_.fail(name, formatted("{0} is indexed in two different ways", name));
    }
    isIndexed_[*operand] = true;
    op_.operands[*operand].indexing = std::move(map);
    return Expr::operand(*operand);
  }

  Expr expression(unsigned precedence, unsigned depth) {
    if (precedence > kTightestPrecedence) return primary(depth);
    Expr result = expression(precedence + 1, depth);
    while (const Operator* infix = eatOperator(precedence)) {
      const unsigned lhsHeight = height_;
      Expr rhs = expression(precedence + 1, depth);
      result = Expr::binary(infix->fn, std::move(result), std::move(rhs));
      height_ = std::max(lhsHeight, height_) + 1;
      limitNesting(height_);
    }
    return result;
  }

  const Operator* eatOperator(unsigned precedence) {
    for (const Operator& infix : kOperators) {
      if (infix.precedence == precedence && in_.eat(StringRef(&infix.sign, 1))) return &infix;
    }
    return nullptr;
  }

  void limitNesting(unsigned levels) {
    if (levels <= kMaxNesting) return;
    in_.fail(in_.rest(), formatted("the formula nests more than {0} levels deep", kMaxNesting));
  }

  Expr primary(unsigned depth) {
    limitNesting(depth);
    height_ = 0;
    const Offset begin = in_.nextOffset();
    Expr result = unlocatedPrimary(depth);
    result.range = in_.rangeFrom(begin);
    return result;
  }

  Expr unlocatedPrimary(unsigned depth) {
    if (in_.eat("(")) {
      const StringRef inside = in_.rest().take_until([](char c) { return c == '(' || c == ')'; });
      const bool isConstant = inside.contains(':') || inside == "true" || inside == "false";
      Expr inner = isConstant ? constant(in_.take(inside.size())) : expression(0, depth + 1);
      in_.expect(")");
      return inner;
    }
    if (in_.at("-") || (!in_.atEnd() && llvm::isDigit(in_.rest().front()))) return bareNumber();
    const StringRef name = in_.name("an operand, a number or a call");
    if (in_.at("{") && !isFunction_) return callOfKind(name, depth);
    if (!in_.at("(") && !in_.at("<")) return access(name);
    return name == "index" && !positionOf(op_.attributes, name) ? loopIndex() : call(name, depth);
  }

  Expr constant(StringRef text) {
    const Result<ScalarConstant, std::string> value = parseScalarConstant(text);
    if (value) return {.kind = Expr::Kind::Constant, .constant = *value};
    in_.fail(text, value.error());
    return {};
  }

  Expr bareNumber() {
    const StringRef text = in_.rest();
    size_t length = 1;
    while (length < text.size()) {
      const char next = text[length];
      const bool signsExponent =
          (next == '-' || next == '+') && llvm::toLower(text[length - 1]) == 'e';
      if (!llvm::isAlnum(next) && next != '.' && !signsExponent) break;
      ++length;
    }
    Expr number = constant(in_.take(length));
    if (!isFunction_) return number;
    return {.kind = Expr::Kind::Apply,
            .fnKind = FnKind::Type,
            .fnName = "cast_signed",
            .typeVar = "T",
            .operands = {std::move(number)}};
  }

  Expr loopIndex() {
    in_.expect("(");
    const StringRef name = in_.name("a loop");
    const std::optional<unsigned> loop = findOrDeclareLoop(name);
    if (!loop) in_.fail(name, formatted("there is no loop '{0}'", name));
    in_.expect(")");
    return {.kind = Expr::Kind::LoopIndex, .position = loop.value_or(0)};
  }

  // arguments ::= (`<` type `>`)? `(` expression, ... `)`
  void arguments(Expr& result, unsigned depth) {
    if (in_.eat("<")) {
      result.typeVar = typeVariable();
      in_.expect(">");
    }
    in_.expect("(");
    unsigned tallest = 0;
    in_.list(")", [&] {
      result.operands.push_back(expression(0, depth + 1));
      tallest = std::max(tallest, height_);
    });
    height_ = tallest + 1;
  }

  // call ::= kind `{` (function | attribute, ...) `}` arguments
  Expr callOfKind(StringRef kind, unsigned depth) {
    Expr result{.kind = Expr::Kind::Apply, .fnKind = kindNamed(kind)};
    if (result.fnKind == FnKind::Other) result.ownKind = kind;
    in_.expect("{");
    const StringRef first = in_.name("a function or an attribute");
    result.attribute = positionOf(op_.attributes, first);
    if (!result.attribute) result.fnName = first;
    while (result.attribute && in_.eat(",")) {
      const StringRef name = in_.name("an attribute");
      const std::optional<unsigned> further = positionOf(op_.attributes, name);
      if (!further) in_.fail(name, formatted("there is no attribute '{0}'", name));
      result.furtherAttributes.push_back(further.value_or(0));
    }
    in_.expect("}");
    arguments(result, depth);
    checkCall(first, result);
    return result;
  }

  // call ::= (function | attribute) arguments
  Expr call(StringRef name, unsigned depth) {
    Expr result{.kind = Expr::Kind::Apply, .attribute = positionOf(op_.attributes, name)};
    arguments(result, depth);
    result.fnKind = result.typeVar.empty() ? kindByArity(result.operands.size()) : FnKind::Type;
    if (result.attribute) {
      result.fnKind = op_.attributes[*result.attribute].fnKind;
    } else if (const ScalarFn* fn = isFunction_ ? knownFunction(name) : findScalarFn(name)) {
      result.fnName = fn->name;
      result.fnKind = fn->kind;
    } else {
      result.fnName = name;  // A fork's own.
      return result;
    }
    checkCall(name, result);
    return result;
  }

  StringRef typeVariable() {
    const StringRef name = in_.name("a type variable");
    const auto declares = [&](const Operand& operand) { return operand.typeVar == name; };
    const bool known = predefinedType(name) || llvm::any_of(op_.operands, declares) ||
                       (isFunction_ && (name == "T" || name == "U"));
    if (!known) in_.fail(name, formatted("unknown type variable '{0}'", name));
    return name;
  }

  void checkCall(StringRef name, const Expr& call) {
    if (call.fnKind == FnKind::Other) return;
    if (call.operands.size() != arityOf(call.fnKind)) {
      in_.fail(name, formatted("'{0}' takes {1}, not {2}", name,
                               counted(arityOf(call.fnKind), "value"), call.operands.size()));
    } else if (call.fnKind == FnKind::Type && call.typeVar.empty()) {
      in_.fail(name, formatted("'{0}' needs the type to convert to, as in {0}<U>(x)", name));
    } else if (call.fnKind != FnKind::Type && !call.typeVar.empty()) {
      in_.fail(name, formatted("'{0}' takes no type", name));
    }
  }

  void finish() {
    if (!op_.body.empty() && op_.body.size() != op_.outputCount()) {
      in_.failExpecting("an assignment to each output");
    }
    const auto close = [&](AffineMap& map) {
      map.dimCount = op_.loops.size();
      map.symbolCount = op_.symbols.size();
    };
    for (Operand& operand : op_.operands) {
      close(operand.indexing);
      llvm::for_each(operand.allowedIndexings, close);
      if (operand.shape && operand.shape->size() != operand.indexing.results.size()) {
        in_.fail(operand.range,
                 formatted("{0} has rank {1}, but {2}", operand.name, operand.shape->size(),
                           counted(operand.indexing.results.size(), "index", "indices")));
      }
    }
    for (unsigned loop = 0; loop < op_.loops.size(); ++loop) {
      op_.loops[loop].iterator = impliedIterator(op_, loop);
    }
    for (const auto& [loop, kind] : writtenKinds_) op_.loops[loop].iterator = kind;
    op_.range = in_.rangeFrom(0);
  }

  Scanner in_;
  StructuredOp op_;
  std::vector<bool> isIndexed_;
  std::vector<std::pair<unsigned, Iterator>> writtenKinds_;
  /// Of the expression read last. A chain of operators grows a tree without any recursion here.
  unsigned height_ = 0;
  bool loopsAreClosed_ = false;
  bool isFunction_ = false;
};

}  // namespace

Result<StructuredOp> parseFormula(StringRef text) { return Parser(text).formula(); }

Result<OwnFunction> parseOwnFunction(StringRef text, unsigned* arity) {
  return Parser(text).function(arity);
}

}  // namespace oplens::op
