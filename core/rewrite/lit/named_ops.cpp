#include "core/rewrite/lit/named_ops.h"

#include "core/ir/lexer.h"
#include "core/ir/lit/expectations.h"
#include "core/source/text.h"

namespace oplens::rewrite {
namespace {

bool picksOpsByName(const ir::Op& op) {
  return llvm::is_contained({"transform", "pdl", "pdl_interp"}, ir::dialectOf(op.name));
}

struct PickedName {
  Range range;                 ///< Without its quotes.
  const ir::Op* op = nullptr;  ///< Null in a type.
};

std::vector<PickedName> findPickedNames(const ir::File& file, const ir::Unit& unit) {
  std::vector<PickedName> names;
  ir::Lexer lexer(file.text(), unit.code());
  for (ir::Token token = lexer.next(); token.kind != ir::Tok::End; token = lexer.next()) {
    StringRef written = token.range.in(file.text());
    if (token.kind == ir::Tok::BangId && written.consume_front("!transform.op<")) {
      names.push_back({Range::of(written.trim("\"> "), file.text())});
    } else if (token.kind == ir::Tok::String && written.contains('.')) {
      const ir::Op* op = file.opAt(token.range.begin);
      if (op == nullptr || !picksOpsByName(*op) || op->nameRange == token.range) continue;
      names.push_back({Range::of(written.trim('"'), file.text()), op});
    }
  }
  return names;
}

class ScheduleMigration {
 public:
  ScheduleMigration(const ir::File& file, const OpChanges& changes, FollowUps& out)
      : file_(file), changes_(changes), gone_(file.dialects(), *file.options().target), out_(out) {}

  void follow(const PickedName& picked, size_t unit) {
    const StringRef name = picked.range.in(file_.text());
    const ir::OpDefinition* gone = gone_.find(name);
    const std::vector<const OpChange*> fates = changes_.inUnit(name, unit);
    const auto moved =
        llvm::find_if(fates, [&](const OpChange* change) { return change->newName != name; });
    if (gone == nullptr && moved == fates.end()) return listNewcomers(picked, unit);

    StringRef newName = gone != nullptr ? gone_.newNameOf(*gone) : "";
    const bool isRename = !newName.empty();
    if (moved != fates.end() && !isRename) newName = (*moved)->newName;
    const bool allFollow =
        llvm::all_of(fates, [&](const OpChange* change) { return change->newName == newName; });
    std::string doubt;
    if (newName.empty()) {
      doubt = formatted("which {0} does not have", describe(gone_.release()));
    } else if (!allFollow) {
      doubt = "whose ops in this file no longer have one name";
    } else if (isShared(name, newName, unit)) {
      doubt = formatted("which became '{0}', but that would pick other ops too", newName);
    } else if (!isRename && filtersByAttributes(picked)) {
      doubt = formatted("which became '{0}', with other attributes", newName);
    } else {
      return out_.edits.push_back(Edit::replace(picked.range, newName));
    }
    out_.list(picked.range, formatted("this script picks ops by the name '{0}', {1}", name, doubt));
  }

 private:
  bool isShared(StringRef name, StringRef newName, size_t unit) const {
    return !changes_.inUnit(newName, unit).empty() ||
           llvm::any_of(changes_.renamedTo(newName, unit),
                        [&](StringRef other) { return other != name; });
  }

  bool filtersByAttributes(const PickedName& picked) const {
    if (picked.op == nullptr) return false;
    const StringRef written = picked.op->range.in(file_.text());
    return written.contains("#linalg.") || ir::dialectOf(picked.op->name) != "transform";
  }

  void listNewcomers(const PickedName& picked, size_t unit) {
    const StringRef name = picked.range.in(file_.text());
    const std::vector<StringRef> newcomers = changes_.renamedTo(name, unit);
    // A type only says what a handle holds.
    if (newcomers.empty() || picked.op == nullptr) return;
    out_.list(picked.range, formatted("this script picks ops by the name '{0}', and so now also "
                                      "what was {1}",
                                      name, quotedList(newcomers)));
  }

  const ir::File& file_;
  const OpChanges& changes_;
  GoneOps gone_;
  FollowUps& out_;
};

}  // namespace

void migrateSchedules(const ir::File& file, const OpChanges& changes, FollowUps& out) {
  ScheduleMigration migration(file, changes, out);
  for (const auto [index, unit] : llvm::enumerate(file.units())) {
    for (const PickedName& picked : findPickedNames(file, unit)) migration.follow(picked, index);
  }
}

void migrateTestComments(const ir::File& file, const ir::lit::Test& test, FollowUps& out) {
  const GoneOps gone(file.dialects(), *file.options().target);
  const auto follow = [&](Range range, StringRef noun, bool rewrites) {
    // A directive on the same line has its own edit.
    if (test.directiveAt(range.end) != nullptr) return;
    for (const StringRef word : wordsOf(range.in(file.text()))) {
      const ir::OpDefinition* op = gone.find(word);
      if (op == nullptr) continue;
      const Range name = Range::of(word, file.text());
      if (const StringRef newName = gone.newNameOf(*op); rewrites && !newName.empty()) {
        out.edits.push_back(Edit::replace(name, newName));
      } else {
        out.list(name, formatted("this {0} names '{1}', which {2} does not have", noun, word,
                                 describe(gone.release())));
      }
    }
  };
  for (const ir::lit::Expectation& expectation :
       ir::lit::readExpectations(file.text(), file.comments())) {
    follow(expectation.message, "expectation", /*rewrites=*/true);
  }
  // A word of a command may as well be a path.
  for (const Range line : test.script().runLines()) follow(line, "RUN line", /*rewrites=*/false);
}

}  // namespace oplens::rewrite
