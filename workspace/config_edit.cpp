#include "workspace/config_edit.h"

#include <utility>
#include <vector>

#include <llvm/ADT/StringExtras.h>

#include "core/source/edit.h"
#include "core/source/text.h"
#include "workspace/config_reader.h"

namespace oplens::workspace {
namespace {

using Paths = std::vector<std::string>;

std::string yamlItems(const Paths& paths, StringRef separator = ", ") {
  Paths items;
  for (const std::string& path : paths) items.push_back(yamlScalar(path));
  return llvm::join(items, separator);
}

/// `files: [a, b]` and `include: [c]`, without an empty one.
Paths entriesFor(const DialectPaths& paths) {
  Paths entries;
  if (!paths.files.empty()) entries.push_back("files: [" + yamlItems(paths.files) + "]");
  if (!paths.include.empty()) entries.push_back("include: [" + yamlItems(paths.include) + "]");
  return entries;
}

struct KeyAndValue {
  ConfigNode key;
  ConfigNode value;
};

std::optional<KeyAndValue> findEntry(const ConfigNode& mapping, StringRef name) {
  std::optional<KeyAndValue> found;
  mapping.forEachEntry([&](const ConfigNode& key, const ConfigNode& value) {
    if (key.text() == name) found = {key, value};
  });
  return found;
}

/// New items go first in their list or mapping, since yaml-cpp tells only where things start.
class ConfigEditor {
 public:
  explicit ConfigEditor(StringRef text) : text_(text), lineBreak_(lineBreakOf(text)) {}

  /// One entry, in both of YAML's styles.
  std::string add(const ConfigNode& root, const std::string& inFlow, StringRef inBlock) {
    isFlow(root) ? addInFlow(root, inFlow) : append(root, inBlock);
    return applyEdits(text_, std::move(edits_));
  }

  std::string edit(const ConfigNode& root, const DialectPaths& added) {
    const std::string inFlow = "{" + llvm::join(entriesFor(added), ", ") + "}";
    const std::optional<KeyAndValue> dialects = findEntry(root, "dialects");
    if (!dialects) return add(root, "dialects: " + inFlow, dialectsKeyFor(added));
    if (dialects->value.isEmpty()) {
      if (!added.empty()) fill(dialects->key, inFlow);
    } else {
      const DialectPaths left{addItems(dialects->value, "files", added.files),
                              addItems(dialects->value, "include", added.include)};
      if (!left.empty()) addEntries(dialects->value, entriesFor(left));
    }
    return applyEdits(text_, std::move(edits_));
  }

 private:
  StringRef from(const ConfigNode& node) const { return text_.substr(node.range().begin); }
  bool isFlow(const ConfigNode& node) const {
    return !node.isEmpty() && (from(node).starts_with("{") || from(node).starts_with("["));
  }
  std::string indentOf(const ConfigNode& node) const {
    return std::string(node.range().begin - lineAt(text_, node.range().begin).begin, ' ');
  }
  void insert(size_t offset, StringRef text) {
    edits_.push_back(Edit::insert(offset, withLineBreaks(text, lineBreak_)));
  }

  void append(const ConfigNode& root, StringRef lines) {
    const size_t marker = text_.find("\n...");
    const size_t end = marker == StringRef::npos ? text_.size() : marker + 1;
    std::string block = end == 0 || StringRef("\r\n").contains(text_[end - 1]) ? "" : "\n";
    for (const StringRef line : llvm::split(lines.rtrim(), '\n')) {
      block += (root.isEmpty() ? "" : indentOf(root)) + line.str() + "\n";
    }
    insert(end, block);
  }

  void fill(const ConfigNode& key, StringRef value) {
    insert(key.range().begin + from(key).find(':') + 1, " " + value.str());
  }

  void addEntries(const ConfigNode& mapping, const Paths& entries) {
    if (isFlow(mapping)) return addInFlow(mapping, llvm::join(entries, ", "));
    const std::string next = "\n" + indentOf(mapping);
    insert(mapping.range().begin, llvm::join(entries, next) + next);
  }

  void addInFlow(const ConfigNode& collection, const std::string& items) {
    const StringRef inner = from(collection).drop_front().ltrim();
    const bool isBare = inner.starts_with("]") || inner.starts_with("}");
    insert(collection.range().begin + 1, isBare ? items : items + ", ");
  }

