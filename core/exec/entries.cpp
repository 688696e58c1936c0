#include "core/exec/entries.h"

#include <algorithm>

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include "core/exec/interpreter/file_facts.h"
#include "core/exec/learned/learned_ops.h"
#include "core/exec/next_op.h"
#include "core/exec/values/value_text.h"
#include "core/ir/symbols.h"
#include "core/op/library.h"
#include "core/source/text.h"
#include "core/spec/file.h"
#include "core/spec/lower.h"

namespace oplens::exec {
namespace {

constexpr size_t kMaxNamesListed = 8;

StringRef contentOf(StringRef comment) { return comment.ltrim("/#").trim(); }

struct Directive {
  StringRef word;
  StringRef flags;
};

/// Of an `oplens: run` comment, or of one that takes flags and so was meant to be one: a test must
/// not be lost to a typo.
std::optional<Directive> runDirectiveOf(StringRef comment) {
  StringRef rest = contentOf(comment);
  if (!rest.consume_front("oplens:")) return std::nullopt;
  rest = rest.ltrim();
  const StringRef word = rest.take_until(llvm::isSpace);
  const StringRef flags = rest.drop_front(word.size()).ltrim();
  const bool hasFlag =
      flags.starts_with("--") &&
      llvm::is_contained(requestFlags(), flags.drop_front(2).take_until(
                                             [](char c) { return c == '=' || llvm::isSpace(c); }));
  if (word != "run" && !hasFlag) return std::nullopt;
  return Directive{word, flags};
}

std::optional<std::string> parseFlags(StringRef text, Request& request) {
  llvm::BumpPtrAllocator arena;
  llvm::StringSaver saver(arena);
  SmallVector<const char*, 16> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  for (size_t n = 0; n < words.size(); ++n) {
    StringRef word = words[n];
    if (!word.consume_front("--")) {
      return formatted("expected an option such as --input, not '{0}'", printable(word));
    }
    auto [flag, value] = word.split('=');
    if (!llvm::is_contained(requestFlags(), flag))
      return unknownName("option", flag, requestFlags());
    if (!word.contains('=')) {
      if (++n == words.size()) return formatted("--{0} needs a value", flag);
      value = words[n];
    }
    if (std::optional<std::string> problem = request.set(flag, value)) return problem;
  }
  return std::nullopt;
}

bool hasBlankLine(StringRef text) {
  SmallVector<StringRef, 8> lines;
  text.split(lines, '\n');
  return lines.size() > 2 && llvm::any_of(ArrayRef(lines).drop_front().drop_back(),
                                          [](StringRef line) { return line.trim().empty(); });
}

/// A YAML document goes on until the next `---`, but a comment that is set apart from it and
/// touches that line is plainly meant for the next.
bool endsDocument(StringRef text, Range comment, const Entry& before, const Entry& after) {
  if (after.range.begin <= comment.begin || !after.range.in(text).starts_with("---")) return false;
  return !hasBlankLine(text.slice(before.range.end, comment.begin)) ||
         hasBlankLine(text.slice(comment.end, after.range.begin));
}

/// Finds the entry that a comment is about.
class EntryIndex {
 public:
  EntryIndex(StringRef text, ArrayRef<Entry> entries) : text_(text), entries_(entries) {
    for (const Entry& entry : entries) {
      all_.push_back(&entry);
      byName_[entry.name].push_back(&entry);
    }
  }

  Result<const Entry*, std::string> entryFor(const RunComment& comment) const {
    const StringRef name = StringRef(comment.request.entry).ltrim('@');
    const auto named = byName_.find(name);
    if (entries_.empty() || (!name.empty() && named == byName_.end())) {
      return findEntry(entries_, name);
    }
    for (const Range scope : scopesAround(comment.range, /*leavesUnit=*/!name.empty())) {
      const ArrayRef<const Entry*> candidates =
          overlapping(name.empty() ? all_ : named->second, scope);
      if (candidates.empty()) continue;
      if (candidates.size() == 1) return candidates.front();
      const Entry* near = nearest(overlapping(all_, scope), comment.range);
      if (name.empty() || (near->name == name && isInUnitOf(comment.range, *near))) return near;
      return formatted("'{0}' is defined {1} times; move this comment to the one that it is for",
                       printable(name), candidates.size());
    }
    return std::string("this unit has no function to run");
  }

