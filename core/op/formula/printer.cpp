#include <array>
#include <charconv>
#include <cmath>

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

#include "core/op/formula.h"
#include "core/op/formula/operators.h"

namespace oplens::op {
namespace {

constexpr size_t kWidth = 96;
constexpr size_t kFoldIndent = 4;

template <typename Items, typename Spell>
std::string commaList(const Items& items, Spell spell) {
  std::vector<std::string> texts;
  for (const auto& item : items) texts.push_back(spell(item));
  return llvm::join(texts, ", ");
}

std::string newLine(size_t indent) { return "\n" + std::string(indent, ' '); }

std::string constantText(const ScalarConstant& constant) {
  if (constant.type == ScalarType::integer(64)) return constant.literal();
  if (constant.type != ScalarType::f64() || !std::isfinite(constant.bits.bitsToDouble())) {
    return "(" + constant.str() + ")";
  }
  std::array<char, 32> digits{};
  std::string text(digits.data(),
                   std::to_chars(digits.begin(), digits.end(), constant.bits.bitsToDouble()).ptr);
  if (text.find('.') == std::string::npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

const Operator* operatorOf(const Expr& expr) {
  if (expr.kind != Expr::Kind::Apply || expr.operands.size() != 2 || !expr.ownKind.empty())
    return nullptr;
  const auto* found =
      llvm::find_if(kOperators, [&](const Operator& entry) { return entry.fn == expr.fnName; });
  return found == kOperators.end() ? nullptr : found;
}

/// Operators group to the left. Rounding makes the grouping matter, so none is ever dropped.
bool needsParentheses(const Expr& parent, size_t side) {
  const Operator* inner = operatorOf(parent.operands[side]);
  return inner != nullptr && inner->precedence < operatorOf(parent)->precedence + side;
}

class ExprPrinter {
 public:
  explicit ExprPrinter(const StructuredOp& op) : op_(op) {}

  std::string flat(const Expr& expr) const {
    switch (expr.kind) {
      case Expr::Kind::Operand:
        return accessOf(op_, expr.position);
      case Expr::Kind::Constant:
        return constantText(expr.constant);
      case Expr::Kind::LoopIndex:
        return "index(" + indexText(op_, AffineExpr::dim(expr.position)) + ")";
      case Expr::Kind::Apply:
        break;
    }
    if (const Operator* infix = operatorOf(expr)) {
      const auto side = [&](size_t which) {
        const std::string text = flat(expr.operands[which]);
        return needsParentheses(expr, which) ? "(" + text + ")" : text;
      };
      return side(0) + " " + infix->sign + " " + side(1);
    }
    return callee(expr) + "(" +
           commaList(expr.operands, [&](const Expr& operand) { return flat(operand); }) + ")";
  }

  /// For an expression that starts in that column.
  std::string folded(const Expr& expr, size_t column) const {
    std::string text = flat(expr);
    const bool fits = column + text.size() + 2 < kWidth;
    if (fits || expr.kind != Expr::Kind::Apply || column > kWidth / 2) return text;
    if (const Operator* infix = operatorOf(expr)) {
      const auto side = [&](size_t which, size_t start) {
        const Expr& operand = expr.operands[which];
        return needsParentheses(expr, which) ? "(" + folded(operand, start + 1) + ")"
                                             : folded(operand, start);
      };
      return side(0, column) + newLine(column) + infix->sign + " " + side(1, column + 2);
    }
    text = callee(expr) + "(";
    for (const Expr& operand : expr.operands) {
      if (&operand != &expr.operands.front()) text += ",";
      text += newLine(column + 2) + folded(operand, column + 2);
    }
    return text + ")";
  }

 private:
  std::string callee(const Expr& call) const {
    std::string name = call.attribute ? op_.attributes[*call.attribute].name : call.fnName;
    for (const unsigned further : call.furtherAttributes)
      name += ", " + op_.attributes[further].name;
    if (!call.ownKind.empty() || !call.furtherAttributes.empty()) {
      name = (call.ownKind.empty() ? nameOf(call.fnKind).str() : call.ownKind) + "{" + name + "}";
    }
    return call.typeVar.empty() ? name : name + "<" + call.typeVar + ">";
  }

  const StructuredOp& op_;
};

std::string statementOf(const StructuredOp& op, unsigned output, const Expr& value) {
  const bool accumulates = operatorOf(value) != nullptr && value.fnName == "add" &&
                           value.operands[0].kind == Expr::Kind::Operand &&
                           value.operands[0].position == output;
  const Expr& shown = accumulates ? value.operands[1] : value;
  const std::string target = accessOf(op, output) + (accumulates ? " +=" : " =");
  const ExprPrinter printer(op);
  const std::string line = target + " " + printer.flat(shown);
  if (line.size() + 2 <= kWidth) return line;
  return target + newLine(kFoldIndent) + printer.folded(shown, kFoldIndent);
}

/// The operands and loops in the order in which a reader of the statements meets them.
class Mentions {
 public:
  explicit Mentions(const StructuredOp& op) : op_(op), mentioned_(op.operands.size()) {
    for (const auto& [index, value] : llvm::enumerate(op.body)) {
      addOperand(op.inputCount() + index);
      addExpr(value);
    }
    for (const auto& [index, operand] : llvm::enumerate(op.operands)) {
      if (mentioned_[index] || operand.indexing.results.empty()) continue;
      unread.push_back(index);
      addOperand(index);
    }
  }

  SmallVector<unsigned> loops;
  SmallVector<unsigned> unread;

 private:
  void addLoop(unsigned loop) {
    if (!llvm::is_contained(loops, loop)) loops.push_back(loop);
  }
  void addOperand(unsigned operand) {
    mentioned_[operand] = true;
    for (const AffineExpr& index : op_.operands[operand].indexing.results) {
      index.forEachLeaf([&](const AffineExpr& leaf) {
        if (const auto loop = leaf.asDim()) addLoop(*loop);
      });
    }
  }
  void addExpr(const Expr& expr) {
    if (expr.kind == Expr::Kind::Operand) addOperand(expr.position);
    if (expr.kind == Expr::Kind::LoopIndex) addLoop(expr.position);
    for (const Expr& operand : expr.operands) addExpr(operand);
  }

  const StructuredOp& op_;
  std::vector<bool> mentioned_;
};

/// Empty if the statements alone give the order and the kind of every loop.
std::string loopClause(const StructuredOp& op, const Mentions& mentions) {
  bool implied = mentions.loops.size() == op.loops.size() && llvm::is_sorted(mentions.loops);
  const std::string list = commaList(llvm::seq<unsigned>(0, op.loops.size()), [&](unsigned index) {
    const Loop& loop = op.loops[index];
    if (loop.iterator == impliedIterator(op, index)) return loop.name;
    implied = false;
    return loop.name + ": " + nameOf(loop.iterator).str();
  });
  return implied ? "" : "for " + list;
}

std::vector<std::string> allowClauses(const StructuredOp& op) {
  std::vector<std::string> clauses;
  for (unsigned operand = 0; operand < op.operands.size(); ++operand) {
    const std::vector<AffineMap>& maps = op.operands[operand].allowedIndexings;
    if (maps.empty()) continue;
    clauses.push_back("allow " + commaList(maps, [&](const AffineMap& map) {
                        return accessOf(op, operand, map);
                      }));
  }
  return clauses;
}

/// The parts of a signature, each with what follows it, between which a line may break.
struct SignatureParts {
  std::vector<std::string> inputs;
  std::string outputs;
  std::string attributes;
};

SignatureParts signatureParts(const StructuredOp& op) {
  const auto declare = [&](unsigned operand) { return declarationOf(op, operand); };
  SignatureParts parts;
  for (unsigned input = 0; input < op.inputCount(); ++input) parts.inputs.push_back(declare(input));
  parts.outputs =
      "-> (" + commaList(llvm::seq<unsigned>(op.inputCount(), op.operands.size()), declare) + ")";
  if (!op.attributes.empty()) {
    const auto spell = [&](const Attribute& attribute) { return declarationOf(op, attribute); };
    parts.attributes = "{" + commaList(op.attributes, spell) + "}";
  }
  return parts;
}

std::string foldedSignature(const StructuredOp& op) {
  const SignatureParts parts = signatureParts(op);
  std::string text = op.name + "(";
  size_t lineStart = 0;
  const auto append = [&](const std::string& part, StringRef gap) {
    if (text.size() - lineStart + gap.size() + part.size() <= kWidth) {
      text += gap;
    } else {
      lineStart = text.size() + 1;
      text += newLine(kFoldIndent);
    }
    text += part;
  };
  for (const auto& [index, input] : llvm::enumerate(parts.inputs)) {
    append(input + (index + 1 < parts.inputs.size() ? "," : ")"), index == 0 ? "" : " ");
  }
  if (parts.inputs.empty()) text += ")";
  append(parts.outputs, " ");
  if (!parts.attributes.empty()) append(parts.attributes, " ");
  return text;
}

}  // namespace

std::string indexText(const StructuredOp& op, const AffineExpr& index) {
  return index.str([&](AffineKind kind, unsigned position) {
    if (kind == AffineKind::Dim) {
      return position < op.loops.size() ? op.loops[position].name : formatted("d{0}", position);
    }
    return position < op.symbols.size() ? op.symbols[position] : formatted("s{0}", position);
  });
}

std::string accessOf(const StructuredOp& op, unsigned operand, const AffineMap& map) {
  const Operand& accessed = op.operands[operand];
  if (map.results.empty() && (accessed.role == Role::Scalar || op.rankPolymorphic)) {
    return accessed.name;
  }
  const auto spell = [&](const AffineExpr& index) { return indexText(op, index); };
  return accessed.name + "[" + commaList(map.results, spell) + "]";
}

std::string accessOf(const StructuredOp& op, unsigned operand) {
  return accessOf(op, operand, op.operands[operand].indexing);
}

std::string declarationOf(const StructuredOp& op, unsigned operand) {
  const Operand& declared = op.operands[operand];
  std::string text = declared.name + ": " + declared.typeVar;
  if (declared.role == Role::Scalar) return text;
  if (op.rankPolymorphic) return text + "[*]";
  const auto spell = [&](const AffineExpr& size) {
    return declared.shape ? indexText(op, size) : "?";
  };
  return text + "[" +
         commaList(declared.shape ? *declared.shape : declared.indexing.results, spell) + "]";
}

std::string declarationOf(const StructuredOp& op, const Attribute& attribute) {
  std::string text = attribute.name;
  if (attribute.kind == Attribute::Kind::Index) {
    const auto spell = [&](unsigned symbol) { return indexText(op, AffineExpr::symbol(symbol)); };
    text += "[" + commaList(attribute.symbols, spell) + "]";
    if (attribute.defaultIndices.empty()) return text;
    return text + formatted(" = [{0}]", llvm::make_range(attribute.defaultIndices.begin(),
                                                         attribute.defaultIndices.end()));
  }
  const ScalarFn* known = findScalarFn(attribute.defaultFn);
  if (!attribute.ownKind.empty()) {
    text += ": " + attribute.ownKind;
  } else if (known == nullptr || known->kind != attribute.fnKind) {
    text += ": " + nameOf(attribute.fnKind).str();
  }
  return attribute.defaultFn.empty() ? text : text + " = " + attribute.defaultFn;
}

std::string expressionText(const StructuredOp& op, const Expr& expr) {
  return ExprPrinter(op).flat(expr);
}

std::string signatureOf(const StructuredOp& op) {
  const SignatureParts parts = signatureParts(op);
  return op.name + "(" + llvm::join(parts.inputs, ", ") + ") " + parts.outputs +
         (parts.attributes.empty() ? "" : " " + parts.attributes);
}

std::string statementsOf(const StructuredOp& op) {
  const Mentions mentions(op);
  std::vector<std::string> lines;
  if (std::string loops = loopClause(op, mentions); !loops.empty()) lines.push_back(loops);
  for (const auto& [index, value] : llvm::enumerate(op.body)) {
    lines.push_back(statementOf(op, op.inputCount() + index, value));
  }
  if (!mentions.unread.empty()) {
    const auto access = [&](unsigned operand) { return accessOf(op, operand); };
    lines.push_back("with " + commaList(mentions.unread, access));
  }
  llvm::append_range(lines, allowClauses(op));
  return llvm::join(lines, "\n");
}

std::string formulaOf(const StructuredOp& op) {
  std::string text = foldedSignature(op);
  const std::string statements = statementsOf(op);
  for (const StringRef line : llvm::split(statements, '\n')) {
    if (!line.empty()) text += newLine(2) + line.str();
  }
  return text;
}

}  // namespace oplens::op
