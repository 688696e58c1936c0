#include "lsp/protocol/connection.h"

#include <new>
#include <utility>

#include <llvm/ADT/ScopeExit.h>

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

StringRef reasonOf(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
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
  for (bool goesOn = true; goesOn;) logFailure("reading", [&] { goesOn = readOne(in); });
  const std::scoped_lock lock(mutex_);
  hasEnded_ = true;
  arrived_.notify_one();
}

bool Connection::readOne(std::FILE* in) {
  const std::optional<Result<Frame>> read = readFrame(in);
  if (!read) return false;
  if (!*read) {
    sendError(nullptr, ErrorCode::ParseError, read->error().message);
    return true;
  }
  const Frame& frame = **read;
  try {
    if (!frame.isWhole) throw std::bad_alloc();
    if (std::optional<Json> message = parseJson(frame.content)) return accept(std::move(*message));
    sendError(nullptr, ErrorCode::ParseError, "the message is not valid JSON");
  } catch (const std::bad_alloc&) {
    reportLoss(StringRef(frame.content).take_front(kFrameStartBytes));
  }
  return true;
}

void Connection::reportLoss(StringRef start) {
  if (!start.contains(R"("textDocument/didOpen")")) enqueue({kLostMessage});
  notify("window/showMessage",
         {{"type", MessageType::Error},
          {"message", "oplens ran out of memory while reading a document from the editor."}});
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
  enqueue(std::move(accepted));
  return true;
}

void Connection::enqueue(Message message) {
  const std::scoped_lock lock(mutex_);
  if (message.isRequest()) {
    message.cancelled = std::make_shared<std::atomic<bool>>(false);
    unanswered_[message.id] = message.cancelled;
  }
  waiting_.push_back(std::move(message));
  arrived_.notify_one();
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

bool Connection::isWaiting(StringRef method) {
  const std::scoped_lock lock(mutex_);
  return llvm::any_of(waiting_, [&](const Message& message) { return message.method == method; });
}

void Connection::respond(const Message& request, function_ref<Json()> compute,
                         function_ref<void()> beforeSending) {
  const auto resultOrThrow = [&] {
    const auto atEnd = llvm::make_scope_exit([&] {
      if (beforeSending) beforeSending();
    });
    Json result = *request.cancelled ? Json() : compute();
    if (*request.cancelled) throw RequestError(ErrorCode::RequestCancelled, "cancelled");
    return result;
  };
  logFailure(request.method, [&] {
    try {
      Json result = resultOrThrow();
      send({{"id", request.id}, {"result", std::move(result)}});
    } catch (const RequestError& error) {
      sendError(request.id, error.code(), error.what());
    } catch (const std::exception& error) {
      sendError(request.id, ErrorCode::InternalError, reasonOf(error));
    }
  });
  const std::scoped_lock lock(mutex_);
  // The client may already have used the id again.
  const auto found = unanswered_.find(request.id);
  if (found != unanswered_.end() && found->second == request.cancelled) unanswered_.erase(found);
}

void Connection::logFailure(StringRef what, function_ref<void()> work) noexcept {
  try {
    work();
  } catch (const std::exception& error) {
    try {
      notify("window/logMessage", {{"type", MessageType::Error},
                                   {"message", formatted("{0}: {1}", what, reasonOf(error))}});
    } catch (const std::exception&) {
      std::fputs("oplens: error: out of memory\n", stderr);
    }
  }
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
