#include "core/spec/formula/raise.h"

#include <string>
#include <utility>
#include <vector>

#include "core/source/text.h"
#include "core/spec/opdsl/python_strings.h"
#include "core/spec/write/upgrade.h"

namespace oplens::spec {
namespace {

class Raising {
 public:
  Raising(const op::StructuredOp& op, StringRef formula, Definition& definition)
      : op_(op), formula_(formula), definition_(definition), schema_(*definition.schema) {}

  void run() {
    const Range name = definition_.name.range;
    definition_.className = op_.className.empty() ? Word{python::defaultClassName(op_.name), name}
                                                  : clauseWord(op_.className);
    definition_.implements = choices(op_.implements, "interface", schema_.interfaces());
    definition_.defines = choices(op_.defines, "flag", schema_.flags());
    definition_.symbolNames = op_.symbols;

    definition_.args = {std::vector<Arg>(), name};
    definition_.indexingMaps = {std::vector<Written<AffineMap>>(), name};
    for (const op::Operand& operand : op_.operands) addOperand(operand);
    for (const op::Attribute& attribute : op_.attributes) addAttribute(attribute);

    definition_.iterators = {std::vector<Written<op::Iterator>>(), name};
    for (const op::Loop& loop : op_.loops) {
      definition_.loopNames.push_back(loop.name);
      definition_.iterators.value->push_back({loop.iterator, name});
    }
    if (op_.loops.empty() && !op_.rankPolymorphic)
      definition_.remarks.push_back(anyRankNote(definition_));

    definition_.assignments = {std::vector<Assignment>(), name};
    for (const auto& [output, value] :
         llvm::zip(llvm::drop_begin(op_.operands, op_.inputCount()), op_.body)) {
      definition_.assignments.value->push_back(
          {wordIn(output.range, output.name), expression(value)});
    }
  }

 private:
  Range inFile(Range range) const { return range.shifted(definition_.range.begin); }

  /// The word where it first stands in a part of the formula; the whole part if it does not.
  Word wordIn(Range part, StringRef word) const {
    const size_t at = part.in(formula_).find(word);
    return {word.str(),
            inFile(at == StringRef::npos ? part : Range::at(part.begin + at, word.size()))};
  }
  Word clauseWord(StringRef word) const {
    return {word.str(), inFile(Range::at(formula_.rfind(word), word.size()))};
  }

  void reportUnknown(const Word& word, StringRef noun, ArrayRef<StringRef> known) {
    definition_.report(FaultKind::InvalidValue, word, unknownName(noun, *word, known));
  }

  std::vector<Word> choices(ArrayRef<std::string> words, StringRef noun,
                            ArrayRef<StringRef> known) {
    std::vector<Word> result;
    for (const std::string& word : words) {
      if (llvm::is_contained(known, word)) {
        result.push_back(clauseWord(word));
      } else {
        reportUnknown(clauseWord(word), noun, known);
      }
    }
    return result;
  }

  Written<AffineMap> overSymbols(std::vector<AffineExpr> results, Range range) const {
    return {AffineMap{0, static_cast<unsigned>(op_.symbols.size()), std::move(results)}, range};
  }

  void addOperand(const op::Operand& operand) {
    const ArgKind kind = operand.role == op::Role::Output   ? ArgKind::Output
                         : operand.role == op::Role::Scalar ? ArgKind::Scalar
                                                            : ArgKind::Input;
    Arg& arg = definition_.args.value->emplace_back(
        Arg{.name = wordIn(operand.range, operand.name),
            .role = schema_.findRole(kind),
            .typeVar = wordIn(afterName(operand.range, operand.name), operand.typeVar),
            .range = inFile(operand.range)});
    if (operand.shape) arg.shape = overSymbols(*operand.shape, arg.range);
    definition_.indexingMaps.value->push_back({operand.indexing, arg.range});
    if (!operand.allowedIndexings.empty()) {
      definition_.report(FaultKind::InvalidValue, arg.name,
                         "only built-in ops can 'allow' other indexing maps");
    }
  }

  static Range afterName(Range declaration, StringRef name) {
    return {static_cast<Offset>(declaration.begin + name.size()), declaration.end};
  }

