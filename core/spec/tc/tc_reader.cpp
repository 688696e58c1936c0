#include "core/spec/tc/tc_reader.h"

#include <memory>
#include <string>
#include <utility>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "core/affine/affine_parser.h"
#include "core/source/text.h"
#include "core/spec/opdsl/python_strings.h"
#include "core/spec/tc/tc_parser.h"

namespace oplens::spec {
namespace tc {
namespace {

/// More values than any index attribute has use for.
constexpr int64_t kMaxAttributeValues = 1024;

/// `AddFOp` and `std_addf` are both `addf`.
std::string stemOf(StringRef function) {
  function.consume_front("std_");
  std::string stem = function.lower();
  llvm::erase(stem, '_');
  if (const size_t op = function.find("Op"); op != StringRef::npos && !function.contains('_')) {
    stem.erase(op, 2);
  }
  return stem;
}

struct Meaning {
  llvm::StringLiteral stem;
  llvm::StringLiteral function;
};

constexpr Meaning kFunctions[] = {
    {"addf", "add"},
    {"addi", "add"},
    {"subf", "sub"},
    {"subi", "sub"},
    {"mulf", "mul"},
    {"muli", "mul"},
    {"divf", "div"},
    {"signeddivi", "div"},
    {"negf", "negf"},
    {"unsigneddivi", "div_unsigned"},
    {"absf", "abs"},
    {"ceilf", "ceil"},
    {"floorf", "floor"},
    {"select", "select"},
    {"sexti", "cast_signed"},
    {"signextendi", "cast_signed"},
    {"zexti", "cast_unsigned"},
    {"zeroextendi", "cast_unsigned"},
};

/// What `select(compare(a, b), a, b)` computes, which is how `.tc` writes a maximum.
constexpr Meaning kComparisons[] = {
    {"cmpfogt", "max_signed"}, {"cmpisgt", "max_signed"},   {"cmpfolt", "min_signed"},
    {"cmpislt", "min_signed"}, {"cmpiugt", "max_unsigned"}, {"cmpiult", "min_unsigned"},
};

StringRef lookUp(ArrayRef<Meaning> table, StringRef stem) {
  const auto* found = llvm::find_if(table, [&](const Meaning& row) { return row.stem == stem; });
  return found == table.end() ? StringRef() : StringRef(found->function);
}

bool isSameElement(const Term& a, const Term& b) { return a.tensor && a.tensor == b.tensor; }

Word wordOf(const Name& name) { return {name.text.str(), name.range}; }

/// Names, numbered as they first appear.
struct Numbering {
  llvm::StringMap<unsigned> positions;
  std::vector<std::string> names;
  std::vector<Range> firstUses;

  unsigned positionOf(StringRef name, Range range) {
    const auto [entry, isNew] = positions.try_emplace(name, names.size());
    if (isNew) {
      names.push_back(name.str());
      firstUses.push_back(range);
    }
    return entry->second;
  }
};

class OpReader {
 public:
  OpReader(StringRef text, const Op& op, Definition& definition)
      : text_(text), op_(op), definition_(definition), schema_(*definition.schema) {}

  void read() {
    for (const Name& interface : op_.interfaces)
      definition_.implements.push_back(wordOf(interface));
    if (op_.doc) {
      const std::string doc = python::cleanDoc(withLineBreaks(op_.doc->text, "\n"));
      definition_.doc = {StringRef(doc).trim().str(), op_.doc->range};
    }
    for (const Tensor& tensor : op_.tensors) readTensor(tensor);
    for (const Attribute& attribute : op_.attributes) readAttribute(attribute);
    readAssignments();
    finishMaps();
  }

 private:
  /// Only the first counts: the others would follow from it.
  void fail(Range range, std::string message) {
    if (definition_.faults.empty())
      definition_.report(FaultKind::SourceSyntax, range, std::move(message));
  }

  void readTensor(const Tensor& tensor) {
    if (!ScalarType::parse(tensor.elementType.text)) {
      fail(tensor.elementType.range,
           formatted("'{0}' is no element type", tensor.elementType.text));
    }
    const std::string typeVar = tensor.elementType.text.upper();
    const auto hasIt = [&](const Arg& arg) { return *arg.typeVar == typeVar; };
    if (!schema_.predefinedType(typeVar) && llvm::none_of(args_, hasIt)) {
      definition_.remarks.push_back(
          {tensor.elementType.range,
           formatted("{0} becomes the type variable {1}: today's format has no such fixed type",
                     tensor.elementType.text, typeVar)});
    }
    args_.push_back({.name = wordOf(tensor.name),
                     .role = schema_.findRole(tensor.isOutput ? ArgKind::Output : ArgKind::Input),
                     .typeVar = {typeVar, tensor.elementType.range},
                     .shape = readMap(tensor.sizes, tensor.range, /*isShape=*/true),
                     .range = tensor.range});
  }

