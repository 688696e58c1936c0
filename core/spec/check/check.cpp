#include "core/spec/check/check.h"

#include <llvm/ADT/StringMap.h>

namespace oplens::spec {
namespace {

/// The names that the ops of a file have taken so far.
class OpNames {
 public:
  void add(Definition& definition) {
    const std::optional<Range> sameName = claim(names_, definition.name);
    const std::optional<Range> sameClass = claim(classNames_, definition.className);
    // A pasted op repeats both, which is one mistake.
    if (sameName) {
      report(definition, definition.name, "name", *sameName);
    } else if (sameClass) {
      report(definition, definition.className, "class name", *sameClass);
    }
  }

 private:
  static std::optional<Range> claim(llvm::StringMap<Range>& taken, const Word& word) {
    if (!word) return std::nullopt;
    const auto [entry, isNew] = taken.try_emplace(*word, word.range);
    return isNew ? std::nullopt : std::optional(entry->second);
  }

  static void report(Definition& definition, const Word& word, StringRef what, Range first) {
    definition
        .report(FaultKind::DuplicateName, word,
                formatted("another op already has the {0} '{1}'", what, *word))
        .note(first, "first used here")
        .keepsMeaning = true;
  }

  llvm::StringMap<Range> names_;
  llvm::StringMap<Range> classNames_;
};

}  // namespace

void check(Definition& definition, StringRef text) {
  if (definition.isUnreadable()) return;
  checkMetadata(definition);
  checkDoc(definition, text);
  if (!checkArgs(definition)) return;
  checkMaps(definition);
  checkBody(definition);
}

void checkTogether(MutableArrayRef<Definition> definitions) {
  OpNames opNames;
  for (Definition& definition : definitions) {
    if (definition.isUnreadable()) continue;
    if (!definition.isLocal) opNames.add(definition);
    if (definition.faults.empty()) checkInterfaces(definition);
  }
}

}  // namespace oplens::spec