  void addAttribute(const op::Attribute& attribute) {
    Arg& arg = definition_.args.value->emplace_back(
        Arg{.name = wordIn(attribute.range, attribute.name), .range = inFile(attribute.range)});
    if (attribute.kind == op::Attribute::Kind::Index) {
      arg.role = schema_.findRole(ArgKind::IndexAttribute);
      const auto symbols = llvm::map_range(attribute.symbols, AffineExpr::symbol);
      arg.indexMap = overSymbols({symbols.begin(), symbols.end()}, arg.range);
      if (!attribute.defaultIndices.empty())
        arg.defaultIndices = {attribute.defaultIndices, arg.range};
      return;
    }
    const Range rest = afterName(attribute.range, attribute.name);
    const Role* role = attribute.fnKind == FnKind::Other
                           ? schema_.findRole(attribute.ownKind)
                           : schema_.findRole(ArgKind::FnAttribute, attribute.fnKind);
    if (!role || role->kind != ArgKind::FnAttribute) {
      std::vector<StringRef> known;
      for (const Role& each : schema_.roles()) {
        if (each.kind != ArgKind::FnAttribute) continue;
        known.push_back(each.fnKind == FnKind::Other ? each.spelling : nameOf(each.fnKind));
      }
      reportUnknown(wordIn(rest, kindName(attribute.fnKind, attribute.ownKind)),
                    "kind of attribute", known);
      return;
    }
    arg.role = role;
    if (attribute.defaultFn.empty()) {
      definition_.report(FaultKind::MissingDefaultFn, arg.name,
                         formatted("the attribute '{0}' has no default", attribute.name));
    } else {
      arg.defaultFn = wordIn(rest, attribute.defaultFn);
    }
  }

  static StringRef kindName(FnKind kind, StringRef ownKind) {
    return ownKind.empty() ? nameOf(kind) : ownKind;
  }

  Expression expression(const op::Expr& source) {
    Expression result{.range = inFile(source.range)};
    switch (source.kind) {
      case op::Expr::Kind::Operand:
        result.kind = Expression::Kind::Arg;
        result.word = wordIn(source.range, op_.operands[source.position].name);
        break;
      case op::Expr::Kind::Constant:
        result.kind = Expression::Kind::Constant;
        result.word = {source.constant.str(), result.range};
        break;
      case op::Expr::Kind::LoopIndex:
        result.kind = Expression::Kind::LoopIndex;
        result.loop = {source.position, result.range};
        break;
      case op::Expr::Kind::Apply:
        result.kind = Expression::Kind::Apply;
        fillCall(source, result);
        break;
    }
    return result;
  }

  void fillCall(const op::Expr& source, Expression& call) {
    const auto addAttributeName = [&](unsigned attribute) {
      call.attributes.push_back(wordIn(source.range, op_.attributes[attribute].name));
    };
    if (source.attribute) {
      addAttributeName(*source.attribute);
    } else {
      call.word = wordIn(source.range, source.fnName);
    }
    llvm::for_each(source.furtherAttributes, addAttributeName);
    if (!source.typeVar.empty()) call.typeVar = {source.typeVar, call.range};
    call.operands = {std::vector<Expression>(), call.range};
    for (const op::Expr& operand : source.operands)
      call.operands.value->push_back(expression(operand));

    const StringRef kind = kindName(source.fnKind, source.ownKind);
    call.fnKind = schema_.findFunctionKind(kind);
    std::string problem;
    if (!call.fnKind) {
      problem =
          source.fnKind == FnKind::Other && source.ownKind.empty()
              ? formatted("name the kind of this function, as in kind{{{0}}(x)", *call.callee())
              : formatted("there are no '{0}' functions in this format", kind);
    } else if (call.fnKind->takesTypeVar != bool(call.typeVar)) {
      problem = formatted("a '{0}' function {1}", kind,
                          call.typeVar ? "takes no type" : "needs a type, as in f<U>(x)");
    } else if (call.attributes.size() > 1 && !(schema_.fork() && schema_.fork()->attributeList)) {
      problem = "a function names one attribute, unless a fork declares 'attribute-list'";
    }
    call.isReported = !problem.empty();
    if (call.isReported)
      definition_.report(FaultKind::MalformedExpression, call.range, std::move(problem));
  }

  const op::StructuredOp& op_;
  StringRef formula_;
  Definition& definition_;
  const Schema& schema_;
};

}  // namespace

void raiseFormula(const op::StructuredOp& op, StringRef formula, Definition& definition) {
  Raising(op, formula, definition).run();
}

}  // namespace oplens::spec
