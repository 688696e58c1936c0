#pragma once

#include <sys/types.h>

#include <cstdio>
#include <deque>
#include <string>
#include <vector>

#include "core/source/range.h"
#include "lsp/protocol/json.h"

namespace oplens::test {

using lsp::Json;

/// Talks to a real server process. If the server stays silent too long, the test fails.
class Client {
 public:
  /// A path, or a name on PATH, and its arguments.
  struct Command {
    std::vector<std::string> words;

    static Command oplens();
  };

  /// Starts the server and sends nothing.
  Client() : Client(Command::oplens()) {}
  explicit Client(Command command);
  /// Also initializes it.
  explicit Client(const Json& capabilities, const std::string& folder = {},
                  Command command = Command::oplens());
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  void sendBytes(StringRef bytes);
  void send(StringRef content);
  void notify(const std::string& method, const Json& params = Json::object());
  /// Gives its id.
  int start(const std::string& method, const Json& params = Json::object());

  /// The first message not yet taken that matches.
  Json take(function_ref<bool(const Json&)> matches);
  Json takeResponse(const Json& id);
  /// A notification or a request from the server.
  Json takeCall(const std::string& method);
  /// The whole response.
  Json call(const std::string& method, const Json& params = Json::object());
  /// The result; an error fails the test.
  Json request(const std::string& method, const Json& params = Json::object());
  /// A `textDocument/` request.
  Json ask(const std::string& method, const std::string& uri, Json params = Json::object());

  // These give the diagnostics of that version.
  Json open(const std::string& uri, const std::string& text);
  Json edit(const std::string& uri, int version, const Json& changes);
  Json diagnostics(const std::string& uri, int version);

  /// Closes the server's input and gives its exit status.
  int finish();
  pid_t pid() const { return pid_; }
  const Json& capabilities() const { return capabilities_; }

 private:
  pid_t pid_ = 0;
  std::FILE* in_ = nullptr;
  std::FILE* out_ = nullptr;
  std::deque<Json> untaken_;
  Json capabilities_;
  int lastId_ = 0;
};

/// Of the needle's first occurrence, in UTF-16 units.
Json positionOf(StringRef text, StringRef needle);
Json rangeOf(StringRef text, StringRef needle);
/// Applies `TextEdit`s.
std::string applied(StringRef text, const Json& edits);
/// The item of a list that has this value at this path; if there is none, the test fails.
Json itemWith(const Json& items, StringRef path, const Json& value);

}  // namespace oplens::test
