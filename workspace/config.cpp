#include "workspace/config.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "core/source/text.h"
#include "core/spec/check/names.h"
#include "workspace/config_reader.h"
#include "workspace/fork_config.h"

namespace oplens::workspace {
namespace {

class ConfigParser {
 public:
  ConfigParser(StringRef path, StringRef text, ArrayRef<StringRef> ruleNames)
      : folder_(llvm::sys::path::parent_path(path)), lines_(text), ruleNames_(ruleNames) {}

  Position positionOf(Range range) const {
    return lines_.positionOf(range.begin, ColumnUnit::Character);
  }

  void read(const ConfigNode& root, Config& config) const {
    using Node = const ConfigNode&;
    root.readKeys({
        {"llvm", [&](Node node) { config.target = readTarget(node); }},
        {"exclude", [&](Node node) { config.exclude = readExclusions(node); }},
        {"rules", [&](Node node) { config.levels = readLevels(node); }},
        {"max-width",
         [&](Node node) { config.maxWidth = node.integer(kLeastMaxWidth, kGreatestMaxWidth); }},
        {"specs",
         [&](Node node) {
           for (Node item : node.list()) config.specs.push_back(readSpecEntry(item));
         }},
        {"dialects", [&](Node node) { config.dialects = readDialects(node); }},
    });
  }

 private:
  static Release readTarget(const ConfigNode& node) {
    const std::vector<StringRef> names = targetNames();
    if (!llvm::is_contained(names, node.text()) && !isLaterRelease(node.text())) {
      node.fail(formatted("unknown release '{0}'; expected {1} to {2}, or main", node.text(),
                          nameOf(kOldestRelease), nameOf(kNewestRelease)));
    }
    return *parseRelease(node.text());
  }

  static std::string readPattern(const ConfigNode& node) {
    std::string pattern = node.text();
    if (pattern.empty()) node.fail("expected a path or a pattern");
    return pattern;
  }

  std::vector<Glob> readExclusions(const ConfigNode& node) const {
    std::vector<Glob> globs;
    for (const ConfigNode& item : node.list()) {
      const std::string pattern = readPattern(item);
      if (pattern.starts_with('!')) item.fail("a pattern cannot be negated with '!'");
      // As in .gitignore, a bare name applies at any depth and a leading / means this folder.
      const bool bare = !StringRef(pattern).rtrim('/').contains('/');
      globs.emplace_back(folder_, (bare ? "**/" : "./") + pattern);
    }
    return globs;
  }

  RuleLevels readLevels(const ConfigNode& node) const {
    RuleLevels levels;
    node.forEachEntry([&](const ConfigNode& key, const ConfigNode& value) {
      const std::string rule = key.text();
      if (!llvm::is_contained(ruleNames_, rule)) key.fail(unknownName("rule", rule, ruleNames_));
      levels[rule] = static_cast<RuleLevel>(value.choice({"off", "warning", "error"}));
    });
    return levels;
  }

  ConfiguredPath readPath(const ConfigNode& node) const {
    const std::string pattern = readPattern(node);
    return {pattern, Glob(folder_, pattern), positionOf(node.range())};
  }

  DialectsKey readDialects(const ConfigNode& mapping) const {
    using Node = const ConfigNode&;
    DialectsKey key{positionOf(mapping.range())};
    mapping.readKeys({
        {"files",
         [&](Node node) {
           for (Node pattern : node.list()) key.files.push_back(readPath(pattern));
         }},
        {"include",
         [&](Node node) {
           for (Node folder : node.list()) {
             key.include.push_back(readPath(folder));
             if (key.include.back().glob.hasWildcard())
               folder.fail("expected a folder, not a pattern");
           }
         }},
    });
    return key;
  }

  static std::string readDialect(const ConfigNode& node) {
    std::string name = node.text();
    if (!spec::isDialectName(name)) {
      node.fail(formatted("'{0}' is not a dialect name, such as the 'my' of 'my.conv'", name));
    }
    return name;
  }

  static std::string readName(const ConfigNode& node, bool (*isValid)(StringRef),
                              StringRef example) {
    if (!isValid(node.text())) node.fail(formatted("expected a name such as '{0}'", example));
    return node.text();
  }

  SpecEntry readSpecEntry(const ConfigNode& item) const {
    using Node = const ConfigNode&;
    SpecEntry entry;
    std::vector<ConfigKey> keys{
        {"files",
         [&](Node node) {
           for (Node pattern : node.list()) entry.files.push_back(readPath(pattern));
         }},
        {"dialect", [&](Node node) { entry.dialect = readDialect(node); }},
        {"cpp-namespace",
         [&](Node node) {
           entry.odsNames.cppNamespace = readName(node, spec::isQualifiedCppName, "mlir::my");
         }},
        {"base-class",
         [&](Node node) {
           entry.odsNames.baseClass = readName(node, spec::isCppIdentifier, "My_Op");
         }},
        {"dialect-def",
         [&](Node node) {
           entry.odsNames.dialectDef = readName(node, spec::isCppIdentifier, "My_Dialect");
         }},
        {"source", [&](Node node) { entry.source = readPath(node); }},
        {"llvm", [&](Node node) { entry.target = readTarget(node); }},
        {"rules", [&](Node node) { entry.levels = readLevels(node); }},
        {"op-rules",
         [&](Node node) {
           node.forEachEntry(
               [&](Node op, Node levels) { entry.levelsByOp[op.text()] = readLevels(levels); });
         }},
    };
    std::shared_ptr<spec::Fork> fork;
    llvm::append_range(keys, forkKeys([&]() -> spec::Fork& {
                         if (!fork) entry.fork = fork = std::make_shared<spec::Fork>();
                         return *fork;
                       }));
    item.readKeys(keys);
    if (entry.files.empty()) item.fail("this entry needs 'files'");
    return entry;
  }

  StringRef folder_;
  LineIndex lines_;
  ArrayRef<StringRef> ruleNames_;
};

}  // namespace

bool Config::excludes(StringRef file) const {
  return llvm::any_of(exclude, [&](const Glob& glob) { return glob.covers(file); });
}

const SpecEntry* Config::entryFor(StringRef file) const {
  for (const SpecEntry& entry : specs) {
    for (const ConfiguredPath& pattern : entry.files) {
      if (pattern.glob.covers(file)) return &entry;
    }
  }
  return nullptr;
}

const SpecEntry* Config::entryMadeFrom(StringRef file) const {
  const auto found = llvm::find_if(specs, [&](const SpecEntry& entry) {
    return entry.source && entry.source->glob.base() == file;
  });
  return found == specs.end() ? nullptr : &*found;
}

std::vector<StringRef> targetNames() {
  std::vector<StringRef> names;
  for (const Release release : (~ReleaseSet::only(Release::Feb2022)).members()) {
    names.push_back(nameOf(release));
  }
  return names;
}

Result<Config, Failure> parseConfig(StringRef path, StringRef text, ArrayRef<StringRef> ruleNames) {
  text.consume_front(kByteOrderMark);
  const ConfigParser parser(path, text, ruleNames);
  Config config{.path = path.str()};
  const std::optional<Problem> problem =
      readConfigText(text, [&](const ConfigNode& root) { parser.read(root, config); });
  if (problem) return Failure{path.str(), problem->message, parser.positionOf(problem->range)};
  return config;
}

}  // namespace oplens::workspace
