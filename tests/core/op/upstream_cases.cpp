#include "tests/core/op/upstream_cases.h"

#include <array>
#include <random>

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include "core/op/complete.h"
#include "tests/core/op/support.h"

namespace oplens::op::test {
namespace {

struct Elements {
  StringRef inputs;
  StringRef output;
};

/// Windowed ops, of which there are many with one body, get only the first few.
constexpr size_t kElementsForWindows = 4;
constexpr auto kElements = std::to_array<Elements>({{"f32", "f32"},
                                                    {"i8", "i32"},
                                                    {"i32", "i32"},
                                                    {"f64", "i16"},
                                                    {"i16", "i32"},
                                                    {"i8", "f32"},
                                                    {"f16", "f32"},
                                                    {"i1", "i1"},
                                                    {"index", "index"},
                                                    {"complex<f32>", "complex<f32>"},
                                                    {"f16", "bf16"},
                                                    {"ui8", "ui8"}});

std::string mlirType(const OperandType& type) {
  if (!type.shaped) return type.element.str();
  return "memref<" + StringRef(textOf(type)).ltrim('x').str() + ">";
}

std::string attributeText(const AttributeValue& value) {
  if (!value.fn.empty()) {
    const ScalarFn* fn = findScalarFn(value.fn);
    const StringRef kind = fn != nullptr ? nameOf(fn->kind) : "type";
    return formatted("{0} = #linalg.{1}_fn<{2}>", value.name, kind, value.fn);
  }
  return formatted("{0} = dense<[{1}]> : tensor<{2}xi64>", value.name,
                   llvm::make_range(value.indices.begin(), value.indices.end()),
                   value.indices.size());
}

class UseMaker {
 public:
  explicit UseMaker(Release release) : release_(release) {}

  std::vector<Use> make() && {
    for (const BuiltinOp& builtin : builtinOps()) {
      if (!builtin.releases.contains(release_)) continue;
      builtin_ = &builtin;
      if (const StructuredOp* op = builtin.definitionIn(release_)) addFormulaOp(*op);
      if (builtin.name == "transpose") addEach({"permutation=1,0", "permutation=1,2,0"});
      if (builtin.name == "broadcast") addEach({"dimensions=1", "dimensions=3,0"});
      if (builtin.name == "elementwise") addElementwise();
      if (builtin.name == "contract") addContract();
    }
    return std::move(uses_);
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }

  CompletedOp sample(Arguments given) const {
    given.release = release_;
    Result<CompletedOp, Refusal> completed = completeBuiltin(*builtin_, given, FreeSizes::MakeUp);
    EXPECT_TRUE(completed) << builtin_->name.str() << ": " << completed.error().message;
    return *std::move(completed);
  }

  void add(Arguments arguments) { uses_.push_back({builtin_->name, std::move(arguments)}); }

  void addElements(const CompletedOp& sound, ArrayRef<Elements> choices) {
    for (const Elements& elements : choices) {
      if (elements.output == "index" && sound.op.takesOwnMaps()) continue;  // Crashes mlir-opt.
      Arguments arguments = sound.arguments;
      for (auto [operand, type] : llvm::zip_equal(sound.op.operands, arguments.operands)) {
        const bool isFixed = operand.role == Role::Scalar && predefinedType(operand.typeVar);
        if (isFixed || type.element.isBool()) continue;
        type.element =
            *ScalarType::parse(operand.role == Role::Output ? elements.output : elements.inputs);
      }
      add(std::move(arguments));
    }
  }

  void addMistake(Arguments arguments) {
    for (size_t changes = 1 + below(2); changes > 0; --changes) {
      SmallVector<int64_t, 4>& shape = arguments.operands[below(arguments.operands.size())].shape;
      if (shape.empty()) continue;
      int64_t& size = shape[below(shape.size())];
      const int64_t known = std::max<int64_t>(size, 1);
      const std::array<int64_t, 6> sizes{known + 1, known + 1, known - 1, known - 1, 0, kDynamic};
      size = sizes[below(sizes.size())];
      if (below(8) == 0) shape.pop_back();
    }
    add(std::move(arguments));
  }

