#include "core/rewrite/ir/generic_writer.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "core/ir/dialect/dialect_set.h"
#include "core/ir/window_ops.h"
#include "core/op/library.h"
#include "core/source/text.h"

namespace oplens::rewrite {
namespace {

using Kind = ScalarInstruction::Kind;

/// A name for what an op computes: `product` for `arith.mulf`, `exp` for `math.exp`.
StringRef nounFor(StringRef opName) {
  const StringRef verb = opName.split('.').second;
  return llvm::StringSwitch<StringRef>(verb)
      .StartsWith("add", "sum")
      .StartsWith("sub", "difference")
      .StartsWith("mul", "product")
      .StartsWith("div", "quotient")
      .StartsWith("max", "max")
      .StartsWith("min", "min")
      .StartsWith("cmp", "test")
      .Default(verb);
}

std::string wishFor(const ScalarInstruction& step, ArrayRef<std::string> names) {
  if (step.kind == Kind::Constant) return "constant";
  if (step.kind == Kind::LoopIndex) return formatted("index{0}", step.immediate);
  const ScalarOpInfo& info = infoOf(step.op);
  if (info.signature != ScalarSignature::Cast) return nounFor(info.name).str();
  return formatted("{0}_{1}", StringRef(names[step.operands[0]]).drop_front(), step.type);
}

/// What follows the op's name: `%a, %b : f32`.
std::string operandsAndTypes(ScalarOp op, ArrayRef<std::string> operands, StringRef operandType,
                             StringRef resultType) {
  const std::string list = llvm::join(operands, ", ");
  switch (infoOf(op).signature) {
    case ScalarSignature::Cast:
      return formatted("{0} : {1} to {2}", list, operandType, resultType);
    case ScalarSignature::Select:
    case ScalarSignature::PartsToComplex:
      return formatted("{0} : {1}", list, resultType);
    default:
      return formatted("{0} : {1}", list, operandType);
  }
}

std::optional<std::string> stepText(const ScalarProgram& program, const ScalarInstruction& step,
                                    ArrayRef<std::string> names, Release release) {
  if (step.kind == Kind::LoopIndex) return formatted("linalg.index {0} : index", step.immediate);
  if (step.kind == Kind::Constant) {
    return formatted("{0} {1}", opNameIn("arith.constant", release),
                     ScalarConstant{step.type, step.bits}.str());
  }
  std::string text = opNameIn(infoOf(step.op).name, release).str();
  if (text.empty() || step.type.isOpaque()) return std::nullopt;
  if (step.op == ScalarOp::CmpI || step.op == ScalarOp::CmpF) {
    text += formatted(" {0},", predicateNames(step.op)[step.immediate]);
  }
  SmallVector<std::string, 3> operands;
  for (const ScalarId operand : step.operands) operands.push_back(names[operand]);
  return text + " " +
         operandsAndTypes(step.op, operands, program.typeOf(step.operands[0]).str(),
                          step.type.str());
}

class GenericWriter {
 public:
  GenericWriter(Editor& editor, const ir::Op& op, const Meaning& meaning, Release release)
      : editor_(editor),
        op_(op),
        definition_(*meaning.model.definition),
        arguments_(meaning.model.arguments),
        instance_(meaning.instance),
        release_(release),
        text_(editor.file().text()),
        indent_(indentAt(text_, op.range.begin)) {}

  std::optional<std::string> write() {
    const std::optional<std::string> region = regionText();
    if (!region) return whyNoBody();
    const std::vector<std::string> kept =
        dictionaryEntries(editor_, op_, [&](StringRef name) { return !isOwnAttribute(name); });
    editor_.replace({op_.nameRange.begin, endOfForm(text_, op_)},
                    "linalg.generic " + traits() +
                        insAndOuts(editor_, op_.inputs(), op_.outputs()) +
                        (kept.empty() ? "" : " attrs =" + dictionaryText(kept)) + " " + *region +
                        resultClause(editor_, op_),
                    &op_);
    return std::nullopt;
  }

 private:
  std::string line(StringRef text) const { return ("\n" + indent_ + text).str(); }

  std::string whyNoBody() const {
    if (!instance_.undefinedFunction.empty()) {
      return formatted("'{0}' has no formula in the configuration", instance_.undefinedFunction);
    }
    return formatted("{0} has no scalar ops for its body on these element types",
                     describe(release_));
  }