 private:
  static ArrayRef<const Entry*> overlapping(ArrayRef<const Entry*> entries, Range scope) {
    const auto* end = llvm::partition_point(
        entries, [&](const Entry* entry) { return entry->range.begin < scope.end; });
    const auto* begin = std::partition_point(
        entries.begin(), end, [&](const Entry* entry) { return entry->range.end <= scope.begin; });
    return {begin, end};
  }

  /// Null for a spec.
  const ir::File* file() const { return entries_.front().subject.file; }

  bool isInUnitOf(Range comment, const Entry& entry) const {
    return file() == nullptr || file()->unitAt(comment.begin).range.contains(entry.range);
  }

  /// From the inside out: the ops that hold the comment, its unit, and the whole text.
  SmallVector<Range, 4> scopesAround(Range comment, bool leavesUnit) const {
    SmallVector<Range, 4> scopes;
    if (file() != nullptr) {
      for (const ir::Op* op = file()->opAt(comment.begin); op != nullptr; op = op->parentOp()) {
        if (op->range.contains(comment)) scopes.push_back(op->range);
      }
      const ir::Unit& unit = file()->unitAt(comment.begin);
      scopes.push_back(unit.range);
      // A unit of comments alone is the heading of the next one.
      if (!leavesUnit && !unit.body->ops.empty()) return scopes;
    }
    scopes.push_back(Range::at(0, text_.size()));
    return scopes;
  }

  /// The one that holds or follows the comment, or else the last.
  const Entry* nearest(ArrayRef<const Entry*> entries, Range comment) const {
    const auto* near = llvm::partition_point(
        entries, [&](const Entry* entry) { return entry->range.end <= comment.begin; });
    if (near != entries.begin() &&
        (near == entries.end() || endsDocument(text_, comment, *near[-1], **near))) {
      --near;
    }
    return *near;
  }