  void addFormulaOp(const StructuredOp& op) {
    Arguments given;
    int64_t step = 2;
    for (const Attribute& attribute : op.attributes) {
      if (attribute.kind != Attribute::Kind::Index) continue;
      given.attributes.push_back({.name = attribute.name});
      for (size_t i = 0; i < attribute.symbols.size(); ++i)
        given.attributes.back().indices.push_back(step++);
    }
    const CompletedOp sound = sample(given);
    const bool isWindowed = !given.attributes.empty();
    addElements(
        sound, ArrayRef(kElements).take_front(isWindowed ? kElementsForWindows : kElements.size()));
    addMistake(sound.arguments);
    addMistake(sound.arguments);
    if (isWindowed) addOtherSteps(sound.arguments);
    for (const Attribute& attribute : op.attributes) {
      if (attribute.kind == Attribute::Kind::Function) addFunctions(sound, attribute);
    }
    if (op.rankPolymorphic) addLowRanks(sound.arguments);
    if (op.takesOwnMaps()) addOwnMaps(sound);
  }

  void addOtherSteps(const Arguments& sound) {
    Arguments changed = sound;
    SmallVector<int64_t, 3>& steps = changed.attributes[below(2)].indices;
    steps[below(steps.size())] = std::array{0, -1, 9}[below(3)];
    add(changed);
    changed.attributes.clear();
    add(changed);
  }

  void addFunctions(CompletedOp sound, const Attribute& attribute) {
    for (const StringRef fn : scalarFnNames(attribute.fnKind, release_)) {
      if (fn == attribute.defaultFn) continue;
      sound.arguments.attributes = {{.name = attribute.name, .fn = fn.str()}};
      const bool takesFloats = findScalarFn(fn)->domain != FnDomain::Integer;
      addElements(sound, {takesFloats ? Elements{"i8", "f32"} : Elements{"i8", "i32"}});
      if (attribute.fnKind == FnKind::Type) addElements(sound, {{"i8", "i32"}, {"f32", "i8"}});
    }
  }

  void addLowRanks(Arguments arguments) {
    arguments.operands.front().shape.clear();
    for (const bool shaped : {true, false}) {
      arguments.operands.front().shaped = shaped;
      add(arguments);
    }
  }

  void addWithMaps(const std::vector<AffineMap>& maps, ArrayRef<AttributeValue> attributes = {}) {
    Arguments arguments{.attributes = SmallVector<AttributeValue, 2>(attributes),
                        .indexingMaps = maps,
                        .release = release_};
    for (const AffineMap& map : maps) {
      arguments.operands.push_back({.element = ScalarType::f32(), .shaped = true});
      for (const AffineExpr& index : map.results)
        arguments.operands.back().shape.push_back(2 + *index.asDim());
    }
    add(std::move(arguments));
  }

  /// Each way to index one operand by one to three different loops; by none crashes mlir-opt.
  void addOwnMaps(const CompletedOp& sound) {
    const unsigned loops = sound.op.loops.size();
    std::vector<SmallVector<unsigned, 3>> choices{{}};
    for (size_t shorter = 0; choices[shorter].size() < 3; ++shorter) {
      for (unsigned loop = 0; loop < loops; ++loop) {
        if (llvm::is_contained(choices[shorter], loop)) continue;
        choices.push_back(choices[shorter]);
        choices.back().push_back(loop);
      }
    }
    for (size_t operand = 0; operand < sound.op.operands.size(); ++operand) {
      std::vector<AffineMap> maps;
      for (const Operand& each : sound.op.operands)
        maps.push_back({loops, 0, each.indexing.results});
      for (const ArrayRef<unsigned> choice : llvm::drop_begin(choices)) {
        maps[operand] = AffineMap::ofDims(loops, choice);
        addWithMaps(maps);
      }
    }
  }

