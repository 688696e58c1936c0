#include "workspace/config_reader.h"

#include <algorithm>

#include <llvm/ADT/StringSet.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include "core/source/text.h"
#include "workspace/content.h"

namespace oplens::workspace {

struct ConfigNode::Data {
  YAML::Node node;
  StringRef text;
  Range range;
};

namespace {

Offset offsetOf(const YAML::Mark& mark, StringRef text) {
  return std::min<size_t>(text.size(), std::max(mark.pos, 0));
}

/// A key with no value has no position of its own, so it takes `fallback`.
ConfigNode wrap(const YAML::Node& node, StringRef text, Range fallback) {
  const Range range = node.IsNull() ? fallback : Range::at(offsetOf(node.Mark(), text));
  return ConfigNode(std::make_shared<ConfigNode::Data>(ConfigNode::Data{node, text, range}));
}

std::string suggestion(StringRef word, ArrayRef<StringRef> choices) {
  if (const auto match = nearMatch(word, choices)) return formatted("did you mean '{0}'?", *match);
  return "expected " + quotedList(choices);
}

/// yaml-cpp would stop at the second document without a word.
std::optional<Problem> findSecondDocument(StringRef text, Offset firstContent) {
  const size_t marker = text.find("\n---", firstContent);
  if (marker == StringRef::npos) return std::nullopt;
  return Problem{Range::at(marker + 1, 3), "a configuration is one YAML document"};
}

}  // namespace

bool ConfigNode::isScalar() const { return data_->node.IsScalar(); }
bool ConfigNode::isMapping() const { return data_->node.IsMap(); }
bool ConfigNode::isEmpty() const { return data_->node.IsNull(); }
Range ConfigNode::range() const { return data_->range; }

void ConfigNode::fail(std::string message) const { throw Problem{range(), std::move(message)}; }

std::string ConfigNode::text() const {
  if (!isScalar()) fail("expected a single value here");
  // yaml-cpp takes the rest of the file for a string whose quote never closes.
  const StringRef written = data_->text.substr(range().begin);
  const bool quoted = written.starts_with("\"") || written.starts_with("'");
  if (quoted && !written.drop_front().contains(written.front())) fail("this quote never closes");
  return data_->node.Scalar();
}

int64_t ConfigNode::integer(int64_t lowest, int64_t highest) const {
  int64_t value = 0;
  if (StringRef(text()).getAsInteger(10, value) || value < lowest || value > highest) {
    fail(formatted("expected a whole number from {0} to {1}", lowest, highest));
  }
  return value;
}

bool ConfigNode::boolean() const { return choice({"false", "true"}) == 1; }

size_t ConfigNode::choice(ArrayRef<StringRef> choices) const {
  const std::string value = text();
  const auto* found = llvm::find(choices, value);
  if (found == choices.end()) {
    fail(formatted("unknown value '{0}'; {1}", value, suggestion(value, choices)));
  }
  return found - choices.begin();
}

std::vector<ConfigNode> ConfigNode::list() const {
  if (isScalar()) return {*this};
  if (isMapping()) fail("expected a list here");
  std::vector<ConfigNode> items;
  for (const YAML::Node& item : data_->node) items.push_back(wrap(item, data_->text, range()));
  return items;
}

std::vector<std::string> ConfigNode::textList() const {
  std::vector<std::string> texts;
  for (const ConfigNode& item : list()) texts.push_back(item.text());
  return texts;
}

void ConfigNode::forEachEntry(
    function_ref<void(const ConfigNode& key, const ConfigNode& value)> visit) const {
  if (!isMapping() && !isEmpty()) fail("expected 'key: value' entries here");
  llvm::StringSet<> seen;
  for (const auto& entry : data_->node) {
    const ConfigNode key = wrap(entry.first, data_->text, range());
    if (!seen.insert(key.text()).second) key.fail(formatted("'{0}' is given twice", key.text()));
    visit(key, wrap(entry.second, data_->text, key.range()));
  }
}

void ConfigNode::readKeys(const std::vector<ConfigKey>& keys) const {
  SmallVector<StringRef> choices;
  for (const ConfigKey& key : keys) choices.push_back(key.name);
  std::vector<std::optional<ConfigNode>> values(keys.size());
  forEachEntry([&](const ConfigNode& key, const ConfigNode& value) {
    const std::string name = key.text();
    const auto* found = llvm::find(choices, name);
    if (found == choices.end()) {
      key.fail(formatted("unknown key '{0}'; {1}", name, suggestion(name, choices)));
    }
    values[found - choices.begin()] = value;
  });
  for (const auto& [key, value] : llvm::zip_equal(keys, values)) {
    if (value) key.read(*value);
  }
}

std::optional<Problem> readConfigText(StringRef text, function_ref<void(const ConfigNode&)> read) {
  if (std::optional<Problem> problem = encodingProblem(text)) return problem;
  if (text.contains('\0')) return Problem{Range::at(text.find('\0')), "YAML cannot hold a NUL"};
  // yaml-cpp does not take a lone CR for a line break.
  std::string lines = text.str();
  if (!text.contains('\n')) std::ranges::replace(lines, '\r', '\n');
  try {
    const ConfigNode root = wrap(YAML::Load(lines), text, {});
    read(root);
    return findSecondDocument(lines, root.isEmpty() ? text.size() : root.range().begin);
  } catch (const YAML::DeepRecursion& error) {
    return Problem{Range::at(offsetOf(error.mark, text)), "the YAML nests too deeply"};
  } catch (const YAML::Exception& error) {
    const Offset offset = offsetOf(error.mark, text);
    const bool isAlias =
        text.substr(offset).starts_with("*") || error.msg == YAML::ErrorMsg::ALIAS_NOT_FOUND;
    return Problem{Range::at(offset), isAlias ? "a pattern that starts with '*' needs quotes"
                                              : "this is not valid YAML: " + error.msg};
  } catch (const Problem& problem) {
    return problem;
  }
}

}  // namespace oplens::workspace
