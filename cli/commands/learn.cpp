#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <llvm/ADT/StringExtras.h>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "core/ir/parse/forms/hooks.h"
#include "core/source/text.h"
#include "linter/reports/json_writer.h"
#include "linter/rule.h"
#include "workspace/config_edit.h"
#include "workspace/dialects/learned_dialects.h"
#include "workspace/file_io.h"

namespace oplens::cli {
namespace {

using workspace::LearnedDialects;

/// The project's own, with those of its specs.
std::vector<const ir::OpDefinition*> opsOf(const LearnedDialects& learned) {
  std::vector<const ir::OpDefinition*> ops = learned.all->ops();
  std::erase_if(ops, [](const ir::OpDefinition* op) { return !op->isRegistered(); });
  for (const StringRef name : learned.own->opNames()) {
    const ir::OpDefinition* op = learned.own->findOp(name);
    if (op != nullptr && learned.all->findRegistered(name) == nullptr) ops.push_back(op);
  }
  llvm::sort(ops, [](const auto* a, const auto* b) { return a->name < b->name; });
  return ops;
}

std::string learnedAsJson(const LearnedDialects& learned) {
  std::map<std::string, std::string> texts;
  std::map<std::string, LineIndex> indexes;
  const auto lineOf = [&](const ir::Documentation& docs) {
    if (!texts.contains(docs.path)) {
      const auto text = workspace::readFile(docs.path);
      indexes.emplace(docs.path, LineIndex(texts[docs.path] = text ? *text : ""));
    }
    return indexes.at(docs.path).lineOf(docs.nameRange.begin) + 1;
  };
  return linter::jsonObject([&](llvm::json::OStream& json) {
           linter::writeObjects(json, "ops", opsOf(learned), [&](const ir::OpDefinition* op) {
             json.attribute("name", linter::jsonString(op->name));
             json.attribute("syntax", ir::isReadExactly(*op) ? "exact" : "skimmed");
             json.attribute("file", linter::jsonString(shortPath(op->docs.path)));
             json.attribute("line", lineOf(op->docs));
           });
         }) +
         "\n";
}

std::string learnedAsTable(const LearnedDialects& learned) {
  struct Row {
    size_t exact = 0;
    size_t skimmed = 0;
    size_t uncertain = 0;
    size_t types = 0;
    size_t attributes = 0;
  };
  std::map<StringRef, Row> rows;
  Row total;
  const auto count = [&](StringRef name, size_t Row::* column) {
    ++(rows[ir::dialectOf(name)].*column);
    ++(total.*column);
  };
  for (const ir::OpDefinition* op : opsOf(learned)) {
    count(op->name, ir::isReadExactly(*op) ? &Row::exact : &Row::skimmed);
    if (op->has(ir::Trait::Uncertain)) count(op->name, &Row::uncertain);
  }
  for (const StringRef name : learned.own->typeNames()) count(name, &Row::types);
  for (const StringRef name : learned.own->attributeNames()) count(name, &Row::attributes);

  size_t width = StringRef("Dialect").size();
  for (const StringRef name : llvm::make_first_range(rows)) width = std::max(width, name.size());
  std::string text;
  const auto line = [&](StringRef name, const auto&... cells) {
    text += name.str() + std::string(width - name.size(), ' ') +
            formatted("{0,7}{1,7}{2,9}{3,7}{4,12}\n", cells...);
  };
  const auto add = [&](StringRef name, const Row& row) {
    line(name, row.exact + row.skimmed, row.exact, row.skimmed, row.types, row.attributes);
  };
  if (!rows.empty()) line("Dialect", "Ops", "Exact", "Skimmed", "Types", "Attributes");
  for (const auto& [name, row] : rows) add(name, row);
  if (rows.size() > 1) add("Total", total);
  if (rows.empty()) text += "The project's .td files define no ops, types or attributes.\n";

  if (total.uncertain > 0) {
    text += formatted("\nNo error is reported in {0} whose definition is uncertain.\n",
                      counted(total.uncertain, "op"));
  }
  text += formatted("\nUpstream's dialects come from {0}.\n",
                    printable(shortPath(learned.includes.root)));
  if (!learned.includes.isProjectsOwn) {
    text += "They draw no errors, since 'llvm:' does not name that installation's release.\n";
  }
  return text;
}

Status runLearn(const Invocation& invocation) {
  const std::string folder =
      folderNamed(invocation.operands.empty() ? "." : invocation.operands[0]);
  std::vector<std::string> named;
  for (const std::string& path : invocation.values("include")) named.push_back(folderNamed(path));
  const std::string path = workspace::absolutePath(folder + "/" + workspace::kConfigName.str());
  workspace::Workspace disk(linter::ruleNames());
  const auto nearest = orThrow(disk.configFor(path));
  const bool exists = nearest->path == path;
  const std::string before = exists ? orThrow(workspace::readFile(path)) : "";
  const workspace::Config config = exists ? *nearest : workspace::Config{.path = path};

  const workspace::DialectPaths added = workspace::surveyProject(config, named);
  if (added.empty() && !config.dialects) {
    throw workspace::Failure{folder,
                             "no .td file here defines a dialect; to learn only upstream's, add "
                             "'dialects: {}' to .oplens.yaml"};
  }
  const std::optional<std::string> after = workspace::withDialectPaths(before, added);
  if (!after) {
    throw workspace::Failure{
        path,
        formatted("cannot edit this file safely; add these paths: {0}",
                  llvm::join(llvm::concat<const std::string>(added.files, added.include), ", "))};
  }
  // Learned first, so that a configuration which cannot work is never written.
  disk.setOverlay(path, after);
  const auto result = disk.dialectsOf(*orThrow(disk.configFor(path)));
  if (!result && *after != before && result.error().path == path) {
    throw workspace::Failure{exists ? path : folder, result.error().message};
  }
  const LearnedDialects learned = *orThrow(result);

  Output output;
  const bool isJson = invocation.value("format") == "json";
  output.out = isJson ? learnedAsJson(learned) : learnedAsTable(learned);
  for (const tablegen::Notice& notice : learned.notices) {
    output.tell(notice, notice.isLoss ? Severity::Error : Severity::Warning);
  }
  if (*after == before) return output.flush();
  if (const auto failure = workspace::writeFile(path, *after, before)) {
    output.fail(*failure);
    return output.flush();
  }
  if (!isJson) {
    output.out +=
        formatted("\nAdded to {0}:\n\n{1}", printable(shortPath(path)), dialectsKeyFor(added));
  }
  if (!exists && !nearest->path.empty()) {
    output.err += printable(formatted("{0}: warning: in this folder it takes the place of {1}, "
                                      "unless it names that under 'extend'",
                                      shortPath(path), shortPath(nearest->path))) +
                  "\n";
  }
  return output.flush();
}

}  // namespace

Command learnCommand() {
  return {
      .name = "learn",
      .summary = "Learn a project's dialects from its TableGen files",
      .operands = "[FOLDER]",
      .description =
          "Finds the .td files in the folder, adds them to its .oplens.yaml under 'dialects', and "
          "says how many ops of each dialect it reads exactly, how many it skims, and what did not "
          "load. From then on every command and the editor know those dialects and upstream's, and "
          "follow changes to the files by themselves.\n\n"
          "The exit status is 1 if ops may be missing because something did not load.",
      .options = {{"include", "FOLDER",
                   "A folder to find included files in, such as MLIR's; may be repeated"},
                  {"format", "FORMAT", "How to report; text by default", {"text", "json"}}},
      .examples = {{"oplens learn", "Learn the project in this folder."},
                   {"oplens learn --include ../llvm-project/mlir/include",
                    "Use the MLIR that the project is built with."}},
      .run = runLearn,
  };
}

}  // namespace oplens::cli
