#include "core/exec/compare/inputs.h"

#include <algorithm>
#include <array>
#include <utility>

namespace oplens::exec::comparing {
namespace {

constexpr size_t kMaxAccepted = 16;
/// For all arguments that have a `?`, once smaller ones have been seen to run; and before that.
constexpr int64_t kUsualDynamicElements = 1 << 15;
constexpr int64_t kMostDynamicElements = 1 << 24;
/// For all arguments. Both sides copy them, and neither making nor copying can be interrupted.
constexpr int64_t kMostElements = 1 << 27;
constexpr unsigned kMostBitsToCount = 20;
/// No two have a common factor, so that mixed-up dims and partial tiles show at once.
constexpr std::array<int64_t, 4> kRaggedSizes{5, 3, 7, 2};

// What an attempt does, once some input has been accepted.
constexpr unsigned kOneWildInteger = 1;
constexpr unsigned kAcceptedSizes = 3;
constexpr unsigned kPositiveFloats = 4;

unsigned bitsOf(ScalarType element) { return element.width() * (element.isComplex() ? 2 : 1); }

}  // namespace

int64_t Input::elementCount() const {
  int64_t count = 0;
  for (const View& value : values) count += value.count();
  return count;
}

bool Input::hasEmptyValue() const {
  return llvm::any_of(values, [](const View& value) { return value.count() == 0; });
}

View newValue(ScalarType element, ArrayRef<int64_t> shape) {
  std::optional<View> value = View::allocate(std::make_shared<MemoryBudget>(), element, shape);
  if (!value) throw Stop{.kind = Stop::Kind::Limit, .message = "an input is too large to make"};
  return std::move(*value);
}

View copyOfValue(const View& value) {
  View copy = newValue(value.element, value.shape);
  copy.copyFrom(value);
  return copy;
}

InputSource::InputSource(const Signature& signature, const SizeModel& model, const Clues& clues,
                         std::vector<std::optional<View>> given, bool isFinite, uint64_t seed)
    : signature_(signature),
      model_(model),
      clues_(clues),
      given_(std::move(given)),
      random_(seed),
      sampler_(clues, isFinite, random_) {}

std::optional<Input> InputSource::propose(uint64_t trial, unsigned attempt) {
  sampler_.startTrial();
  const Input* known = attempt >= kAcceptedSizes && !accepted_.empty()
                           ? &accepted_[random_.bits() % accepted_.size()]
                           : nullptr;
  Input input{known != nullptr ? known->sizes : chooseSizes(trial, attempt)};
  const auto count = static_cast<unsigned>(signature_.parameters.size());
  int64_t elements = 0;
  int64_t dynamicElements = 0;
  for (unsigned parameter = 0; parameter < count; ++parameter) {
    const Indices shape = model_.shapeOf(parameter, input.sizes);
    const int64_t own = std::min(View{.shape = shape}.count(), kMostElements + 1);
    elements += given_[parameter] ? 0 : own;
    dynamicElements += shape == signature_.parameters[parameter].shape ? 0 : own;
  }
  if (elements > kMostElements) return std::nullopt;
  const int64_t usual =
      accepted_.empty() ? 0 : std::max(kUsualDynamicElements, 4 * accepted_[0].elementCount());
  if (dynamicElements > (usual > 0 ? usual : kMostDynamicElements)) return std::nullopt;

  // After the first round, the arguments of every other one differ in flavour.
  const bool isUniform = trial / kFlavourCount % 2 == 0;
  const uint64_t wild = attempt == kOneWildInteger && count > 0 ? random_.bits() % count : count;
  const bool ignoresModel = attempt == 0 && !accepted_.empty() && random_.oneIn(3);
  for (unsigned parameter = 0; parameter < count; ++parameter) {
    const bool isInteger = isLikeInteger(parameter);
    if (given_[parameter] || (known != nullptr && isInteger)) {
      input.values.push_back(given_[parameter] ? *given_[parameter] : known->values[parameter]);
      continue;
    }
    const View& value = input.values.emplace_back(
        newValue(signature_.parameters[parameter].element, model_.shapeOf(parameter, input.sizes)));
    const std::optional<int64_t> modelled = model_.valueOf(parameter, input.sizes);
    if (modelled && !ignoresModel && (attempt < kPositiveFloats || !random_.oneIn(3))) {
      value.store(0, Scalar::ofIndex(*modelled));
    } else if (isInteger && attempt > 0 && parameter != wild) {
      fillTame(value, input.sizes, attempt);
    } else if (attempt >= kPositiveFloats && attempt % 2 == 0 && !value.element.isBool()) {
      sampler_.fill(value, Flavour::Positive);
    } else {
      const uint64_t turn = isUniform ? trial : random_.bits();
      sampler_.fill(value, static_cast<Flavour>(turn % kFlavourCount));
    }
  }
  return input;
}

void InputSource::accept(const Input& input) {
  if (input.sizes.size() != model_.variableCount() || input.hasEmptyValue()) return;
  // Large ones would fill the memory.
  if (!accepted_.empty() && input.elementCount() > kUsualDynamicElements) return;
  if (accepted_.size() < kMaxAccepted) return accepted_.push_back(input);
  accepted_[random_.between(1, kMaxAccepted - 1)] = input;
}

bool InputSource::isConstant() const {
  return llvm::all_of(given_, [](const std::optional<View>& value) { return value.has_value(); });
}

std::optional<uint64_t> InputSource::countAll() const {
  uint64_t bits = 0;
  for (const auto [port, given] : llvm::zip(signature_.parameters, given_)) {
    const std::optional<int64_t> count = oplens::elementCount(port.shape);
    if (given || !port.isRanked || !count || *count > kMostBitsToCount) return std::nullopt;
    bits += *count * bitsOf(port.element);
  }
  return bits <= kMostBitsToCount ? std::optional(uint64_t{1} << bits) : std::nullopt;
}

Input InputSource::numbered(uint64_t number) const {
  Input input;
  for (const Port& port : signature_.parameters) {
    const View& value = input.values.emplace_back(newValue(port.element, port.shape));
    const unsigned bits = bitsOf(port.element);
    for (int64_t position = 0; position < value.count(); ++position, number >>= bits) {
      value.store(position, {port.element, llvm::APInt(64, number).trunc(bits)});
    }
  }
  return input;
}

Input InputSource::withArbitraryElements(const Input& input, bool alsoIntegers) {
  Input arbitrary = input;
  for (View& value : arbitrary.values) {
    const bool isData = alsoIntegers && value.rank() > 0 && !value.element.isIndex();
    if (!value.element.part().isFloat() && !isData) continue;
    value = newValue(value.element, value.shape);
    sampler_.fill(value, Flavour::Dense);
  }
  return arbitrary;
}

std::optional<Input> InputSource::resized(const Input& input, Sizes sizes, bool keepsLast) const {
  model_.settle(sizes);
  Input smaller{std::move(sizes), input.values};
  bool hasChanged = false;
  for (const auto [parameter, value] : llvm::enumerate(smaller.values)) {
    if (given_[parameter]) continue;
    const std::optional<int64_t> number = model_.valueOf(parameter, smaller.sizes);
    if (const auto old = model_.valueOf(parameter, input.sizes); number && number != old) {
      if (number > old) return std::nullopt;
      value = newValue(value.element, {});
      value.store(0, Scalar::ofIndex(*number));
      hasChanged = true;
    }
    const Indices shape = model_.shapeOf(parameter, smaller.sizes);
    if (shape == value.shape) continue;
    Indices offsets;
    for (const auto [size, old] : llvm::zip(shape, value.shape)) {
      if (size > old || (size == 0 && old > 0)) return std::nullopt;
      offsets.push_back(keepsLast ? old - size : 0);
    }
    value = copyOfValue(value.slice(offsets, shape, Indices(shape.size(), 1)));
    hasChanged = true;
  }
  return hasChanged ? std::optional(std::move(smaller)) : std::nullopt;
}

Sizes InputSource::chooseSizes(uint64_t trial, unsigned attempt) {
  enum class Style : uint8_t { Ragged, Small, OneLarge, Equal, Multiples, FromClues, OneEmpty };
  using enum Style;
  static constexpr std::array kTurns{Ragged,    Small, OneLarge, Equal,     Small,   OneLarge,
                                     Multiples, Small, OneLarge, FromClues, OneEmpty};
  const ArrayRef<unsigned> choices = model_.choices();
  Sizes sizes(model_.variableCount(), 1);
  const Style style =
      attempt <= kOneWildInteger ? kTurns[trial % kTurns.size()] : random_.among(kTurns);
  // Work grows with the product of the sizes.
  const int64_t small = choices.size() <= 4 ? 9 : choices.size() <= 8 ? 5 : 3;
  const int64_t common = style == Multiples ? sizeFromClues() : random_.between(1, small);
  const bool startsAtZero = attempt > kOneWildInteger && random_.oneIn(2);
  for (const auto [position, variable] : llvm::enumerate(choices)) {
    int64_t& size = sizes[variable];
    if (model_.isPosition(variable)) {
      size = startsAtZero ? 0 : random_.between(0, 3);
    } else if (style == Ragged) {
      size = std::min(kRaggedSizes[position % kRaggedSizes.size()], small);
    } else if (style == Equal || style == Multiples) {
      size = common * (style == Equal ? 1 : random_.between(1, 2));
    } else {
      size = style == FromClues && random_.oneIn(2)
                 ? sizeFromClues()
                 : random_.between(1, style == Small ? small : 3);
    }
  }
  if (!choices.empty() && style == OneLarge) {
    const int64_t tile = sizeFromClues();
    const int64_t size = random_.among({tile - 1, tile, tile + 1, 2 * tile + 1, 3 * tile - 1});
    sizes[random_.among(choices)] = size;
  }
  if (!choices.empty() && style == OneEmpty && !accepted_.empty())
    sizes[random_.among(choices)] = 0;
  model_.settle(sizes);
  return sizes;
}

int64_t InputSource::sizeFromClues() {
  return clues_.sizes.empty() || random_.oneIn(5) ? random_.among({2, 4, 8, 16})
                                                  : random_.among(clues_.sizes);
}

bool InputSource::isLikeInteger(unsigned parameter) const {
  const ScalarType element = signature_.parameters[parameter].element;
  return element.isIndex() || (element.isInteger() && !element.isBool());
}

/// Small numbers serve as subscripts, shifts, steps and divisors.
void InputSource::fillTame(const View& value, const Sizes& sizes, unsigned attempt) {
  const int64_t lowest = random_.between(0, 1);
  int64_t highest = random_.among({1, 2, 3, 7});
  if (random_.oneIn(3) && !sizes.empty()) highest = random_.among(sizes) - 1;
  if (attempt > kPositiveFloats && random_.oneIn(2)) highest = lowest;
  sampler_.fillBetween(value, lowest, std::clamp<int64_t>(highest, lowest, INT32_MAX));
}

}  // namespace oplens::exec::comparing