  void addEach(ArrayRef<StringRef> attributes) {
    for (const StringRef text : attributes) {
      const CompletedOp sound = sample(argumentsOf(text));
      addElements(sound, ArrayRef(kElements).take_front(2));
      for (int mistake = 0; mistake < 6; ++mistake) addMistake(sound.arguments);
      for (const int64_t dim : {-1, 0, 4}) {
        Arguments arguments = sound.arguments;
        arguments.attributes.front().indices.front() = dim;
        add(std::move(arguments));
      }
    }
  }

  /// Types that the function refuses are left out: they crash mlir-opt.
  void addElementwise() {
    for (const ScalarFn& fn : allScalarFns()) {
      if (fn.kind == FnKind::Type || !fn.releases.contains(release_)) continue;
      const CompletedOp sound = sample({.attributes = {{.name = "kind", .fn = fn.name.str()}}});
      add(sound.arguments);
      addMistake(sound.arguments);
    }
    for (const StringRef lhs : {"10", "1", ""}) {
      addWithMaps(mapsOf(2, {lhs, "01", "01"}), {{.name = "kind", .fn = "sub"}});
    }
  }

  void addContract() {
    addFunctions(sample({}), {.name = "cast", .fnKind = FnKind::Type});
    constexpr std::array<StringRef, 8> kChoices{"", "0", "2", "01", "02", "21", "012", "00"};
    for (int round = 0; round < 60; ++round) {
      addWithMaps(mapsOf(3, {kChoices[below(8)], kChoices[below(8)], kChoices[below(8)]}));
    }
  }

  Release release_;
  const BuiltinOp* builtin_ = nullptr;
  std::mt19937 random_{1};
  std::vector<Use> uses_;
};

}  // namespace

std::string Use::asFunction(StringRef name) const {
  std::vector<std::string> names;
  std::vector<std::string> types;
  std::vector<std::string> parameters;
  for (const OperandType& type : arguments.operands) {
    names.push_back(formatted("%v{0}", names.size()));
    types.push_back(mlirType(type));
    parameters.push_back(names.back() + ": " + types.back());
  }
  std::string before;
  std::string after;
  std::vector<std::string> dictionary;
  for (const AttributeValue& value : arguments.attributes) {
    if (value.name == "kind") {
      before = formatted(" kind=#linalg.elementwise_kind<{0}>", value.fn);
    } else if (op == "transpose" || op == "broadcast") {
      after = formatted(" {0} = [{1}]", value.name,
                        llvm::make_range(value.indices.begin(), value.indices.end()));
    } else {
      dictionary.push_back(attributeText(value));
    }
  }
  if (arguments.indexingMaps) {
    const auto spell = [](const AffineMap& map) { return map.attributeText(); };
    before += " indexing_maps = [" +
              llvm::join(llvm::map_range(*arguments.indexingMaps, spell), ", ") + "]";
  }
  if (!dictionary.empty()) before += " {" + llvm::join(dictionary, ", ") + "}";

  const bool isOld = arguments.release < Release::V15;
  const auto inputs = [](ArrayRef<std::string> all) { return llvm::join(all.drop_back(), ", "); };
  const std::string operands =
      isOld && (op == "fill" || op == "copy")
          ? formatted("({0}) : {1}", llvm::join(names, ", "), llvm::join(types, ", "))
          : formatted(" ins({0} : {1}) outs({2} : {3})", inputs(names), inputs(types), names.back(),
                      types.back());
  return formatted("{0} @{1}({2}) {{\n  linalg.{3}{4}{5}{6}\n  return\n}\n",
                   isOld ? "func" : "func.func", name, llvm::join(parameters, ", "), op, before,
                   operands, after);
}

std::vector<Use> usesIn(Release release) { return UseMaker(release).make(); }

}  // namespace oplens::op::test
