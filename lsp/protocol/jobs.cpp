#include "lsp/protocol/jobs.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/ScopeExit.h>

namespace oplens::lsp {

constexpr std::chrono::milliseconds kReportInterval{100};

Progress::Progress(Connection& connection, std::string title, Json token,
                   std::shared_ptr<std::atomic<bool>> isUsable, CancelFlag cancelled)
    : connection_(connection),
      title_(std::move(title)),
      token_(std::move(token)),
      isUsable_(std::move(isUsable)),
      cancelled_(std::move(cancelled)) {}

void Progress::report(double fraction) {
  const auto now = std::chrono::steady_clock::now();
  if (!*isUsable_ || (hasBegun_ && now - lastSent_ < kReportInterval)) return;
  // The protocol wants a percentage that never falls.
  percentage_ = std::clamp(static_cast<int>(fraction * 100), percentage_, 100);
  Json value{
      {"kind", hasBegun_ ? "report" : "begin"}, {"percentage", percentage_}, {"cancellable", true}};
  if (!hasBegun_) value["title"] = title_;
  send(std::move(value));
  hasBegun_ = true;
  lastSent_ = now;
}

void Progress::finish() {
  if (hasBegun_) send({{"kind", "end"}});
}

void Progress::send(Json value) {
  connection_.notify("$/progress", {{"token", token_}, {"value", std::move(value)}});
}

void Jobs::start(Message request, Job job, bool mayCreateToken) {
  running_.remove_if([](const Running& running) {
    return running.done.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });

  const Json& offered = lookUp(request.params, "workDoneToken");
  Json token = offered.is_string() || offered.is_number_integer() ? offered : Json();
  const auto isUsable = std::make_shared<std::atomic<bool>>(!token.is_null());
  if (token.is_null() && mayCreateToken && !job.title.empty()) {
    token = formatted("oplens-{0}", ++tokenCount_);
    connection_.request("window/workDoneProgress/create", {{"token", token}},
                        [isUsable] { *isUsable = true; });
  }

  const CancelFlag cancelled = request.cancelled;
  Progress progress(connection_, job.title, token, isUsable, cancelled);
  auto work = [&connection = connection_, request = std::move(request), run = std::move(job.run),
               progress = std::move(progress)]() mutable {
    // A future keeps its function until it is collected, and this one may hold a large text.
    const std::function<Json(Progress&)> owned = std::move(run);
    connection.respond(request, [&] {
      const auto finish = llvm::make_scope_exit([&] { progress.finish(); });
      progress.report(0);
      return owned(progress);
    });
  };
  running_.push_back({token, cancelled, std::async(std::launch::async, std::move(work))});
}

void Jobs::cancel(const Json& progressToken) {
  for (const Running& running : running_) {
    if (!running.token.is_null() && running.token == progressToken) *running.cancelled = true;
  }
}

void Jobs::cancelAll() {
  for (const Running& running : running_) *running.cancelled = true;
  running_.clear();
}

}  // namespace oplens::lsp