  /// Such an attribute has gone into the maps or the body, and would now mislead.
  bool isOwnAttribute(StringRef name) const {
    const op::BuiltinOp* builtin = ir::isBuiltin(op_) ? op_.definition->builtin : nullptr;
    return definition_.findAttribute(name) != nullptr || name == "iterator_types" ||
           name.ends_with("indexing_maps") || name.ends_with("putPermutation") ||
           (builtin != nullptr &&
            llvm::is_contained(builtin->attributeNames(arguments_.release), name));
  }

  std::string traits() const {
    SmallVector<std::string, 8> iterators;
    for (const op::LoopInstance& loop : instance_.loops) {
      iterators.push_back(formatted("\"{0}\"", op::nameOf(loop.loop.iterator)));
    }
    return "{" + line("  indexing_maps = [") + line("    ") +
           llvm::join(mapTexts(instance_), "," + line("    ")) + line("  ],") +
           line("  iterator_types = [") + llvm::join(iterators, ", ") + "]" + line("}");
  }

  std::string newName(StringRef wish) {
    std::string name = editor_.unusedName(op_, wish, taken_);
    taken_.insert(name);
    return name;
  }

  /// The element of `%a` should not be called `%a_1`, which looks like another tensor.
  std::string nameForElement(unsigned operand) {
    const std::string wish = StringRef(definition_.operands[operand].name).lower();
    const bool isFree = editor_.unusedName(op_, wish, taken_) == "%" + wish;
    return newName(isFree ? wish : wish + "_elem");
  }

  StringRef elementType(unsigned operand) const {
    const Type type = op_.operands[operand].type;
    return arguments_.operands[operand].shaped ? type.element().str() : type.str();
  }

  /// Names the arguments that `names` does not have yet.
  std::string label(std::vector<std::string>& names) {
    SmallVector<std::string, 4> arguments;
    for (unsigned operand = 0; operand < op_.operands.size(); ++operand) {
      if (operand == names.size()) names.push_back(nameForElement(operand));
      arguments.push_back(formatted("{0}: {1}", names[operand], elementType(operand)));
    }
    return line("^bb0(" + llvm::join(arguments, ", ") + "):");
  }

  std::optional<std::string> regionText() {
    if (definition_.region == nullptr) return instance_.body ? programRegion() : std::nullopt;
    const ir::Region& region = op_.regions[0];
    const ArrayRef<ir::Op*> ops = region.blocks[0]->ops;
    return ops.size() == 2 && ops[1]->range.empty() ? shortFormRegion(*ops[0])
                                                    : writtenRegion(region);
  }

  std::optional<std::string> programRegion() {
    std::vector<std::string> names;
    std::string text = "{" + label(names);
    const auto lines = programLines(*instance_.body, release_, names,
                                    [&](StringRef wish) { return newName(wish); });
    if (!lines) return std::nullopt;
    for (const std::string& step : *lines) text += line("  " + step);
    SmallVector<std::string, 2> values;
    SmallVector<StringRef, 2> types;
    for (const ScalarId value : instance_.body->yields) {
      types.push_back(elementType(op_.inputs().size() + values.size()));
      values.push_back(names[value]);
    }
    return text + line("  linalg.yield " + llvm::join(values, ", ") + " : ") +
           llvm::join(types, ", ") + line("}");
  }

  /// From `{ arith.addf }`.
  std::string shortFormRegion(const ir::Op& payload) {
    std::vector<std::string> names;
    const std::string head = "{" + label(names);
    SmallVector<std::string, 3> operands;
    SmallVector<StringRef, 3> types;
    for (const ir::Use& use : payload.operands) {
      operands.push_back(names[use.value->position]);
      types.push_back(elementType(use.value->position));
    }
    const StringRef type = elementType(op_.inputs().size());
    const auto entries = dictionaryEntries(editor_, payload, [](StringRef) { return true; });
    const bool isPlain = payload.kind == ir::OpKind::Scalar && entries.empty() && !types.empty() &&
                         llvm::all_equal(types);
    const std::string step =
        isPlain
            ? formatted("{0} {1}", payload.name,
                        operandsAndTypes(payload.scalarOp, operands, types[0], type))
            : formatted("\"{0}\"({1}){2} : ({3}) -> {4}", payload.name, llvm::join(operands, ", "),
                        dictionaryText(entries), llvm::join(types, ", "), type);
    const std::string result = newName(nounFor(payload.name));
    return head + line(formatted("  {0} = {1}", result, step)) +
           line(formatted("  linalg.yield {0} : {1}", result, type)) + line("}");
  }

