#include "core/exec/compare/runner.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/exec/values/value_syntax.h"

namespace oplens::exec::comparing {
namespace {

/// The work of a call that does nothing.
constexpr uint64_t kWorkOfCall = 10;
/// A longer integer would not survive as a double, and is compared as a word.
constexpr size_t kMostDigits = 15;

/// Bufferization is free to choose the address, the offset and the strides.
std::string withoutLayouts(StringRef printed) {
  std::string text;
  while (printed.contains("Memref base@")) {
    const auto [start, header] = printed.split("Memref base@");
    const auto [sizes, rest] = header.split("sizes = ").second.split("strides = ");
    text += start.str() + "Memref " + sizes.str();
    printed = rest.split(']').second;
  }
  return text + printed.str();
}

/// Takes the numbers out of a printed text, so that they can differ by rounding as results can.
View takeNumbers(StringRef printed, std::string& words) {
  const auto isInWord = [](char c) { return llvm::isAlnum(c) || StringRef("+-.").contains(c); };
  std::vector<double> numbers;
  while (!printed.empty()) {
    const StringRef word =
        isInWord(printed[0]) ? printed.take_while(isInWord) : printed.take_front();
    printed = printed.drop_front(word.size());
    double number = 0;
    if (isInWord(word[0]) && word.size() <= kMostDigits && llvm::to_float(word, number)) {
      numbers.push_back(number);
      words += '\0';
    } else {
      words += word;
    }
  }
  const View view = newValue(ScalarType::f64(), {std::ssize(numbers)});
  for (const auto [position, number] : llvm::enumerate(numbers)) {
    view.store(position, {view.element, llvm::APInt::doubleToBits(number)});
  }
  return view;
}

}  // namespace

Request comparingRequest(Request request) {
  request.keepsUndefined = true;
  request.stopsClock = true;
  return request;
}

Runner::Runner(const Pairing& pairing, Matching matching, Host host, Clock::time_point deadline)
    : pairing_(pairing),
      matching_(std::move(matching)),
      host_(std::move(host)),
      deadline_(deadline) {}

std::vector<View> Runner::argumentsOfAfter(const Input& input, const Observation& before) const {
  const Signature& signature = pairing_.after.signature;
  std::vector<View> arguments = ArrayRef(input.values).take_front(signature.parameters.size());
  for (const Port& port : llvm::drop_begin(signature.parameters, arguments.size())) {
    const auto position = static_cast<unsigned>(arguments.size());
    Indices shape = port.shape;
    for (const auto [link, value] : llvm::zip(matching_, before.values)) {
      const Place place = link.after;
      if ((place.isResult ? signature.results[place.position].updates : place.position) ==
              position &&
          (!port.isRanked || compatibleShapes(port.shape, value.data.shape))) {
        shape = value.data.shape;
      }
    }
    std::ranges::replace(shape, kDynamic, 1);
    // As `oplens run` fills it if it is left out.
    arguments.push_back(newValue(port.element, shape));
    if (!port.isDestination) fillMadeUp(arguments.back(), position);
  }
  return arguments;
}

Observation Runner::run(Side side, ArrayRef<View> arguments, uint64_t steps, Mode mode) {
  const auto index = static_cast<size_t>(side);
  std::unique_ptr<PreparedCall>& call = calls_[index][static_cast<size_t>(mode)];
  if (!call) {
    const Pairing::Party& party = side == Side::Before ? pairing_.before : pairing_.after;
    Request request = comparingRequest(party.request);
    if (mode != Mode::Plain) request.engine = Engine::Exact;
    request.checksAssumptions = mode == Mode::CheckingAssumptions;
    call = std::make_unique<PreparedCall>(party.subject, std::move(request), host_);
  }
  Observation seen{call->call(arguments, {steps, deadline_})};
  work += kWorkOfCall + std::min(seen.outcome.steps, steps);
  if (seen.outcome.stop) return seen;
  for (const Link& link : matching_) {
    seen.values.push_back(valueAt(seen.outcome, side == Side::Before ? link.before : link.after));
  }
  const View numbers = takeNumbers(withoutLayouts(seen.outcome.printed), seen.printedWords);
  seen.values.push_back({.data = numbers});
  return seen;
}

bool Runner::isOutOfTime() const {
  return Clock::now() > deadline_ || (host_.cancelled != nullptr && *host_.cancelled);
}

NamedValue Runner::valueAt(const Outcome& outcome, Place place) const {
  if (place.isResult) return outcome.results[place.position];
  for (const NamedValue& result : outcome.results) {
    if (result.argument == place.position) return result;
  }
  NamedValue unwritten = outcome.inputs[place.position];
  unwritten.argument = place.position;
  if (llvm::is_contained(outcome.freedArguments, place.position)) unwritten.data.buffer.reset();
  return unwritten;
}

}  // namespace oplens::exec::comparing
