#include "tests/core/exec/fast/random_nest.h"

#include <array>
#include <cmath>

#include "core/exec/scalar/apply.h"

namespace oplens::exec::test {
namespace {

using enum ScalarOp;

constexpr ScalarType kF16 = ScalarType::floating(FloatFormat::F16);
constexpr ScalarType kBF16 = ScalarType::floating(FloatFormat::BF16);
constexpr ScalarType kI32 = ScalarType::integer(32);
constexpr ScalarType kI64 = ScalarType::integer(64);

constexpr std::array kTypes{ScalarType::i1(),
                            ScalarType::integer(5),
                            ScalarType::integer(8),
                            ScalarType::integer(16),
                            kI32,
                            ScalarType::integer(33),
                            kI64,
                            ScalarType::index(),
                            ScalarType::floating(FloatFormat::F8E5M2),
                            kF16,
                            kBF16,
                            ScalarType::f32(),
                            ScalarType::f64(),
                            ScalarType::complex(ScalarType::f32())};

constexpr std::array kCasts{ExtSI,  ExtUI,  TruncI, ExtF,      TruncF,     SIToFP,
                            UIToFP, FPToSI, FPToUI, IndexCast, IndexCastUI};

bool isIntegral(ScalarType type) { return type.isInteger() || type.isIndex(); }

/// The sign and payload of a NaN differ between the engines, and these ops would show them.
bool showsNanBits(ScalarOp op, ScalarType type) {
  return op == CopySign || op == ComplexBitcast || (op == Bitcast && type.isFloat());
}

}  // namespace

ArrayRef<ScalarType> NestMaker::types() { return kTypes; }

std::string OwnedNest::describe() const {
  std::string text = "loops " + indexText(sizes) + "\n";
  for (const auto& [view, map] : llvm::zip_equal(operands, maps)) {
    text += formatted("{0} strides {1} by {2}\n", view.element, indexText(view.strides), map.str());
  }
  for (const auto& [id, instruction] : llvm::enumerate(body.instructions)) {
    constexpr std::array<StringRef, 3> kLeaves{"argument", "index", "constant"};
    const bool isOp = instruction.kind == ScalarInstruction::Kind::Apply;
    text += formatted("%{0} = {1} #{2} ({3}) : {4}\n", id,
                      isOp ? StringRef(infoOf(instruction.op).name)
                           : kLeaves[static_cast<size_t>(instruction.kind)],
                      instruction.immediate + instruction.bits.getLimitedValue(),
                      llvm::make_range(instruction.operands.begin(), instruction.operands.end()),
                      instruction.type);
  }
  return text + formatted("yield {0}", llvm::make_range(body.yields.begin(), body.yields.end()));
}

int64_t NestMaker::between(int64_t low, int64_t high) {
  return low + static_cast<int64_t>(random_() % static_cast<uint64_t>(high - low + 1));
}

Scalar NestMaker::anyValue(ScalarType type) {
  if (type.isComplex()) {
    const Scalar real = anyValue(type.part());
    return Scalar::ofParts(real, anyValue(type.part()));
  }
  const unsigned width = type.width();
  const int64_t style = tameValues_ ? 0 : between(0, 3);
  if (style == 1) return {type, llvm::APInt(64, random_()).trunc(width)};
  if (!type.isFloat()) {
    if (style == 0) return Scalar::ofInteger(between(1, 4), type);
    const llvm::APInt power =
        llvm::APInt::getOneBitSet(width, oneIn(2) ? width - 1 : between(0, width - 1));
    return style == 2 ? Scalar{type, power - between(0, 1)}
                      : Scalar::ofInteger(between(-9, 9), type);
  }
  // Sevenths round at every step, so a sum in the wrong order gives other bits.
  if (style == 0) return Scalar::ofDouble(static_cast<double>(between(0, 99)) / 7, type);
  const double sign = oneIn(2) ? 1 : -1;
  if (style == 2)
    return Scalar::ofDouble(sign * pick<double>({0, 0.5, 1, 2.5, HUGE_VAL, NAN}), type);
  const double power =
      std::ldexp(1.0, pick<int>({-133, -25, -14, 4, 7, 8, 15, 16, 31, 32, 63, 64}));
  return Scalar::ofDouble(sign * (power + pick<double>({0, 0, -1, -0.5, 0.5, 1})), type);
}

void NestMaker::chooseSizes(int64_t maxLoops) {
  const int64_t loops = between(0, maxLoops);
  for (int64_t loop = 0; loop < loops; ++loop)
    made_.sizes.push_back(between(1, loops < 3 ? 14 : 4));
  tameValues_ = oneIn(2);
}

AffineExpr NestMaker::anyIndex(bool mayDivide) {
  const unsigned loop = between(0, made_.sizes.size() - 1);
  const AffineExpr dim = AffineExpr::dim(loop);
  const auto constant = [&](int64_t low, int64_t high) {
    return AffineExpr::constant(between(low, high));
  };
  switch (between(0, mayDivide ? 5 : 2)) {
    case 0: {
      const AffineExpr scaled = dim * constant(1, 3);
      return scaled + AffineExpr::dim(between(0, made_.sizes.size() - 1));
    }
    case 1:
      return AffineExpr::constant(made_.sizes[loop]) - dim;
    case 2:
      return constant(0, 2);
    case 3: {
      const AffineExpr shifted = dim + constant(-3, 1);
      return AffineExpr::binary(AffineKind::Mod, shifted, constant(2, 3));
    }
    default: {
      const AffineKind kind = oneIn(2) ? AffineKind::FloorDiv : AffineKind::CeilDiv;
      return AffineExpr::binary(kind, dim, constant(2, 3));
    }
  }
}

AffineMap NestMaker::shuffledMap(SmallVector<unsigned> loops) {
  if (oneIn(2)) {
    for (size_t i = 1; i < loops.size(); ++i) std::swap(loops[i], loops[between(0, i)]);
  }
  return AffineMap::ofDims(made_.sizes.size(), loops);
}

AffineMap NestMaker::anyMap(bool isOutput) {
  SmallVector<unsigned> loops;
  for (unsigned loop = 0; loop < made_.sizes.size(); ++loop) {
    if (!oneIn(3)) loops.push_back(loop);
  }
  AffineMap map = shuffledMap(loops);
  for (AffineExpr& index : map.results) {
    if (oneIn(6)) index = anyIndex(!isOutput);
  }
  return map;
}

void NestMaker::addOperand(AffineMap map, ScalarType type) {
  Indices shape(map.results.size(), 1);
  forEachIndex(made_.sizes, [&](ArrayRef<int64_t> point) {
    for (auto [size, index] : llvm::zip_equal(shape, map.results)) {
      size = std::max(size, *index.evaluate(point) + 1);
    }
  });
  Indices whole = shape;
  Indices offsets(shape.size(), 0);
  Indices steps(shape.size(), 1);
  if (!shape.empty() && oneIn(4)) {
    const size_t dim = between(0, shape.size() - 1);
    whole[dim] *= 2;
    steps[dim] = pick<int64_t>({1, 2, -1});
    offsets[dim] = steps[dim] < 0 ? shape[dim] : 1;
  }
  const View storage = *View::allocate(budget_, type, whole);
  for (int64_t position = 0; position < storage.count(); ++position) {
    storage.store(position, anyValue(type));
  }
  made_.operands.push_back(storage.slice(offsets, shape, steps));
  made_.maps.push_back(std::move(map));
}

void NestMaker::addArguments() {
  for (const auto& [operand, view] : llvm::enumerate(made_.operands)) {
    made_.body.argument(operand, view.element);
    if (operand < made_.inputCount) usable_.push_back(operand);
  }
  for (unsigned loop = 0; loop < made_.sizes.size(); ++loop) {
    if (oneIn(3)) usable_.push_back(made_.body.loopIndex(loop));
  }
}

ScalarId NestMaker::valueOf(ScalarType type) {
  SmallVector<ScalarId> fitting;
  for (const ScalarId id : usable_) {
    if (made_.body.typeOf(id) == type) fitting.push_back(id);
  }
  if (!fitting.empty() && !oneIn(4)) return pick<ScalarId>(fitting);
  return made_.body.constant({type, anyValue(type).bits});
}

ScalarId NestMaker::converted(ScalarId value, ScalarType to) {
  const ScalarType from = made_.body.typeOf(value);
  if (from == to) return value;
  if (from.isComplex()) return converted(made_.body.apply(ComplexRe, from.part(), {value}), to);
  if (to.isComplex()) {
    return made_.body.apply(ComplexCreate, to, {converted(value, to.part()), valueOf(to.part())});
  }
  SmallVector<ScalarOp> casts;
  for (const ScalarOp cast : kCasts) {
    if (castConnects(cast, from, to)) casts.push_back(cast);
  }
  if (!casts.empty()) return made_.body.apply(pick<ScalarOp>(casts), to, {value});
  return converted(converted(value, from.isFloat() && to.isFloat() ? ScalarType::f32() : kI64), to);
}

std::optional<ScalarId> NestMaker::tryOp(ScalarOp op, ScalarId first) {
  ScalarProgram& body = made_.body;
  const ScalarType type = body.typeOf(first);
  const auto applyIf = [&](bool fits, ScalarType result, uint32_t predicate = 0) {
    SmallVector<ScalarId, 3> operands{first};
    while (fits && operands.size() < infoOf(op).operandCount) operands.push_back(valueOf(type));
    return fits ? std::optional(body.apply(op, result, operands, predicate)) : std::nullopt;
  };
  switch (infoOf(op).signature) {
    case ScalarSignature::Integer:
      return applyIf(isIntegral(type), type);
    case ScalarSignature::Float:
      return applyIf(type.isFloat(), type);
    case ScalarSignature::Complex:
      return applyIf(
          type.isComplex() && (op <= ComplexMul || op == ComplexNeg || op == ComplexConj), type);
    case ScalarSignature::IntegerTest:
      return applyIf(isIntegral(type), ScalarType::i1(), between(0, 9));
    case ScalarSignature::FloatTest:
      return applyIf(type.isFloat(), ScalarType::i1(), op == CmpF ? between(0, 15) : 0);
    case ScalarSignature::Select:
      return body.apply(op, type, {valueOf(ScalarType::i1()), first, valueOf(type)});
    case ScalarSignature::Cast: {
      SmallVector<ScalarType> targets;
      for (const ScalarType to : kTypes) {
        if (infoOf(op).operandCount == 1 && op != ComplexBitcast && castConnects(op, type, to)) {
          targets.push_back(to);
        }
      }
      return targets.empty() ? std::nullopt : applyIf(true, pick<ScalarType>(targets));
    }
    default:
      return std::nullopt;
  }
}

void NestMaker::addOps(int64_t count) {
  if (usable_.empty()) usable_.push_back(valueOf(kI32));
  while (count > 0) {
    const auto op = static_cast<ScalarOp>(between(0, allScalarOps().size() - 1));
    const ScalarId first = oneIn(2) ? usable_.back() : pick<ScalarId>(usable_);
    if (showsNanBits(op, made_.body.typeOf(first)) || (canFail(op) && !tameValues_)) continue;
    if (const std::optional<ScalarId> result = tryOp(op, first)) {
      usable_.push_back(*result);
      --count;
    }
  }
}

OwnedNest NestMaker::anyNest() {
  chooseSizes(4);
  made_.inputCount = between(0, 3);
  const ScalarType usual = anyType();
  const int64_t operands = made_.inputCount + between(1, 2);
  for (int64_t operand = 0; operand < operands; ++operand) {
    const ScalarType type = oneIn(3) ? anyType() : usual;
    addOperand(anyMap(operand >= made_.inputCount), type);
  }
  if (made_.inputCount > 0 && oneIn(6)) {
    made_.operands.front() = made_.operands.back();
    made_.maps.front() = made_.maps.back();
    std::vector<AffineExpr>& indices = made_.maps.front().results;
    if (!indices.empty() && oneIn(2)) indices.front() = AffineExpr::constant(0);
  }
  addArguments();
  for (int64_t output = made_.inputCount; output < operands; ++output) usable_.push_back(output);
  addOps(between(0, 8));
  for (const View& output : made_.nest().outputs()) {
    const ScalarId value = oneIn(2) ? usable_.back() : pick<ScalarId>(usable_);
    made_.body.yields.push_back(converted(value, output.element));
  }
  return std::move(made_);
}

OwnedNest NestMaker::reduction() {
  chooseSizes(3);
  made_.inputCount = 1;
  const auto type = pick<ScalarType>({kI32, kI64, ScalarType::f32(), ScalarType::f64(), kF16});
  addOperand(AffineMap::identity(made_.sizes.size()), type);
  for (int64_t outputs = between(1, 2); outputs > 0; --outputs) addOperand(anyMap(true), type);
  addArguments();
  addOps(between(0, 2));
  for (ScalarId output = 1; output < made_.operands.size(); ++output) {
    const ScalarOp op = type.isFloat() ? pick<ScalarOp>({AddF, AddF, MulF, SubF, MaximumF, MinNumF})
                                       : pick<ScalarOp>({AddI, MulI, SubI, XOrI, MaxSI, MinUI});
    std::array operands{output, converted(usable_.back(), type)};
    if (oneIn(2)) std::swap(operands[0], operands[1]);
    made_.body.yields.push_back(made_.body.apply(op, type, operands));
  }
  return std::move(made_);
}

OwnedNest NestMaker::contraction() {
  // Batch, rows, columns and two loops to sum over, of which the first may slide a window.
  made_.sizes = {between(1, 2), between(4, 8), between(4, 19), between(1, 3), between(2, 4)};
  tameValues_ = !oneIn(4);
  made_.inputCount = 3;
  const auto type = pick<ScalarType>({kI32, kI64, ScalarType::f32(), ScalarType::f64()});
  const ScalarType inputs = oneIn(2) ? type : anyType();
  AffineMap window = AffineMap::ofDims(5, {0, 1, 4});
  window.results[1] = window.results[1] * AffineExpr::constant(2) + AffineExpr::dim(3);
  addOperand(oneIn(2) ? window : shuffledMap({0, 1, 3, 4}), inputs);
  addOperand(shuffledMap({3, 4, 2}), inputs);
  addOperand(AffineMap{.dimCount = 5}, type);
  addOperand(shuffledMap({0, 1, 2}), type);
  addArguments();
  ScalarProgram& body = made_.body;
  ScalarId a = converted(0, type);
  if (oneIn(2)) a = body.apply(type.isFloat() ? SubF : SubI, type, {a, 2});
  const ScalarId product = body.apply(type.isFloat() ? MulF : MulI, type, {a, converted(1, type)});
  body.yields = {body.apply(type.isFloat() ? AddF : AddI, type, {3, product})};
  return std::move(made_);
}

OwnedNest NestMaker::singleOp(ScalarOp op, ScalarType type) {
  // A long row of such values would nearly always hold one on which the op fails.
  made_.sizes = {canFail(op) ? 1 : 70};
  made_.inputCount = 3;
  for (const ScalarType input : {type, type, ScalarType::i1()})
    addOperand(AffineMap::identity(1), input);
  addArguments();
  const ScalarId output = made_.body.argument(3, type);
  const ScalarId result = tryOp(op, 0).value_or(0);
  made_.body.instructions[output].type = made_.body.typeOf(result);
  addOperand(AffineMap::identity(1), made_.body.typeOf(result));
  made_.body.yields = {result};
  return std::move(made_);
}

}  // namespace oplens::exec::test