  /// An attribute that no index can read has no place in today's format, and gets no arg.
  void readAttribute(const Attribute& attribute) {
    const int64_t count = attribute.shape.empty() ? 1 : attribute.shape.front();
    if (!attribute.elementType.text.starts_with("i") || attribute.isArray ||
        attribute.shape.size() > 1 || count > kMaxAttributeValues) {
      definition_.remarks.push_back(
          {attribute.range, formatted("attribute '{0}' is left out: only an integer or a vector "
                                      "of integers can be an index attribute",
                                      attribute.name.text)});
      return;
    }
    AffineMap map;
    for (int64_t position = 0; position < count; ++position) {
      const std::string name =
          attribute.name.text.str() + (attribute.shape.empty() ? "" : formatted("[{0}]", position));
      attributeValues_[name] = symbols_.positionOf(name, attribute.name.range);
      map.results.push_back(AffineExpr::symbol(attributeValues_[name]));
    }
    args_.push_back({.name = wordOf(attribute.name),
                     .role = schema_.findRole(ArgKind::IndexAttribute),
                     .indexMap = {std::move(map), attribute.range},
                     .range = attribute.range});
  }

  std::optional<AffineExpr> resolve(Range range, bool isShape) {
    std::string name = range.in(text_).str();
    llvm::erase_if(name, llvm::isSpace);
    if (const auto found = attributeValues_.find(name); found != attributeValues_.end()) {
      return AffineExpr::symbol(found->second);
    }
    const bool namesAttribute = llvm::any_of(
        op_.attributes, [&](const Attribute& attribute) { return attribute.name.text == name; });
    if (!isShape && (namesAttribute || name.ends_with("]"))) {
      fail(range, formatted("'{0}' is not one value of an integer attribute", printable(name)));
    }
    return isShape || symbols_.positions.contains(name)
               ? AffineExpr::symbol(symbols_.positionOf(name, range))
               : AffineExpr::dim(loops_.positionOf(name, range));
  }

  AffineExpr readIndex(Range range, bool isShape) {
    // The affine parser has no subscripts, so it is shown `strides[0]` as one long name.
    std::string masked = range.in(text_).str();
    for (size_t open = 0; (open = masked.find('[', open)) != std::string::npos;) {
      const size_t begin = StringRef(masked).take_front(open).rtrim().size();
      open = std::min(masked.find(']', open), masked.size() - 1) + 1;
      masked.replace(begin, open - begin, open - begin, '_');
    }
    Offset position = 0;
    const Result<AffineExpr> index = parseAffineExpr(
        masked, position,
        [&](StringRef, Range name, bool) { return resolve(name.shifted(range.begin), isShape); });
    if (!index) {
      fail(index.error().range.shifted(range.begin), index.error().message);
    } else if (position != masked.size()) {
      fail({range.begin + position, range.end}, "expected an operator, ',' or ')'");
    }
    return index ? *index : AffineExpr();
  }

  Written<AffineMap> readMap(ArrayRef<Range> indices, Range range, bool isShape) {
    AffineMap map;
    for (const Range index : indices) map.results.push_back(readIndex(index, isShape));
    return {std::move(map), range};
  }

  /// In the order of the text, which is what numbers the loops.
  void readLoops(const Term& term) {
    for (const Name& loop : term.reducedLoops) {
      const unsigned position = loops_.positionOf(loop.text, loop.range);
      if (!llvm::is_contained(reduced_, position)) reduced_.push_back(position);
    }
    for (const Term& operand : term.operands) readLoops(operand);
    if (!term.tensor) return;
    const Written<AffineMap> map = readMap(term.indices, term.range, /*isShape=*/false);
    if (*maps_.try_emplace(term.tensor, map).first->second != *map) {
      fail(term.range,
           formatted("'{0}' is already indexed another way; an operand has one indexing map",
                     term.name.text));
    }
  }

  void readAssignments() {
    for (const Term& target : op_.targets) readLoops(target);
    for (const Term& value : op_.values) readLoops(value);
    const Range range = op_.targets.front().range.through(op_.values.back().range);
    if (op_.targets.size() != op_.values.size()) {
      fail(range, formatted("{0} for {1}", counted(op_.values.size(), "value"),
                            counted(op_.targets.size(), "output")));
    }
    definition_.assignments = {std::vector<Assignment>(), range};
    for (const auto& [target, value] : llvm::zip(op_.targets, op_.values)) {
      definition_.assignments.value->push_back({wordOf(target.name), expressionOf(value, target)});
    }
  }

