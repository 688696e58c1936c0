#include "tablegen/ods/def.h"

#include <llvm/ADT/StringExtras.h>

namespace oplens::tablegen::ods {
namespace {

Def defOf(const llvm::Init* init) {
  const auto* def = llvm::dyn_cast_or_null<llvm::DefInit>(init);
  return def != nullptr ? Def(def->getDef()) : Def();
}

StringRef textOf(const llvm::Init* init) {
  const auto* string = llvm::dyn_cast_or_null<llvm::StringInit>(init);
  return string != nullptr ? string->getValue() : "";
}

}  // namespace

template <typename Init>
const Init* Def::value(StringRef field) const {
  const llvm::RecordVal* found = record_ != nullptr ? record_->getValue(field) : nullptr;
  return found != nullptr ? llvm::dyn_cast_or_null<Init>(found->getValue()) : nullptr;
}

std::optional<StringRef> Def::optionalText(StringRef field) const {
  const auto* string = value<llvm::StringInit>(field);
  return string != nullptr ? std::optional(string->getValue()) : std::nullopt;
}

int64_t Def::number(StringRef field) const {
  if (const auto* bit = value<llvm::BitInit>(field)) return bit->getValue();
  const auto* integer = value<llvm::IntInit>(field);
  return integer != nullptr ? integer->getValue() : 0;
}

Def Def::def(StringRef field) const { return defOf(value<llvm::DefInit>(field)); }

std::vector<Def> Def::defs(StringRef field) const {
  std::vector<Def> items;
  if (const auto* list = value<llvm::ListInit>(field)) {
    for (const llvm::Init* item : *list) items.push_back(defOf(item));
  }
  return items;
}

std::vector<StringRef> Def::texts(StringRef field) const {
  std::vector<StringRef> items;
  if (const auto* list = value<llvm::ListInit>(field)) {
    for (const llvm::Init* item : *list) items.push_back(textOf(item));
  }
  return items;
}

std::vector<DagArgument> Def::arguments(StringRef field) const {
  std::vector<DagArgument> items;
  const auto* dag = value<llvm::DagInit>(field);
  for (unsigned i = 0; dag != nullptr && i < dag->getNumArgs(); ++i) {
    items.push_back({dag->getArgNameStr(i), defOf(dag->getArg(i)), textOf(dag->getArg(i))});
  }
  return items;
}

Def dialectOf(Def def) { return def.def(def.is("Op") ? "opDialect" : "dialect"); }

std::string nameInIr(Def def) {
  const StringRef own = def.text(def.is("Op") ? "opName" : "mnemonic");
  const std::string name = (dialectOf(def).text("name") + "." + own).str();
  const auto fits = [](char c) { return llvm::isAlnum(c) || StringRef("_$.-").contains(c); };
  return !own.empty() && name.front() != '.' && llvm::all_of(name, fits) ? name : "";
}

}  // namespace oplens::tablegen::ods
