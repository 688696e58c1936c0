#include "tests/lsp/client.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>

#include "lsp/protocol/framing.h"
#include "lsp/protocol/positions.h"
#include "lsp/protocol/uri.h"
#include "tests/support/project.h"

namespace oplens::test {

constexpr int kPatienceMilliseconds = 60'000;

Client::Command Client::Command::oplens() { return {{oplensBinary(), "lsp"}}; }

Client::Client(Command command) {
  std::signal(SIGPIPE, SIG_IGN);
  std::array<int, 2> toServer{};
  std::array<int, 2> fromServer{};
  if (pipe2(toServer.data(), O_CLOEXEC) != 0 || pipe2(fromServer.data(), O_CLOEXEC) != 0) {
    throw std::runtime_error("cannot make a pipe");
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, toServer[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fromServer[1], STDOUT_FILENO);
  std::vector<char*> arguments(command.words.size() + 1);
  llvm::transform(command.words, arguments.begin(), [](std::string& word) { return word.data(); });
  const int error = posix_spawnp(&pid_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(toServer[0]);
  close(fromServer[1]);
  if (error != 0) throw std::runtime_error("cannot start " + command.words[0]);
  out_ = fdopen(toServer[1], "w");
  in_ = fdopen(fromServer[0], "r");
  // So that `poll` sees all that is unread.
  std::setvbuf(in_, nullptr, _IONBF, 0);
}

Client::Client(const Json& capabilities, const std::string& folder, Command command)
    : Client(std::move(command)) {
  const Json root = folder.empty() ? Json() : Json(lsp::uriOfPath(folder));
  capabilities_ = request(
      "initialize",
      {{"processId", nullptr}, {"rootUri", root}, {"capabilities", capabilities}})["capabilities"];
  notify("initialized");
}

Client::~Client() {
  if (out_ != nullptr) {
    kill(pid_, SIGKILL);
    finish();
  }
  std::fclose(in_);
}

int Client::finish() {
  std::fclose(out_);
  out_ = nullptr;
  int status = 0;
  waitpid(pid_, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void Client::sendBytes(StringRef bytes) {
  std::fwrite(bytes.data(), 1, bytes.size(), out_);
  std::fflush(out_);
}

void Client::send(StringRef content) { lsp::writeFrame(out_, content); }

void Client::notify(const std::string& method, const Json& params) {
  send(Json{{"jsonrpc", "2.0"}, {"method", method}, {"params", params}}.dump());
}

int Client::start(const std::string& method, const Json& params) {
  send(Json{{"jsonrpc", "2.0"}, {"id", ++lastId_}, {"method", method}, {"params", params}}.dump());
  return lastId_;
}

Json Client::take(function_ref<bool(const Json&)> matches) {
  for (size_t position = 0;; ++position) {
    if (position == untaken_.size()) {
      pollfd readable{.fd = fileno(in_), .events = POLLIN};
      if (poll(&readable, 1, kPatienceMilliseconds) != 1) throw std::runtime_error("no answer");
      const auto frame = lsp::readFrame(in_);
      if (!frame || !*frame) throw std::runtime_error("the server ended or wrote no frame");
      untaken_.push_back(Json::parse((*frame)->content));
    }
    if (matches(untaken_[position])) {
      Json message = std::move(untaken_[position]);
      untaken_.erase(untaken_.begin() + static_cast<ptrdiff_t>(position));
      return message;
    }
  }
}

Json Client::takeResponse(const Json& id) {
  return take(
      [&](const Json& message) { return !message.contains("method") && message["id"] == id; });
}

Json Client::takeCall(const std::string& method) {
  return take([&](const Json& message) { return lsp::lookUp(message, "method") == method; });
}

Json Client::call(const std::string& method, const Json& params) {
  return takeResponse(start(method, params));
}

Json Client::request(const std::string& method, const Json& params) {
  Json response = call(method, params);
  if (!response.contains("result")) throw std::runtime_error(method + ": " + response.dump());
  return std::move(response["result"]);
}

Json Client::ask(const std::string& method, const std::string& uri, Json params) {
  params["textDocument"]["uri"] = uri;
  return request("textDocument/" + method, params);
}

Json Client::open(const std::string& uri, const std::string& text) {
  const std::string language = StringRef(uri).rsplit('.').second.str();
  notify(
      "textDocument/didOpen",
      {{"textDocument", {{"uri", uri}, {"languageId", language}, {"version", 1}, {"text", text}}}});
  return diagnostics(uri, 1);
}

Json Client::edit(const std::string& uri, int version, const Json& changes) {
  notify("textDocument/didChange",
         {{"textDocument", {{"uri", uri}, {"version", version}}},
          {"contentChanges", changes.is_array() ? changes : Json::array({changes})}});
  return diagnostics(uri, version);
}

Json Client::diagnostics(const std::string& uri, int version) {
  return take([&](const Json& message) {
    return lsp::lookUp(message, "method") == "textDocument/publishDiagnostics" &&
           lsp::lookUp(message, "params.uri") == uri &&
           lsp::lookUp(message, "params.version") == version;
  })["params"]["diagnostics"];
}

Json rangeOf(StringRef text, StringRef needle) {
  if (!text.contains(needle)) throw std::runtime_error("no " + needle.str() + " in the text");
  return lsp::Positions(text, ColumnUnit::Utf16)
      .encode(Range::at(text.find(needle), needle.size()));
}

Json positionOf(StringRef text, StringRef needle) { return rangeOf(text, needle)["start"]; }

std::string applied(StringRef text, const Json& edits) {
  const lsp::Positions positions(text, ColumnUnit::Utf16);
  std::vector<Edit> decoded;
  for (const Json& edit : edits) decoded.push_back({positions.rangeAt(edit), edit["newText"]});
  return applyEdits(text, decoded);
}

Json itemWith(const Json& items, StringRef path, const Json& value) {
  for (const Json& item : items) {
    if (lsp::lookUp(item, path) == value) return item;
  }
  throw std::runtime_error("no " + value.dump() + " in " + items.dump());
}

}  // namespace oplens::test
