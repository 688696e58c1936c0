#include "workspace/config.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "core/ir/dialect/dialect_set.h"
#include "core/source/text.h"
#include "core/spec/check/names.h"
#include "workspace/config_reader.h"
#include "workspace/fork_config.h"

namespace oplens::workspace {
namespace {

class ConfigParser {
 public:
  ConfigParser(StringRef path, StringRef text, ArrayRef<StringRef> ruleNames)
      : path_(path),
        folder_(llvm::sys::path::parent_path(path)),
        lines_(text),
        ruleNames_(ruleNames) {}

  Position positionOf(Range range) const {
    return lines_.positionOf(range.begin, ColumnUnit::Character);
  }

  void read(const ConfigNode& root, Config& config) const {
    using Node = const ConfigNode&;
    root.readKeys({
        {"extend", [&](Node node) { config.extend = readFileName(node); }},
        {"llvm", [&](Node node) { config.target = readTarget(node); }},
        {"exclude", [&](Node node) { config.exclude = readGlobs(node); }},
        {"rules", [&](Node node) { config.levels = readLevels(node); }},
        {"overrides",
         [&](Node node) {
           for (Node item : node.list()) config.overrides.push_back(readOverride(item));
         }},
        {"baseline", [&](Node node) { config.baseline = readFileName(node).glob.base(); }},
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

  std::vector<Glob> readGlobs(const ConfigNode& node) const {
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
    return {pattern, Glob(folder_, pattern), positionOf(node.range()), path_.str()};
  }

  ConfiguredPath readFileName(const ConfigNode& node) const {
    if (node.isEmpty()) node.fail("expected the path of a file");
    ConfiguredPath path = readPath(node);
    if (path.glob.hasWildcard()) node.fail("expected the path of a file, not a pattern");
    return path;
  }

  PathRules readOverride(const ConfigNode& item) const {
    PathRules entry;
    item.readKeys({
        {"files", [&](const ConfigNode& node) { entry.files = readGlobs(node); }},
        {"rules", [&](const ConfigNode& node) { entry.levels = readLevels(node); }},
    });
    if (entry.files.empty()) item.fail("this entry needs 'files'");
    return entry;
  }

  ConfiguredRole readRole(const ConfigNode& op, const ConfigNode& role) const {
    const std::string name = op.text();
    if (!StringRef(name).contains('.')) {
      op.fail(formatted("'{0}' is not the name of an op with its dialect, such as 'my.barrier'",
                        printable(name)));
    }
    if (ir::DialectSet::builtin()->findOp(name) != nullptr) {
      op.fail(formatted("'{0}' is built in, and its meaning cannot be changed", name));
    }
    // In the order of `ir::Role`, after its `None`.
    const size_t choice =
        role.choice({"identity", "constant", "expect-equal", "expect-close", "ignore"});
    return {name, static_cast<ir::Role>(choice + 1), positionOf(op.range()), path_.str()};
  }

  DialectsKey readDialects(const ConfigNode& mapping) const {
    using Node = const ConfigNode&;
    DialectsKey key{positionOf(mapping.range()), path_.str()};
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
        {"acts-as",
         [&](Node node) {
           node.forEachEntry([&](Node op, Node role) { key.actsAs.push_back(readRole(op, role)); });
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

  StringRef path_;
  StringRef folder_;
  LineIndex lines_;
  ArrayRef<StringRef> ruleNames_;
};

}  // namespace

void Config::inherit(const std::shared_ptr<const Config>& base) {
  if (specs.empty() && !dialects && (!target || target == base->target)) sameDialectsAs = base;
  if (!target) target = base->target;
  if (!maxWidth) maxWidth = base->maxWidth;
  if (baseline.empty()) baseline = base->baseline;
  llvm::append_range(exclude, base->exclude);
  llvm::append_range(specs, base->specs);

  std::vector<PathRules> inherited = base->overrides;
  for (PathRules& entry : inherited) {
    std::erase_if(entry.levels, [&](const auto& level) { return levels.contains(level.first); });
  }
  overrides.insert(overrides.begin(), inherited.begin(), inherited.end());
  levels.insert(base->levels.begin(), base->levels.end());

  if (!base->dialects) return;
  DialectsKey& own = dialects ? *dialects : dialects.emplace();
  own.position = base->dialects->position;
  own.configPath = base->dialects->configPath;
  llvm::append_range(own.files, base->dialects->files);
  llvm::append_range(own.include, base->dialects->include);
  // Of two entries for one op, the later counts.
  own.actsAs.insert(own.actsAs.begin(), base->dialects->actsAs.begin(),
                    base->dialects->actsAs.end());
}

RuleLevels Config::levelsFor(StringRef file) const {
  RuleLevels result = levels;
  for (const PathRules& entry : overrides) {
    if (llvm::none_of(entry.files, [&](const Glob& glob) { return glob.covers(file); })) continue;
    for (const auto& [rule, level] : entry.levels) result[rule] = level;
  }
  return result;
}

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