  std::string writtenRegion(const ir::Region& region) {
    const ir::Block& block = *region.blocks[0];
    std::vector<std::string> names;
    for (const ir::Value& argument : block.arguments) {
      names.push_back(editor_.written(argument.nameRange).str());
    }
    Range rest{region.range.begin + 1, region.range.end};
    if (!block.labelRange.empty()) {
      const auto head = outerTokens(text_, {block.labelRange.begin, block.ops[0]->range.begin});
      rest.begin = head.back().range.end;
    }
    return "{" + label(names) +
           reindented(editor_.copy(rest), indentAt(text_, region.range.end - 1), indent_);
  }

  Editor& editor_;
  const ir::Op& op_;
  const op::StructuredOp& definition_;
  const op::Arguments& arguments_;
  const op::Instance& instance_;
  const Release release_;
  const StringRef text_;
  const StringRef indent_;
  llvm::StringSet<> taken_;
};

/// Unlike the checks, this takes an op that is broken only by a spelling of another release.
Result<ir::Structured, std::string> modelOf(const ir::Op& op, Release release) {
  const auto isUnknown = [](const ir::Use& use) {
    return !use.type || use.type.is(TypeKind::Dialect);
  };
  if (llvm::any_of(op.operands, isUnknown)) return std::string("an operand's type is not known");
  if (op.kind == ir::OpKind::LinalgNamed && op.model == nullptr) {
    if (!ir::isWindowOp(op)) return std::string("its definition has an error");
    const Result<ir::WindowOp, std::string> window = ir::lowerWindowOp(op);
    if (!window) return window.error();
    if (window->pads()) return std::string("a linalg.generic cannot pad");
    return window->model;
  }
  Result<ir::Structured, ir::Fault> model = ir::lower(op, release);
  if (!model) return model.error().message;
  return *std::move(model);
}

}  // namespace

Result<Meaning, std::string> meaningOf(const ir::Op& op, Release release) {
  Result<ir::Structured, std::string> model = modelOf(op, release);
  if (!model) return model.error();
  Result<op::Instance, op::Refusal> instance =
      op::instantiate(*model->definition, model->arguments);
  if (!instance) return instance.error().message;
  return Meaning{*std::move(model), *std::move(instance)};
}

std::optional<std::string> writeGeneric(Editor& editor, const ir::Op& op, const Meaning& meaning,
                                        Release release) {
  return GenericWriter(editor, op, meaning, release).write();
}

std::vector<std::string> mapTexts(const op::Instance& instance) {
  SmallVector<std::string, 8> names;
  for (const op::LoopInstance& loop : instance.loops) {
    std::string name = ir::isBareId(loop.loop.name) ? loop.loop.name : "d";
    while (llvm::is_contained(names, name)) name += std::to_string(names.size());
    names.push_back(std::move(name));
  }
  const auto nameOfLoop = [&](AffineKind, unsigned position) { return names[position]; };
  std::vector<std::string> texts;
  for (const AffineMap& map : instance.maps) {
    SmallVector<std::string, 4> results;
    for (const AffineExpr& result : map.results) results.push_back(result.str(nameOfLoop));
    texts.push_back(formatted("affine_map<({0}) -> ({1})>", llvm::join(names, ", "),
                              llvm::join(results, ", ")));
  }
  return texts;
}

StringRef opNameIn(StringRef name, Release release) {
  const ir::DialectSet& dialects = *ir::DialectSet::builtin();
  const ir::OpDefinition* op = dialects.findInRelease(*dialects.findOp(name), release);
  StringRef written = op != nullptr ? op->name : "";
  written.consume_front("std.");
  return written;
}

std::optional<std::vector<std::string>> programLines(
    const ScalarProgram& program, Release release, std::vector<std::string>& names,
    function_ref<std::string(StringRef wish)> newName) {
  std::vector<std::string> lines;
  for (const ScalarInstruction& step : ArrayRef(program.instructions).drop_front(names.size())) {
    const std::optional<std::string> text = stepText(program, step, names, release);
    if (!text) return std::nullopt;
    names.push_back(newName(wishFor(step, names)));
    lines.push_back(names.back() + " = " + *text);
  }
  return lines;
}

}  // namespace oplens::rewrite