  Expression expressionOf(const Term& term, const Term& target) {
    if (term.tensor) {
      return {.kind = Expression::Kind::Arg, .word = wordOf(term.name), .range = term.range};
    }
    const std::string stemWithWidth = stemOf(term.name.text);
    const StringRef stem = StringRef(stemWithWidth).rtrim("0123456789");
    StringRef name = lookUp(kFunctions, stem);
    ArrayRef<Term> operands = term.operands;
    if (const StringRef extreme = stem == "select" ? extremeOf(operands) : ""; !extreme.empty()) {
      name = extreme;
      operands = operands.drop_front();
    }
    const ScalarFn* function = findScalarFn(name.empty() ? stem : name);
    const FunctionKind* kind = function ? schema_.findFunctionKind(function->kind) : nullptr;
    Expression apply{.kind = Expression::Kind::Apply,
                     .word = wordOf(term.name),
                     .fnKind = kind,
                     .operands = {std::vector<Expression>(), term.range},
                     .isReported = kind == nullptr,
                     .range = term.range};
    if (kind) {
      apply.word.value = function->name.str();
    } else {
      unknownFunctions_.push_back(term.name);
    }
    if (kind && kind->takesTypeVar) {
      const std::string width = stemWithWidth.substr(stem.size());
      apply.typeVar = {width.empty() ? target.tensor ? target.tensor->elementType.text.upper() : ""
                                     : "I" + width,
                       term.name.range};
    }
    // In early 2021 a reduction did not name the value that it accumulates into.
    if (kind && kind->arity == 2 && operands.size() == 1 && !term.reducedLoops.empty() &&
        target.tensor) {
      apply.operands.value->push_back(expressionOf(target, target));
    }
    for (const Term& operand : operands) {
      apply.operands.value->push_back(expressionOf(operand, target));
    }
    return apply;
  }

  /// The function that a `select` with these operands amounts to; empty if there is none.
  static StringRef extremeOf(ArrayRef<Term> operands) {
    if (operands.size() != 3 || operands[0].operands.size() != 2) return {};
    const bool choosesWhatItCompares = isSameElement(operands[0].operands[0], operands[1]) &&
                                       isSameElement(operands[0].operands[1], operands[2]);
    return choosesWhatItCompares ? lookUp(kComparisons, stemOf(operands[0].name.text)) : "";
  }

  void finishMaps() {
    const auto loopCount = static_cast<unsigned>(loops_.names.size());
    const auto symbolCount = static_cast<unsigned>(symbols_.names.size());
    for (Arg& arg : args_) (arg.shape ? arg.shape : arg.indexMap).value->symbolCount = symbolCount;
    definition_.args = {std::move(args_), op_.name.range};

    definition_.indexingMaps = {std::vector<Written<AffineMap>>(), definition_.assignments.range};
    for (const Tensor& tensor : op_.tensors) {
      // A tensor that is never read gives the reduction loops their sizes, as a pooling window
      // does.
      Written<AffineMap> map = maps_.lookup(&tensor);
      if (!map) map = {AffineMap::ofDims(loopCount, reduced_), tensor.range};
      map.value->dimCount = loopCount;
      map.value->symbolCount = symbolCount;
      definition_.indexingMaps.value->push_back(std::move(map));
    }
    definition_.iterators = {std::vector<Written<op::Iterator>>(), definition_.assignments.range};
    for (const Range firstUse : loops_.firstUses) {
      definition_.iterators.value->push_back({op::Iterator::Parallel, firstUse});
    }
    for (const unsigned loop : reduced_) {
      (*definition_.iterators.value)[loop].value = op::Iterator::Reduction;
    }
    definition_.loopNames = loops_.names;
    for (std::string name : symbols_.names) {
      llvm::erase_if(name, [](char c) { return c == '[' || c == ']'; });
      definition_.symbolNames.push_back(std::move(name));
    }
    if (!definition_.faults.empty()) return;
    for (const Name& function : unknownFunctions_) {
      definition_.report(FaultKind::UnknownFn, function.range,
                         formatted("no function of today's format matches '{0}'", function.text));
    }
  }

  StringRef text_;
  const Op& op_;
  Definition& definition_;
  const Schema& schema_;

  std::vector<Arg> args_;
  Numbering loops_;
  Numbering symbols_;
  std::vector<unsigned> reduced_;
  llvm::StringMap<unsigned> attributeValues_;  ///< The symbol of `strides[0]`.
  llvm::DenseMap<const Tensor*, Written<AffineMap>> maps_;
  std::vector<Name> unknownFunctions_;
};

}  // namespace
}  // namespace tc

Source readTc(StringRef text, const FileSettings& settings) {
  tc::File file = tc::parse(text);
  Source source{.comments = std::move(file.comments)};
  // The target is left out: no release after 13 reads this language.
  const auto schema =
      std::make_shared<const Schema>(Generation::Llvm15, std::nullopt, settings.fork);
  for (const tc::Op& op : file.ops) {
    Definition& definition =
        source.definitions.emplace_back(Definition{.schema = schema, .range = op.range});
    if (!op.name.text.empty()) definition.name = tc::wordOf(op.name);
    if (!op.className.text.empty()) definition.className = tc::wordOf(op.className);
    if (op.problem) {
      definition.report(FaultKind::SourceSyntax, op.problem->range, op.problem->message);
    } else {
      tc::OpReader(text, op, definition).read();
    }
  }
  return source;
}

}  // namespace oplens::spec
