#include "lsp/protocol/connection.h"

#include <utility>

#include "core/source/limits.h"
#include "lsp/protocol/framing.h"

namespace oplens::lsp {
namespace {

bool isValidId(const Json& id) { return id.is_number_integer() || id.is_string(); }

bool nestsDeeperThan(const Json& value, unsigned depth) {
  return value.is_structured() && (depth == 0 || llvm::any_of(value, [&](const Json& item) {
                                     return nestsDeeperThan(item, depth - 1);
                                   }));
}

/// Empty if it is a well-formed request or notification.
StringRef flawOf(const Json& message) {
  if (!message.is_object()) return "a message must be an object";
  if (lookUp(message, "jsonrpc") != "2.0") return "'jsonrpc' must be \"2.0\"";
  if (!lookUp(message, "method").is_string()) return "'method' must be a string";
  if (message.contains("id") && !isValidId(message["id"])) {
    return "'id' must be an integer or a string";
  }
  // Copying and writing JSON both recurse.
  if (nestsDeeperThan(message, kMaxNesting)) return "the message is nested too deeply";
  return {};
}

Json call(StringRef method, Json params) {
  Json message{{"method", method.str()}};
  if (!params.is_null()) message["params"] = std::move(params);
  return message;
}

}  // namespace

Connection::Connection(std::FILE* in, std::FILE* out)
    : out_(out), reader_([this, in] { readAll(in); }) {}

Connection::~Connection() { reader_.join(); }

void Connection::readAll(std::FILE* in) {
  while (const std::optional<Result<std::string>> frame = readFrame(in)) {
    if (!*frame) {
      sendError(nullptr, ErrorCode::ParseError, frame->error().message);
      continue;
    }
    std::optional<Json> message = parseJson(**frame);
    if (!message) {
      sendError(nullptr, ErrorCode::ParseError, "the message is not valid JSON");
    } else if (!accept(std::move(*message))) {
      break;
    }
  }
  const std::scoped_lock lock(mutex_);
  hasEnded_ = true;
  arrived_.notify_one();
}

bool Connection::accept(Json message) {
  if (!message.contains("method") && (message.contains("result") || message.contains("error"))) {
    acceptResponse(message);
    return true;
  }
  if (const StringRef flaw = flawOf(message); !flaw.empty()) {
    const Json& id = lookUp(message, "id");
    sendError(isValidId(id) ? id : Json(), ErrorCode::InvalidRequest, flaw);
    return true;
  }
  Message accepted{stringAt(message, "method"), std::move(message["params"]), message["id"]};
  if (!accepted.isRequest() && accepted.method == "exit") return false;
  if (!accepted.isRequest() && accepted.method == "$/cancelRequest") {
    cancel(lookUp(accepted.params, "id"));
    return true;
  }
  const std::scoped_lock lock(mutex_);
  if (accepted.isRequest()) {
    accepted.cancelled = std::make_shared<std::atomic<bool>>(false);
    unanswered_[accepted.id] = accepted.cancelled;
  }
  waiting_.push_back(std::move(accepted));
  arrived_.notify_one();
  return true;
}

void Connection::acceptResponse(const Json& response) {
  const Json& id = lookUp(response, "id");
  if (!id.is_number_integer()) return;
  std::unique_lock lock(mutex_);
  const auto entry = awaited_.extract(id.get<int64_t>());
  lock.unlock();
  if (entry && !response.contains("error")) entry.mapped()();
}

void Connection::cancel(const Json& id) {
  if (!isValidId(id)) return;
  const std::scoped_lock lock(mutex_);
  if (const auto found = unanswered_.find(id); found != unanswered_.end()) *found->second = true;
}

std::optional<Message> Connection::receive() {
  std::unique_lock lock(mutex_);
  arrived_.wait(lock, [&] { return !waiting_.empty() || hasEnded_; });
  if (waiting_.empty()) return std::nullopt;
  Message message = std::move(waiting_.front());
  waiting_.pop_front();
  return message;
}

bool Connection::hasWaitingMessage() {
  const std::scoped_lock lock(mutex_);
  return !waiting_.empty();
}

bool Connection::isWaiting(StringRef method) {
  const std::scoped_lock lock(mutex_);
  return llvm::any_of(waiting_, [&](const Message& message) { return message.method == method; });
}

void Connection::respond(const Message& request, function_ref<Json()> compute) {
  try {
    Json result = *request.cancelled ? Json() : compute();
    if (*request.cancelled) throw RequestError(ErrorCode::RequestCancelled, "cancelled");
    send({{"id", request.id}, {"result", std::move(result)}});
  } catch (const RequestError& error) {
    sendError(request.id, error.code(), error.what());
  } catch (const std::exception& error) {
    sendError(request.id, ErrorCode::InternalError, error.what());
  }
  const std::scoped_lock lock(mutex_);
  // The client may already have used the id again.
  const auto found = unanswered_.find(request.id);
  if (found != unanswered_.end() && found->second == request.cancelled) unanswered_.erase(found);
}

void Connection::notify(StringRef method, Json params) { send(call(method, std::move(params))); }

void Connection::request(StringRef method, Json params, std::function<void()> onSuccess) {
  Json message = call(method, std::move(params));
  {
    const std::scoped_lock lock(mutex_);
    message["id"] = ++lastId_;
    if (onSuccess) awaited_[lastId_] = std::move(onSuccess);
  }
  send(std::move(message));
}

void Connection::sendError(const Json& id, ErrorCode code, StringRef text) {
  send({{"id", id}, {"error", {{"code", code}, {"message", text.str()}}}});
}

void Connection::send(Json message) {
  message["jsonrpc"] = "2.0";
  // Files on the disk and escapes in strings can hold bytes that are not UTF-8.
  const std::string content = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  const std::scoped_lock lock(outMutex_);
  writeFrame(out_, content);
}

}  // namespace oplens::lsp
