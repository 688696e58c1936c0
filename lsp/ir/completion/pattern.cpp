#include "lsp/ir/completion/pattern.h"

#include <map>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/types/feature.h"
#include "lsp/ir/completion/samples.h"

namespace oplens::lsp {
namespace {

using ir::FormatElement;
using ir::FormatKind;
using ir::OpKind;

constexpr const char* kOuts = " outs(`%outputs` : `!outputs`)";
constexpr const char* kInsOuts = " ins(`%inputs` : `!inputs`) outs(`%outputs` : `!outputs`)";
constexpr const char* kMatmulMaps =
    "`=affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, "
    "affine_map<(m, n, k) -> (m, n)>`";

/// For the ops whose format says too little, as it hides a body's arguments or a whole syntax.
const std::map<OpKind, std::string>& wholePatterns() {
  const std::string operands = kInsOuts;
  const char* expansion =
      " `%source` `=[[0, 1]]``(` output_shape [`sizes`]`)` : `!source` into `!result`";
  static const std::map<OpKind, std::string> patterns{
      {OpKind::LinalgGeneric,
       " {indexing_maps = [`maps`], iterator_types = [`*\"parallel\"`]}\n   " + operands +
           " {\n^bb0(`elements`):\n  `.`\n  linalg.yield `output` : `element`\n}`->results`"},
      {OpKind::LinalgMap, " { `=arith.addf|arith.addi` }" + operands},
      {OpKind::LinalgReduce,
       " { `=arith.addf|arith.addi` }" + operands + " dimensions = [`=0|1|2`]"},
      {OpKind::LinalgTranspose, operands + " permutation = [`reversed`]"},
      {OpKind::LinalgBroadcast, operands + " dimensions = [`=0|1|2`]"},
      {OpKind::LinalgContract,
       " indexing_maps = [" + std::string(kMatmulMaps) + "]\n   " + operands + "`->results`"},
      {OpKind::MemRefGenericAtomicRmw,
       " `%memref`[`%indices`] : `!memref` {\n^bb0(`~%current`: `element`):\n  `.`\n"
       "  memref.atomic_yield `~%current` : `element`\n}"},
      {OpKind::MemRefExpandShape, expansion},
      {OpKind::TensorExpandShape, expansion},
      {OpKind::ScfWhile, " : () -> () {\n  scf.condition(`?i1`)\n} do {\n  `.`\n  scf.yield\n}"},
      {OpKind::TensorGenerate,
       " {\n^bb0(`+i`: index):\n  `.`\n  tensor.yield `?f32` : `~f32`\n} : tensor<`=4`x`~f32`>"},
      {OpKind::TensorPad,
       " `%source` low[`*0`] high[`*0`] {\n^bb0(`indices`):\n  tensor.yield `?element` : "
       "`element`\n}"
       " : `!source` to `!result`"},
      {OpKind::VectorContraction,
       " {indexing_maps = [" + std::string(kMatmulMaps) +
           "],\n    iterator_types = [`=\"parallel\", \"parallel\", \"reduction\"`]}\n"
           "    `%lhs`, `%rhs`, `%acc` : `!lhs`, `!rhs` into `!acc`"},
      {OpKind::VectorExtractStridedSlice,
       " `%source` {offsets = [`*0`], sizes = [`*1`], strides = [`*1`]} : `!source` to `!result`"},
      {OpKind::VectorInsertStridedSlice,
       " `%valueToStore`, `%dest` {offsets = [`*0`], strides = [`*1`]}"
       " : `!valueToStore` into `!dest`"},
      {OpKind::VectorScan,
       " <`=add`>, `%source`, `%initial_value` {inclusive = `=true`, reduction_dim = `=0` : i64}"
       " : `!source`, `!initial_value`"},
  };
  return patterns;
}

/// For `custom<Name>(...)`.
constexpr std::pair<StringRef, StringRef> kHookPatterns[]{
    {"AffineForHeader", " `+i` = `=0` to `=4`"},
    {"AffineParallelBounds", " (`=0`) to (`=4`)"},
    {"AlignedResult", ""},
    {"AppliedMap", " `=affine_map<(i) -> (i)>|affine_set<(i) : (i >= 0)>`(`?index`)"},
    {"Arrow", "`->results`"},
    {"AsyncDependencies", ""},
    {"AtomicKind", " `=addf|addi`"},
    {"BareMap", " `=(i, j) -> (i, j)|(i) -> (i)`"},
    {"CalleeType", " (`!operands`) -> `>results`"},
    {"Clauses", ""},
    {"CombiningKind", " <`=add`>"},
    {"Counters", " (`+i`)"},
    {"CustomCallTarget", " `@`"},
    {"DeallocResults", ""},
    {"DelinearizeBasis", " (`=4`)"},
    {"ElementTypes", ""},
    {"ExtractTypes", " `!result` from `!source`"},
    {"ForHeader", " `+i` = `%lower` to `%upper` step `%step`"},
    {"ForallHeader", " (`+i`) in (`=4`)"},
    {"GlobalTypeAndValue", " `=memref<4xf32>` = `=uninitialized`"},
    {"IndexSwitchCases", "\ncase `=0` {\n  `.`\n  scf.yield\n}\ndefault {\n}"},
    {"MaskResults", "`->results`"},
    {"Only", ""},
    {"OuterProductType", ""},
    {"PairwiseOpType", " `!operands`"},
    {"PrintOptions", ""},
    {"Reduce", ""},
    {"SameOperandsAndResultType", " `!results`"},
    {"SelectOpType", " (`!operands`) -> `>results`"},
    {"SelectTypes", " `!result`"},
    {"SemiFunctionType", " (`!operands`) -> `>results`"},
    {"ShuffleType", ""},
    {"Subscripts", "[`*0`]"},
    {"Successor", " `^`"},
    {"SwitchCases", ""},
    {"SymbolVisibility", ""},
    {"TiledLoop", ""},
    {"TransferTypes", ""},
    {"TypeOrAttr", " : `=f32`"},
    {"VariadicSameOperandsAndResultType", " `!results`"},
};

std::string choices(std::vector<std::string> texts) {
  std::erase_if(texts, [](StringRef text) { return text.find_first_of("`|") != StringRef::npos; });
  return "`=" + llvm::join(texts, "|") + "`";
}

class PatternWriter {
 public:
  PatternWriter(const ir::OpDefinition& op, const ir::DialectSet& dialects, Release release)
      : op_(op), dialects_(dialects), release_(release) {}

