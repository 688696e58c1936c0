#include "lsp/protocol/jobs.h"

#include <algorithm>
#include <utility>

namespace oplens::lsp {

constexpr std::chrono::milliseconds kReportInterval{100};

Progress::Progress(Connection& connection, std::string title, Json token, CancelFlag cancelled)
    : connection_(connection),
      title_(std::move(title)),
      token_(std::move(token)),
      cancelled_(std::move(cancelled)) {}

void Progress::begin() {
  const std::scoped_lock lock(mutex_);
  hasBegun_ = true;
  send({{"kind", "begin"}, {"title", title_}, {"percentage", percentage_}, {"cancellable", true}});
  if (hasFinished_) send({{"kind", "end"}});
}

void Progress::report(double fraction) {
  const std::scoped_lock lock(mutex_);
  if (!hasBegun_ || std::chrono::steady_clock::now() - lastSent_ < kReportInterval) return;
  // The protocol wants a percentage that never falls.
  percentage_ = std::clamp(static_cast<int>(fraction * 100), percentage_, 100);
  send({{"kind", "report"}, {"percentage", percentage_}, {"cancellable", true}});
}

void Progress::finish() {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(hasFinished_, true) && hasBegun_) send({{"kind", "end"}});
}

void Progress::send(Json value) {
  lastSent_ = std::chrono::steady_clock::now();
  connection_.logFailure("progress", [&] {
    connection_.notify("$/progress", {{"token", token_}, {"value", std::move(value)}});
  });
}

void Jobs::start(const Message& request, Job job, bool mayCreateToken) {
  running_.remove_if([](const Running& running) {
    return !running.done.valid() ||
           running.done.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });

  const Json& offered = lookUp(request.params, "workDoneToken");
  const bool isOffered = offered.is_string() || offered.is_number_integer();
  const bool isCreated = !isOffered && mayCreateToken && !job.title.empty();
  Json token = isOffered ? offered : Json();
  if (isCreated) token = formatted("oplens-{0}", ++tokenCount_);
  const auto progress =
      std::make_shared<Progress>(connection_, job.title, token, request.cancelled);

  auto work = [&connection = connection_, request, run = std::move(job.run), progress,
               isOffered]() mutable {
    // A future keeps its function until it is collected, and this one may hold a large text.
    const std::function<Json(Progress&)> owned = std::move(run);
    if (isOffered) progress->begin();
    // The client's own token is valid only until the response.
    connection.respond(request, [&] { return owned(*progress); }, [&] { progress->finish(); });
  };
  if (isCreated) {
    connection_.request("window/workDoneProgress/create", {{"token", token}},
                        [progress] { progress->begin(); });
  }
  try {
    running_.push_back({progress});
    running_.back().done = std::async(std::launch::async, std::move(work));
  } catch (const std::exception&) {
    progress->finish();
    throw;
  }
}

void Jobs::cancel(const Json& progressToken) {
  if (progressToken.is_null()) return;
  for (const Running& running : running_) {
    if (running.progress->token() == progressToken) running.progress->cancelled() = true;
  }
}

void Jobs::cancelAll() {
  for (const Running& running : running_) running.progress->cancelled() = true;
  running_.clear();
}

}  // namespace oplens::lsp
