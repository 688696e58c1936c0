#include "formatter/spec/same_data.h"

#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <llvm/ADT/StringExtras.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include "core/source/text.h"
#include "core/spec/write/arrange.h"

namespace oplens::formatter {
namespace {

/// yaml-cpp gives the escapes `\_` and `\N` as lone Latin-1 bytes.
std::string withLatinEscapesMended(StringRef value) {
  std::string mended;
  while (!value.empty()) {
    const StringRef character = value.take_front(characterBytes(value));
    if (character == "\xA0" || character == "\x85") mended += '\xC2';
    mended += character;
    value = value.drop_front(character.size());
  }
  return mended;
}

/// Turns a document into a text that is the same for the same data. Working from events, it never
/// follows an alias, which could be cyclic.
class Fingerprinter : public YAML::EventHandler {
 public:
  std::string take() { return llvm::join(std::exchange(open_.front(), {}), ""); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override { add('~', ""); }
  void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t anchor) override {
    add('*', std::to_string(anchor));
  }
  void OnScalar(const YAML::Mark& /*mark*/, const std::string& tag, YAML::anchor_t /*anchor*/,
                const std::string& value) override {
    const auto tokens = spec::mapTokens(value);
    add('=', tagOf(tag) + (tokens ? llvm::join(*tokens, " ") : withLatinEscapesMended(value)));
  }
  void OnSequenceStart(const YAML::Mark& /*mark*/, const std::string& tag,
                       YAML::anchor_t /*anchor*/, YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({tagOf(tag)});
  }
  void OnSequenceEnd() override { add('[', llvm::join(close(), "")); }
  void OnMapStart(const YAML::Mark& /*mark*/, const std::string& tag, YAML::anchor_t /*anchor*/,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({tagOf(tag)});
  }
  void OnMapEnd() override {
    const std::vector<std::string> parts = close();
    std::vector<std::string> entries;
    for (size_t key = 1; key + 1 < parts.size(); key += 2) {
      entries.push_back(parts[key] + parts[key + 1]);
    }
    llvm::sort(entries);
    add('{', parts.front() + llvm::join(entries, ""));
  }

 private:
  /// `?` and `!` only tell a plain value from a quoted one.
  static std::string tagOf(const std::string& tag) { return (tag.size() > 1 ? tag : "") + " "; }

  void add(char kind, const std::string& content) {
    open_.back().push_back(kind + std::to_string(content.size()) + ":" + content);
  }
  std::vector<std::string> close() {
    std::vector<std::string> parts = std::move(open_.back());
    open_.pop_back();
    return parts;
  }

  std::vector<std::vector<std::string>> open_{1};
};

/// Stops at a document that it cannot read. The limit matters: on a stray comma, yaml-cpp finds
/// empty documents for ever.
std::vector<std::string> fingerprints(StringRef text, size_t limit) {
  text.consume_front(kByteOrderMark);
  std::istringstream stream(withLineBreaks(text, "\n"));
  YAML::Parser parser(stream);
  Fingerprinter fingerprinter;
  std::vector<std::string> documents;
  try {
    while (documents.size() < limit && parser.HandleNextDocument(fingerprinter)) {
      documents.push_back(fingerprinter.take());
    }
  } catch (const YAML::Exception&) {
    return documents;
  }
  return documents;
}

}  // namespace

std::optional<size_t> firstChangedDocument(StringRef before, StringRef after,
                                           size_t documentCount) {
  const std::vector<std::string> old = fingerprints(before, documentCount + 1);
  const std::vector<std::string> now = fingerprints(after, documentCount + 1);
  size_t same = 0;
  while (same < old.size() && same < now.size() && old[same] == now[same]) ++same;
  const bool allAgree = same == documentCount && old.size() == same && now.size() == same;
  return allAgree ? std::nullopt : std::optional(same);
}

}  // namespace oplens::formatter