  const StringRef text_;
  const ArrayRef<Entry> entries_;
  std::vector<const Entry*> all_;
  llvm::StringMap<std::vector<const Entry*>> byName_;
};

std::string definitionHasErrors(StringRef name) {
  return formatted("the definition of '{0}' has errors", printable(name));
}

// These two set the comment's subject, or give the reason why it has none.

std::optional<std::string> bindEntry(const EntryIndex& index, RunComment& comment) {
  const Result<const Entry*, std::string> entry = index.entryFor(comment);
  if (!entry) return entry.error();
  if (!(*entry)->isRunnable()) return definitionHasErrors((*entry)->name);
  comment.entry = *entry;
  comment.subject = (*entry)->subject;
  return std::nullopt;
}

std::optional<std::string> bindOp(const FileSettings& settings, const ir::File* file,
                                  RunComment& comment) {
  const std::string& name = comment.request.builtin;
  if (name == kNextOp) return bindNextOp(file, comment);
  comment.subject.release = settings.target;
  if (const ir::OpDefinition* op =
          ir::DialectSet::orBuiltin(settings.dialects).findRegistered(name)) {
    if (!op->registered) return definitionHasErrors(name);
    op::StructuredOp definition = *op->registered;
    // Its own range is in another file.
    definition.range = {};
    comment.definition = std::make_shared<const op::StructuredOp>(std::move(definition));
    comment.subject.definition = comment.definition.get();
  }
  if (settings.target || file == nullptr) return std::nullopt;
  const Release release = file->unitAt(comment.range.begin).release;
  const op::BuiltinOp* builtin = op::findBuiltinOp(name);
  if (builtin == nullptr || builtin->releases.contains(release)) comment.subject.release = release;
  return std::nullopt;
}

std::string quotedWord(StringRef word) {
  if (!word.empty() && word.find_first_of(" \t'\"\\") == StringRef::npos) return word.str();
  std::string text = "\"";
  for (const char c : word) {
    if (c == '"' || c == '\\') text += '\\';
    text += c;
  }
  return text + "\"";
}

void addFunctions(const ir::File& file, const ir::Unit& unit, const ir::Block& scope,
                  std::vector<Entry>& entries) {
  const ir::Symbols symbols(file);
  ir::walk(scope, [&](const ir::Op& op) {
    if (!isFunction(op) || op.regions.empty() || op.regions.front().blocks.empty()) return;
    const std::optional<StringRef> name = symbols.nameOf(op);
    if (!name) return;
    const auto mention = llvm::partition_point(unit.symbols, [&](const ir::SymbolMention& symbol) {
      return symbol.range.begin < op.range.begin;
    });
    const bool isNamedThere =
        mention != unit.symbols.end() && mention->op == &op && mention->isDefinition;
    entries.push_back(
        {name->str(), op.range, isNamedThere ? mention->range : op.nameRange, {&file, &op}});
  });
}

}  // namespace

std::vector<Entry> entriesOf(const ir::File& file) {
  std::vector<Entry> entries;
  for (const ir::Unit& unit : file.units()) addFunctions(file, unit, *unit.body, entries);
  const auto facts = std::make_shared<FileFacts>(file);
  for (Entry& entry : entries) entry.subject.facts = facts;
  return entries;
}

std::vector<Entry> entriesOf(const spec::File& file) {
  std::vector<Entry> entries;
  for (const spec::Definition& definition : file.definitions()) {
    if (!definition.name) continue;
    Entry& entry =
        entries.emplace_back(Entry{*definition.name, definition.range, definition.name.range});
    const auto document = llvm::partition_point(
        file.yaml().documents,
        [&](const yaml::Document& other) { return other.range.end < definition.name.range.begin; });
    if (document != file.yaml().documents.end()) entry.range = document->range;
    if (const auto lowered = spec::lower(definition)) {
      entry.definition = *lowered;
      entry.subject = {.definition = entry.definition.get(),
                       .release = definition.schema->release()};
    }
  }
  return entries;
}

std::vector<const Entry*> entriesNamed(ArrayRef<Entry> entries, StringRef name) {
  name.consume_front("@");
  if (name.empty() && !entries.empty()) {
    const auto hasFirstName = [&](const Entry& entry) {
      return entry.name == entries.front().name;
    };
    name = llvm::all_of(entries, hasFirstName) ? StringRef(entries.front().name) : "main";
  }
  std::vector<const Entry*> found;
  for (const Entry& entry : entries) {
    if (entry.name == name) found.push_back(&entry);
  }
  return found;
}

Result<const Entry*, std::string> findEntry(ArrayRef<Entry> entries, StringRef name) {
  if (entries.empty()) return std::string("the file has no function or op to run");
  const std::vector<const Entry*> named = entriesNamed(entries, name);
  if (named.size() == 1) return named.front();
  if (!named.empty()) {
    return formatted("'{0}' is defined {1} times", printable(named.front()->name), named.size());
  }
  name.consume_front("@");
  llvm::SetVector<StringRef> distinct;
  for (const Entry& entry : entries) distinct.insert(entry.name);
  const ArrayRef<StringRef> names = distinct.getArrayRef();
  const StringRef noun = entries.front().subject.file != nullptr ? "function" : "op";
  if (!name.empty() && nearMatch(name, names)) return unknownName(noun, name, names);
  const std::string choices = names.size() > kMaxNamesListed
                                  ? formatted("one of {0}, such as '{1}'",
                                              counted(names.size(), noun), printable(names.front()))
                                  : printable(quotedList(names));
  if (name.empty()) return formatted("say which {0} to run with --entry: {1}", noun, choices);
  return formatted("unknown {0} '{1}'; --entry takes {2}", noun, printable(name), choices);
}

std::vector<Range> RunComment::mentions(StringRef text, StringRef flag, StringRef name) const {
  const std::string option = "--" + flag.str();
  std::vector<Range> found;
  for (const StringRef after : llvm::drop_begin(llvm::split(range.in(text), option))) {
    // The value may be quoted, or stand in the next comment.
    const StringRef value = after.ltrim("= \t\r\n\\/#'\"@").take_until([](char c) {
      return llvm::isSpace(c) || StringRef("='\"\\#").contains(c);
    });
    if (value == name) found.push_back(Range::of(value, text));
  }
  return found;
}

std::vector<RunComment> runComments(StringRef text, ArrayRef<Range> comments,
                                    ArrayRef<Entry> entries, const FileSettings& settings,
                                    const ir::File* file) {
  const EntryIndex index(text, entries);
  std::vector<RunComment> found;
  for (size_t n = 0; n < comments.size(); ++n) {
    const std::optional<Directive> directive = runDirectiveOf(comments[n].in(text));
    if (!directive) continue;
    RunComment& comment = found.emplace_back(RunComment{comments[n]});
    std::string flags = directive->flags.str();
    while (flags.ends_with('\\') && n + 1 < comments.size() &&
           text.slice(comments[n].end, comments[n + 1].begin).trim().empty()) {
      flags.back() = ' ';
      flags += contentOf(comments[++n].in(text));
      comment.range.end = comments[n].end;
    }
    std::optional<std::string> problem =
        directive->word == "run"
            ? parseFlags(flags, comment.request)
            : formatted("expected 'run' after 'oplens:', not '{0}'", printable(directive->word));
    if (!problem) {
      problem = comment.request.builtin.empty() ? bindEntry(index, comment)
                                                : bindOp(settings, file, comment);
    }
    // Comments on single ops share what is known of the file, as those on functions do.
    if (comment.subject.op != nullptr && !entries.empty()) {
      comment.subject.facts = entries.front().subject.facts;
    }
    if (problem) comment.problem = Problem{comment.range, std::move(*problem)};
  }
  return found;
}

bool Entry::isFunctionWithoutArguments() const {
  return subject.op != nullptr && subject.op->regions.front().blocks.front()->arguments.empty();
}

std::vector<RunComment> expectationRuns(ArrayRef<Entry> entries, ArrayRef<RunComment> comments) {
  llvm::DenseSet<const Entry*> commented;
  for (const RunComment& comment : comments) commented.insert(comment.entry);
  std::vector<RunComment> runs;
  for (const Entry& entry : entries) {
    const Subject& subject = entry.subject;
    if (entry.isFunctionWithoutArguments() && !commented.contains(&entry) &&
        holdsExpectation(*subject.op, subject.file->dialects(), *subject.facts)) {
      runs.push_back({.range = entry.nameRange, .entry = &entry, .subject = subject});
    }
  }
  return runs;
}

void forEachFlag(const Request& request,
                 function_ref<void(StringRef flag, StringRef value)> visit) {
  const auto add = [&](StringRef flag, ArrayRef<std::string> values) {
    for (const std::string& value : values) visit(flag, value);
  };
  if (!request.entry.empty()) add("entry", request.entry);
  if (!request.builtin.empty()) add("op", request.builtin);
  add("input", request.inputs);
  add("attr", request.attributes);
  add("expect", request.expected);
  if (request.tolerance > 0) {
    add("tolerance", scalarText(Scalar::ofDouble(request.tolerance, ScalarType::f64())));
  }
  if (request.engine == Engine::Exact) add("engine", std::string("exact"));
  if (request.isVscaleGiven || request.vscale != 1) add("vscale", llvm::itostr(request.vscale));
  if (request.memoryLimit != kDefaultMemoryLimit)
    add("max-memory", llvm::utostr(request.memoryLimit));
  if (!request.trace.empty()) add("trace", request.trace);
}

std::string runCommentText(const Request& request) {
  std::string text = "oplens: run";
  forEachFlag(request, [&](StringRef flag, StringRef value) {
    if (flag != "trace") text += formatted(" --{0} {1}", flag, quotedWord(value));
  });
  return text;
}

Request recordedRequest(Request request, const Outcome& outcome) {
  request.inputs.resize(outcome.inputs.size());
  for (const auto [text, input] : llvm::zip(request.inputs, outcome.inputs)) {
    if (text.empty() || input.isMadeUp) text = valueText(input.data);
  }
  request.expected.clear();
  for (const NamedValue& result : outcome.results)
    request.expected.push_back(valueText(result.data));
  request.trace.clear();
  return request;
}

}  // namespace oplens::exec
