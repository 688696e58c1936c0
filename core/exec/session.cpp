#include "core/exec/session.h"

#include <array>

#include "core/exec/values/value_text.h"

namespace oplens::exec {
namespace {

constexpr std::chrono::milliseconds kReportPeriod(100);

std::string bytesText(double bytes) {
  static constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  std::string number = formatted("{0:f1}", bytes);
  if (number.ends_with(".0")) number.resize(number.size() - 2);
  return number + " " + kUnits[unit];
}

}  // namespace

Session::Session(const Request& request, const Host& host, Outcome& outcome)
    : request_(request),
      host_(host),
      outcome_(outcome),
      budget_(std::make_shared<MemoryBudget>(MemoryBudget{.limit = request.memoryLimit})) {}

View Session::allocate(ScalarType element, ArrayRef<int64_t> shape, Range where) const {
  for (const int64_t size : shape) {
    if (size < 0) undefinedBehaviour(where, formatted("the size {0} is negative", size));
  }
  if (std::optional<View> view = View::allocate(budget_, element, shape)) return std::move(*view);
  auto bytes = static_cast<double>(bytesOf(element));
  for (const int64_t size : shape) bytes *= static_cast<double>(size);
  refuseMemory(where, valueTypeText({.element = element, .shape = Indices(shape)}), bytes);
}

View Session::allocateUninitialised(ScalarType element, ArrayRef<int64_t> shape,
                                    Range where) const {
  View view = allocate(element, shape, where);
  view.setOrigin({Cause::Uninitialised, where});
  return view;
}

View Session::copyOf(const View& view, Range where) const {
  View copy = allocate(view.element, view.shape, where);
  copy.copyFrom(view);
  return copy;
}

void Session::refuseMemory(Range where, StringRef what, double bytes) const {
  const auto limit = static_cast<double>(budget_->limit);
  const auto used = static_cast<double>(budget_->used);
  const std::string beside = bytes > limit ? "" : " beside the " + bytesText(used) + " in use";
  const std::string reason =
      bytes + used > limit
          ? "which passes the memory limit of " + bytesText(limit) + "; --max-memory raises it"
          : "which this machine cannot give";
  throw Stop{Stop::Kind::Limit, where,
             formatted("{0} needs {1}{2}, {3}", what, bytesText(bytes), beside, reason)};
}

void Session::print(StringRef text, Range where) {
  if (host_.print) return host_.print(text);
  if (!budget_->take(text.size())) {
    refuseMemory(where, "the printed text", static_cast<double>(text.size()));
  }
  outcome_.printed += text;
}

double Session::secondsSinceStart() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

bool Session::keepGoing() {
  if (host_.progress && Clock::now() - lastReport_ >= kReportPeriod) {
    host_.progress(workName_.empty() ? "running" : workName_, workName_.empty() ? 0 : done_);
    lastReport_ = Clock::now();
  }
  return host_.cancelled == nullptr || !host_.cancelled->load(std::memory_order_relaxed);
}

void Session::cancel() { throw Stop{.kind = Stop::Kind::Cancelled, .message = "cancelled"}; }

Session::Work::Work(Session& session, StringRef name)
    : session_(session), isOutermost_(session.workName_.empty()) {
  if (isOutermost_) session_.workName_ = name;
  reach(0);
}

Session::Work::~Work() {
  if (isOutermost_) session_.workName_ = {};
}

}  // namespace oplens::exec
