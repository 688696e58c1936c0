#include "core/exec/prepared_call.h"

#include <new>
#include <utility>

#include <llvm/Support/thread.h>

#include "core/exec/run_context.h"
#include "core/exec/subjects/subjects.h"

namespace oplens::exec {
namespace {

/// Room for the deepest nesting that the interpreter allows, even under a sanitizer. Only the
/// pages that a run touches are ever made.
constexpr unsigned kStackBytes = 256U << 20;

thread_local bool isOnLargeStack = false;

}  // namespace

struct PreparedCall::State {
  State(Subject subject, Request request, Host host)
      : subject(std::move(subject)), request(std::move(request)), host(std::move(host)) {}

  Outcome run(const CallLimits& limits, function_ref<void(Callee&)> work) {
    onLargeStack([&] {
      context.startCall(limits);
      try {
        if (!callee) {
          callee = subject.op != nullptr ? prepareIr(context, subject)
                                         : prepareDefinition(context, subject);
        }
        work(*callee);
      } catch (Stop& stop) {
        outcome.stop = std::move(stop);
      } catch (const std::bad_alloc&) {
        outcome.stop = Stop{.kind = Stop::Kind::Limit, .message = "this machine is out of memory"};
      }
    });
    outcome.peakBytes = context.budget()->peak;
    outcome.steps = context.steps();
    return std::exchange(outcome, {});
  }

  const Subject subject;
  const Request request;
  const Host host;
  Outcome outcome;
  RunContext context{request, host, outcome};
  std::unique_ptr<Callee> callee;
};

PreparedCall::PreparedCall(Subject subject, Request request, Host host)
    : state_(std::make_unique<State>(std::move(subject), std::move(request), std::move(host))) {}

PreparedCall::~PreparedCall() = default;

Outcome PreparedCall::call(ArrayRef<View> arguments, const CallLimits& limits) {
  return state_->run(limits, [&](Callee& callee) { callee.call(arguments); });
}

Outcome PreparedCall::callAsRequested() {
  return state_->run({}, [&](Callee& callee) {
    callee.callAsRequested();
    if (!state_->request.isDryRun) compareWithExpected(state_->context);
  });
}

void onLargeStack(function_ref<void()> work) {
  if (isOnLargeStack) return work();
  llvm::thread(std::optional(kStackBytes), [&] {
    isOnLargeStack = true;
    work();
  }).join();
}

}  // namespace oplens::exec
