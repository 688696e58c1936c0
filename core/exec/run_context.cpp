#include "core/exec/run_context.h"

#include "core/exec/values/value_text.h"

namespace oplens::exec {
namespace {

constexpr std::chrono::milliseconds kReportPeriod(100);
constexpr int64_t kElementsPerStep = 16;

}  // namespace

RunContext::RunContext(const Request& request, const Host& host, Outcome& outcome)
    : request_(request),
      host_(host),
      outcome_(outcome),
      budget_(std::make_shared<MemoryBudget>(MemoryBudget{.limit = request.memoryLimit})) {}

void RunContext::startCall(const CallLimits& limits) {
  limits_ = limits;
  steps_ = 0;
  start_ = Clock::now();
}

void RunContext::refuseMoreSteps() const {
  throw Stop{.kind = Stop::Kind::Limit,
             .message = formatted("it takes more than {0} steps", limits_.steps)};
}

View RunContext::allocate(ScalarType element, ArrayRef<int64_t> shape, Range where) const {
  for (const int64_t size : shape) {
    if (size < 0) undefinedBehaviour(where, formatted("the size {0} is negative", size));
  }
  if (std::optional<View> view = View::allocate(budget_, element, shape)) {
    spend(view->count() / kElementsPerStep);
    if (writer) view->buffer->keepStamps(writer);
    return std::move(*view);
  }
  auto bytes = static_cast<double>(bytesOf(element));
  for (const int64_t size : shape) bytes *= static_cast<double>(size);
  budget_->refuse(where, valueTypeText({.element = element, .shape = Indices(shape)}), bytes);
}

View RunContext::allocateUninitialised(ScalarType element, ArrayRef<int64_t> shape,
                                       Range where) const {
  View view = allocate(element, shape, where);
  view.setOrigin({Cause::Uninitialised, where});
  return view;
}

View RunContext::cellWith(const Scalar& value, Range where) const {
  View cell = allocate(value.type, {}, where);
  cell.store(0, value);
  return cell;
}

View RunContext::copyOf(const View& view, Range where) const {
  if (view.lanes != 1) return copyOf(view.withLanes(view.lanes), where).asVectors(1);
  View copy = allocate(view.element, view.shape, where);
  copy.copyFrom(view);
  return copy;
}

void RunContext::print(StringRef text, Range where) {
  if (isSilent) return;
  if (host_.print) return host_.print(text);
  budget_->require(text.size(), where, "the printed text");
  outcome_.printed += text;
}

double RunContext::secondsSinceStart() const {
  if (request_.stopsClock) return 0;
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

bool RunContext::keepGoing() {
  if (host_.progress && Clock::now() - lastReport_ >= kReportPeriod) {
    host_.progress(workName_.empty() ? "running" : workName_, workName_.empty() ? 0 : done_);
    lastReport_ = Clock::now();
  }
  if (limits_.deadline && Clock::now() > *limits_.deadline) return false;
  return host_.cancelled == nullptr || !host_.cancelled->load(std::memory_order_relaxed);
}

void RunContext::cancel() { throw Stop{.kind = Stop::Kind::Cancelled, .message = "cancelled"}; }

RunContext::Work::Work(RunContext& context, StringRef name)
    : context_(context), isOutermost_(context.workName_.empty()) {
  if (isOutermost_) context_.workName_ = name;
  reach(0);
}

RunContext::Work::~Work() {
  if (isOutermost_) context_.workName_ = {};
}

}  // namespace oplens::exec