  std::string run() && {
    if (const auto whole = wholePatterns().find(op_.kind); whole != wholePatterns().end()) {
      return whole->second;
    }
    if (op_.has(ir::Trait::FunctionLike)) return function();
    if (op_.has(ir::Trait::Structured)) return namedOp();
    if (op_.format) write(*op_.format);
    return std::move(text_);
  }

 private:
  std::string function() const {
    const ir::RegionDefinition::Ending* ending =
        op_.regions.empty() ? nullptr : op_.regions[0].endingIn(release_);
    const ir::OpDefinition* exit = dialects_.findOp(
        ending != nullptr ? ending->op : ir::dialectOf(op_.name).str() + ".return");
    if (exit != nullptr) exit = dialects_.findInRelease(*exit, release_);
    if (exit == nullptr) return " `@+`(`=`) {\n  `.`\n}";
    const bool isShort = ir::dialectOf(exit->name) == op_.defaultDialect;
    return " `@+`(`=%x: f32`) -> `~f32` {\n  `=`\n  " +
           (isShort ? exit->name.split('.').second : exit->name).str() + " `=%x` : `~f32`\n}";
  }

  std::string namedOp() const {
    const op::StructuredOp* model = op_.modelIn(release_);
    std::string head;
    if (op_.kind == OpKind::LinalgElementwise) {
      head = has(release_, Feature::BareElementwiseKind) ? " <`=add`>"
                                                         : " kind=#linalg.elementwise_kind<`=add`>";
    } else if (model == nullptr) {
      return "";
    }
    SmallVector<std::string> required;
    for (const op::Attribute& attribute :
         model ? ArrayRef(model->attributes) : ArrayRef<op::Attribute>()) {
      if (attribute.kind != op::Attribute::Kind::Index || !attribute.defaultIndices.empty())
        continue;
      required.push_back(formatted("{0} = dense<`=1`> : tensor<{1}xi64>", attribute.name,
                                   attribute.symbols.size()));
    }
    if (!required.empty()) head += " {" + llvm::join(required, ", ") + "}";
    const bool hasInputs = model == nullptr || model->inputCount() > 0;
    return head + (hasInputs ? kInsOuts : kOuts) + "`->results`";
  }

  /// With a blank before it, unless that would be out of the ordinary.
  void add(StringRef piece) {
    const StringRef written = text_;
    const bool followsOpener =
        written.ends_with("(") || written.ends_with("[") || written.ends_with("<");
    const bool followsWord = written.empty() || llvm::isAlnum(written.back());
    const bool followsHole = written.ends_with("`");
    const bool isTight = followsOpener || llvm::is_contained({")", "]", ">", ","}, piece) ||
                         (followsWord && (piece == "(" || piece == "<")) ||
                         (followsWord && !written.empty() && piece == ":") ||
                         (followsHole && (piece == "(" || piece == "["));
    text_ += (isTight ? "" : " ") + piece.str();
  }

  static std::string groupName(const FormatElement& element) {
    if (element.is(FormatKind::AllOperands)) return "operands";
    return element.is(FormatKind::AllResults) ? "results" : element.text.str();
  }

  void writeAll(const FormatElement& sequence) {
    for (const FormatElement& child : sequence.children) write(child);
  }