  /// Gives the paths back if the mapping lacks the key.
  Paths addItems(const ConfigNode& mapping, StringRef key, const Paths& paths) {
    const std::optional<KeyAndValue> entry = findEntry(mapping, key);
    if (!entry || paths.empty()) return paths;
    const ConfigNode& list = entry->value;
    if (list.isEmpty()) {
      fill(entry->key, "[" + yamlItems(paths) + "]");
    } else if (list.isScalar()) {
      const bool isQuoted = from(list).starts_with("\"") || from(list).starts_with("'");
      insert(list.range().begin, "[" + yamlItems(paths) + ", ");
      insert(list.range().begin + list.text().size() + (isQuoted ? 2 : 0), "]");
    } else if (isFlow(list)) {
      addInFlow(list, yamlItems(paths));
    } else {
      const std::string next = "\n" + indentOf(list);
      insert(list.range().begin, "- " + yamlItems(paths, next + "- ") + next);
    }
    return {};
  }

  StringRef text_;
  StringRef lineBreak_;
  std::vector<Edit> edits_;
};

/// Nothing if the text is no sound YAML.
std::optional<Paths> keysIn(StringRef text) {
  Paths keys;
  const auto problem = readConfigText(text, [&](const ConfigNode& root) {
    root.forEachEntry(
        [&](const ConfigNode& key, const ConfigNode&) { keys.push_back(key.text()); });
  });
  return problem ? std::nullopt : std::optional(keys);
}

/// Nothing if the text has no `dialects` key, or is no sound YAML.
std::optional<DialectPaths> dialectPathsIn(StringRef text) {
  std::optional<DialectPaths> paths;
  const auto problem = readConfigText(text, [&](const ConfigNode& root) {
    const std::optional<KeyAndValue> dialects = findEntry(root, "dialects");
    if (!dialects) return;
    const auto listOf = [&](StringRef key) {
      const std::optional<KeyAndValue> entry = findEntry(dialects->value, key);
      return entry ? entry->value.textList() : Paths();
    };
    paths = {listOf("files"), listOf("include")};
  });
  return problem ? std::nullopt : paths;
}

}  // namespace

std::string yamlScalar(StringRef text) {
  const auto isPlain = [](char c) { return llvm::isAlnum(c) || StringRef("_./*-").contains(c); };
  if (llvm::all_of(text, isPlain) && !StringRef("*-").contains(text.front()) &&
      !text.equals_insensitive("null")) {
    return text.str();
  }
  return "'" + llvm::join(llvm::split(text, '\''), "''") + "'";
}

bool hasKey(StringRef text, StringRef key) {
  text.consume_front(kByteOrderMark);
  return llvm::is_contained(keysIn(text).value_or(Paths()), key);
}

std::optional<std::string> withKey(StringRef text, StringRef key, StringRef inFlow,
                                   StringRef inBlock) {
  const StringRef mark = text.consume_front(kByteOrderMark) ? StringRef(kByteOrderMark) : "";
  const std::string entry = formatted("{0}: {1}", key, inFlow);
  const std::string lines = inBlock.empty() ? entry : formatted("{0}:\n{1}", key, inBlock);
  std::string edited;
  readConfigText(
      text, [&](const ConfigNode& root) { edited = ConfigEditor(text).add(root, entry, lines); });

  const std::optional<Paths> before = keysIn(text);
  const std::optional<Paths> after = keysIn(edited);
  if (!before || !after || after->size() != before->size() + 1 ||
      !llvm::is_contained(*after, key)) {
    return std::nullopt;
  }
  return mark.str() + edited;
}

std::string dialectsKeyFor(const DialectPaths& paths) {
  return paths.empty() ? "dialects: {}\n"
                       : "dialects:\n  " + llvm::join(entriesFor(paths), "\n  ") + "\n";
}

std::optional<std::string> withDialectPaths(StringRef text, const DialectPaths& added) {
  const StringRef mark = text.consume_front(kByteOrderMark) ? StringRef(kByteOrderMark) : "";
  std::string edited;
  readConfigText(text,
                 [&](const ConfigNode& root) { edited = ConfigEditor(text).edit(root, added); });

  DialectPaths wanted = added;
  if (const std::optional<DialectPaths> before = dialectPathsIn(text)) {
    llvm::append_range(wanted.files, before->files);
    llvm::append_range(wanted.include, before->include);
  }
  const std::optional<DialectPaths> after = dialectPathsIn(edited);
  if (!after || after->files != wanted.files || after->include != wanted.include)
    return std::nullopt;
  return mark.str() + edited;
}

}  // namespace oplens::workspace
