#include "tablegen/repairs.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace oplens::tablegen {
namespace {

/// An interface is a trait and a constraint at once, so these pass for nearly anything.
enum StandInKind : uint8_t { AsType, AsOpInterface, AsAttribute, AsPredicate };
constexpr StringRef kStandInClasses[] = {"TypeInterface", "OpInterface", "AttrInterface", "CPred"};

StandInKind likelyKindOf(StringRef name) {
  if (name.ends_with("Pred")) return AsPredicate;
  if (name.ends_with("OpInterface")) return AsOpInterface;
  if (name.contains("Attr") || name.ends_with("Prop")) return AsAttribute;
  return name.ends_with("Interface") && !name.contains("Type") ? AsOpInterface : AsType;
}

/// The name in quotes, if the message starts with these words.
std::optional<StringRef> nameIn(StringRef message, StringRef opening) {
  if (!message.consume_front(opening) || !message.consume_front(" '")) return std::nullopt;
  return message.split('\'').first;
}

}  // namespace

bool Repairs::repair(const ParseError& error) {
  if (error.statement == statements_.size() || states_[error.statement] == State::Dropped) {
    dropTheRest(error);
    return false;
  }
  const StringRef message = error.message;
  if (const auto value = nameIn(message, "Variable not defined:")) {
    if (addStandIn(*value, error)) return true;
  } else if (const auto instance = nameIn(message, "Expected a class name, got")) {
    if (blankArguments(*instance, error.statement) && addStandIn(*instance, error)) return true;
  } else if (const auto parent = nameIn(message, "Couldn't find class")) {
    reportName(*parent, error, "so what derives from it is left out");
    if (!dropDerived(*parent, error.statement)) dropStatement(error.statement);
    return true;
  } else if (const auto field = nameIn(message, "Value"); field && message.ends_with("unknown!")) {
    if (blankLets(*field, statements_[error.statement].outermost)) {
      troubles_.push_back(
          {error.offset, formatted("there is no field '{0}', so its 'let' is left out", *field)});
      return true;
    }
  }
  if (!tryAnotherStandIn(error)) drop(error);
  return true;
}

void Repairs::reportName(StringRef name, const ParseError& error, StringRef consequence) {
  if (!explained_.insert(name).second) return;
  troubles_.push_back({error.offset, formatted("'{0}' is not defined, {1}", name, consequence),
                       /*isLoss=*/false, /*isUnknownName=*/true});
}

bool Repairs::addStandIn(StringRef name, const ParseError& error) {
  if (!standIns_.try_emplace(name.str(), StandIn{error.statement, likelyKindOf(name)}).second) {
    return false;
  }
  lastStandIn_ = name;
  reportName(name, error, "so what uses it is not checked");
  return true;
}

bool Repairs::tryAnotherStandIn(const ParseError& error) {
  const auto found = standIns_.find(lastStandIn_);
  if (found == standIns_.end()) return false;
  StandIn& standIn = found->second;
  const size_t declaration = statements_[standIn.firstUse].outermost;
  if (error.statement != standIn.firstUse && error.statement != declaration) return false;
  if (standIn.kindsTried++ < std::size(kStandInClasses)) {
    standIn.kind = (standIn.kind + 1) % std::size(kStandInClasses);
    return true;
  }
  standIn.isHopeless = true;
  for (size_t i = standIn.firstUse; i < statements_.size(); ++i) {
    if (statements_[i].mentions(lastStandIn_)) dropStatement(i);
  }
  lastStandIn_.clear();
  return true;
}

bool Repairs::blankArguments(StringRef name, size_t from) {
  bool isFound = false;
  for (size_t index = from; index < statements_.size(); ++index) {
    const Statement& statement = statements_[index];
    if (!statement.mentions(name) || statement.derivesFrom(name)) continue;
    const ArrayRef<StringRef> tokens = statement.tokens;
    for (size_t i = 1; i < tokens.size(); ++i) {
      if (tokens[i - 1] != name || tokens[i] != "<") continue;
      statements_.blank(
          tokens.take_front(statement.findOutsideBrackets(i + 1, {">"}) + 1).slice(i));
      isFound = true;
    }
  }
  return isFound;
}