  void write(const FormatElement& element) {
    if (hasStopped_) return;
    switch (element.kind) {
      case FormatKind::Sequence:
        return writeAll(element);
      case FormatKind::Literal:
        return add(element.text);
      case FormatKind::Operand:
      case FormatKind::AllOperands:
        return add("`%" + groupName(element) + "`");
      case FormatKind::Type:
        return add("`!" + groupName(element.children[0]) + "`");
      case FormatKind::FunctionalType:
        return add(formatted("(`!{0}`) -> `>{1}`", groupName(element.children[0]),
                             groupName(element.children[1])));
      case FormatKind::Attribute:
        return add(attribute(op_.attributes[element.index], true));
      case FormatKind::Region:
        return region(op_.regions[element.index]);
      case FormatKind::AllRegions:
        for (const ir::RegionDefinition& each : op_.regions) region(each);
        return;
      case FormatKind::Successor:
      case FormatKind::AllSuccessors:
        return add("`^`");
      case FormatKind::Dictionary:
        return dictionary("{");
      case FormatKind::KeywordDictionary:
        return dictionary("attributes {");
      case FormatKind::Optional:
        return optional(element);
      case FormatKind::Custom:
        return custom(element);
      default:
        return;
    }
  }

  std::string attribute(const ir::AttributeDefinition& definition, bool isBare) const {
    if (isBare && definition.constraint.find(ir::Test::SymbolName) != nullptr) return "`@+`";
    if (definition.constraint.find(ir::Test::Symbol) != nullptr) return "`@`";
    return choices(sampleValues(definition.constraint, dialects_, isBare));
  }

  /// A built-in op's hooks set its attributes, whatever its format shows.
  void dictionary(StringRef opener) {
    SmallVector<std::string> entries;
    for (const ir::AttributeDefinition& each : op_.attributes) {
      if (each.arity != ir::Arity::One || isInFormat(op_, each) || op_.kind != OpKind::None)
        continue;
      entries.push_back(each.name.str() + " = " + attribute(each, false));
    }
    if (!entries.empty()) add(opener.str() + llvm::join(entries, ", ") + "}");
  }

  void region(const ir::RegionDefinition& definition) {
    if (definition.arity != ir::Arity::One) return;
    const ir::RegionDefinition::Ending* ending = definition.endingIn(release_);
    const bool isWritten = ending != nullptr && !ending->isImplicit;
    add("{\n  `.`\n" + (isWritten ? "  " + ending->op.str() + "\n" : "") + "}");
  }

  /// Left out, unless it holds the op's only operands, as a terminator's does, or its result types.
  void optional(const FormatElement& element) {
    const FormatElement& group = element.children[0];
    const auto holds = [&](FormatKind kind) {
      return group.contains([&](const FormatElement& each) { return each.is(kind); });
    };
    const bool isOnlyOperands = op_.operands().size() == 1 && holds(FormatKind::Operand);
    const bool isResultTypes = holds(FormatKind::Result) && !holds(FormatKind::Operand);
    if (isOnlyOperands || isResultTypes) {
      text_ += "`(`";
      write(group);
      text_ += "`)`";
    } else if (element.children.size() > 1) {
      write(element.children[1]);
    }
  }

  void custom(const FormatElement& hook) {
    const auto* found =
        llvm::find_if(kHookPatterns, [&](const auto& row) { return row.first == hook.text; });
    if (found != std::end(kHookPatterns)) {
      text_ += found->second;
    } else if (hook.text == "DynamicIndexList" && hook.children.size() >= 2) {
      const StringRef name = hook.children[1].text;
      const bool isInParens = hook.children.back().text.contains("Paren");
      const bool areOffsets = name.contains("offset") || name.contains("position");
      if (!areOffsets || !StringRef(text_).ends_with("`")) text_ += " ";
      text_ += isInParens ? "(`=4`)" : areOffsets ? "[`*0`]" : "[`*1`]";
    } else if (hook.text == "Predicate") {
      add(choices(std::vector<std::string>(predicateNames(op_.scalarOp).begin(),
                                           predicateNames(op_.scalarOp).end())));
    } else if (hook.text == "Either") {
      add(choices({hook.children[1].text.str(), hook.children[2].text.str()}));
    } else if (hook.text == "BufferCastTypes") {
      add(formatted("`!{0}` to `!result`", op_.operands()[0].name));
    } else if (hook.text == "WinogradSizes") {
      add("`=fmr(F_4_3)|m(4) r(3)`");
    } else {
      add("`.`");
      hasStopped_ = true;
    }
  }

  const ir::OpDefinition& op_;
  const ir::DialectSet& dialects_;
  Release release_;
  std::string text_;
  bool hasStopped_ = false;
};

}  // namespace

std::string patternOf(const ir::OpDefinition& op, const ir::DialectSet& dialects, Release release) {
  return PatternWriter(op, dialects, release).run();
}

}  // namespace oplens::lsp