bool Repairs::blankLets(StringRef field, size_t from) {
  bool isFound = false;
  for (size_t index = from; index < statements_.size(); ++index) {
    const Statement& statement = statements_[index];
    const ArrayRef<StringRef> tokens = statement.tokens;
    for (size_t i = 1; i < tokens.size(); ++i) {
      if (tokens[i - 1] != "let" || tokens[i] != field) continue;
      isFound = true;
      // A dialect's options say nothing of its ops, all of which would become uncertain.
      if (!statement.derivesFrom("Dialect")) states_[index] = State::Changed;
      const size_t end = statement.findOutsideBrackets(i, {";", "in"}) + 1;
      statements_.blank(tokens.take_front(statement.close ? tokens.size() : end).slice(i - 1));
      if (statement.close) statements_.blank(statements_[*statement.close].tokens);
    }
  }
  return isFound;
}

bool Repairs::dropDerived(StringRef name, size_t from) {
  bool isFound = false;
  for (size_t index = from; index < statements_.size(); ++index) {
    if (!statements_[index].mentions(name) || !statements_[index].derivesFrom(name)) continue;
    dropStatement(index);
    isFound = true;
  }
  return isFound;
}

void Repairs::dropStatement(size_t index) {
  const Statement& statement = statements_[index];
  if (std::exchange(states_[index], State::Dropped) == State::Dropped) return;
  const bool isClass = statement.tokens.front() == "class";
  const std::vector<StringRef> defined = statement.definedNames();
  const std::vector<std::string> names(defined.begin(), defined.end());
  statements_.blank(statement.tokens);
  if (statement.close) statements_.blank(statements_[*statement.close].tokens);
  for (const std::string& name : names) {
    explained_.insert(name);
    if (isClass) dropDerived(name, index);
  }
  if (!isClass) dropped_.emplace_back(index, names.size() == 1 ? names.front() : "");
}

void Repairs::drop(const ParseError& error) {
  if (explained_.insert(error.message).second) troubles_.push_back({error.offset, error.message});
  if (error.statement < statements_.size()) dropStatement(error.statement);
}

void Repairs::dropTheRest(const ParseError& error) {
  troubles_.push_back({error.offset, error.message, error.statement < statements_.size()});
  for (size_t index = error.statement; index < statements_.size(); ++index) {
    // The blocks that are open must still close.
    if (statements_[index].tokens.front() != "}") dropStatement(index);
  }
}

void Repairs::distrust(const ParseError& error) {
  if (explained_.insert(error.message).second) troubles_.push_back({error.offset, error.message});
  if (error.statement < statements_.size()) states_[error.statement] = State::Changed;
}

std::vector<std::string> Repairs::preambles() const {
  std::vector<std::string> texts(statements_.size());
  for (const auto& [name, standIn] : standIns_) {
    if (standIn.isHopeless) continue;
    // Outside any `let`, which would apply to it.
    texts[statements_[standIn.firstUse].outermost] +=
        formatted("def {0} : {1}<\"StandIn\">;\n", name, kStandInClasses[standIn.kind]);
  }
  return texts;
}

std::vector<bool> Repairs::uncertainty() const {
  std::vector<bool> isUncertain(statements_.size());
  llvm::StringSet<> names;
  for (const std::string& name : llvm::make_first_range(standIns_)) names.insert(name);
  size_t changedBlockEnd = 0;
  for (size_t index = 0; index < statements_.size(); ++index) {
    const Statement& statement = statements_[index];
    isUncertain[index] =
        states_[index] != State::Intact || index < changedBlockEnd ||
        (!names.empty() &&
         llvm::any_of(statement.tokens, [&](StringRef token) { return names.contains(token); }));
    if (!isUncertain[index]) continue;
    changedBlockEnd = std::max(changedBlockEnd, statement.close.value_or(0));
    for (const StringRef name : statement.definedNames()) names.insert(name);
  }
  return isUncertain;
}

std::vector<Trouble> Repairs::troubles() const {
  std::vector<Trouble> all = troubles_;
  for (const auto& [index, name] : dropped_) {
    if (standIns_.contains(name)) continue;
    all.push_back({statements_[index].range.end, {}, /*isLoss=*/true});
  }
  return all;
}

}  // namespace oplens::tablegen
