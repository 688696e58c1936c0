#include "core/ir/dialect/catalog.h"

#include <utility>

#include "core/ir/dialect/records.h"

namespace oplens::ir {

template <typename T>
typename Catalog::Table<T>::Entry& Catalog::Table<T>::add(StringRef name, StringRef record) {
  const auto [entry, isNew] = entries.try_emplace(name, Entry{record});
  if (isNew) names.push_back(entry->first());
  return entry->second;
}

Catalog::Catalog(std::string text, std::shared_ptr<const Catalog> base, bool isUncertain)
    : text_(std::move(text)), base_(std::move(base)), isUncertain_(isUncertain) {
  addRecords(text_);
}

std::shared_ptr<Catalog> Catalog::ofEmbedded(llvm::StringLiteral text) {
  auto catalog = std::make_shared<Catalog>("");
  catalog->addRecords(text);
  return catalog;
}

void Catalog::addRecords(StringRef text) {
  for (const StringRef record : notation::recordsOf(text)) {
    const auto [kind, name] = record.split('\n').first.split(' ');
    if (kind == "op") {
      ops_.add(name, record);
    } else if (kind == "type") {
      types_.add(name, record);
    } else if (kind == "attribute") {
      attributes_.add(name, record);
    } else if (kind == "enum") {
      enums_.add(name, record);
    } else if (kind == "constraint") {
      constraints_.add(name, record);
    } else if (kind == "form") {
      forms_.try_emplace(name, record);
    } else if (kind == "dialect") {
      if (auto dialect = readDialect(notation::fieldsOf(record))) {
        dialects_.try_emplace(name, *std::move(dialect));
      } else {
        mistakes_.push_back(formatted("{0}: {1}", name, dialect.error()));
      }
    } else {
      mistakes_.push_back(formatted("{0}: there is no kind of record '{1}'", name, kind));
    }
  }
}

void Catalog::amend(StringRef name, StringRef form, Amendment amendment) {
  ops_.add(name, recordToInherit(form));
  amendments_.try_emplace(name, std::move(amendment));
}

template <typename T, typename Read>
const T* Catalog::find(const Table<T>& table, StringRef name, Read read) const {
  const auto found = table.entries.find(name);
  if (found == table.entries.end()) return nullptr;
  const std::scoped_lock lock(reading_);
  auto& entry = found->second;
  // Marked first, so that a record which names itself finds nothing.
  if (std::exchange(entry.isRead, true)) return entry.definition.get();
  const auto constraint = [this](StringRef other) { return findConstraint(other); };
  const auto enumeration = [this](StringRef other) { return findEnum(other); };
  Result<T, std::string> result =
      read(found->first(), entry.record, ConstraintNames{constraint, enumeration});
  if (result) {
    entry.definition = std::make_unique<const T>(*std::move(result));
  } else {
    mistakes_.push_back(formatted("{0}: {1}", name, result.error()));
  }
  return entry.definition.get();
}

StringRef Catalog::recordToInherit(StringRef name) const {
  if (const auto op = ops_.entries.find(name); op != ops_.entries.end()) return op->second.record;
  if (const StringRef form = forms_.lookup(name); !form.empty()) return form;
  return base_ ? base_->recordToInherit(name) : StringRef();
}

Result<OpDefinition, std::string> Catalog::readOpNamed(StringRef name, StringRef record,
                                                       const ConstraintNames& names) const {
  constexpr unsigned kMostAncestors = 16;
  Fields fields{{"op", name}};
  for (unsigned depth = 0;; ++depth) {
    const auto own = notation::fieldsOf(record);
    fields.insert(fields.begin() + 1, own.begin() + 1, own.end());
    const StringRef parent = valueOf(own, "like").value_or(valueOf(own, "becomes").value_or(""));
    if (parent.empty()) break;
    record = recordToInherit(parent);
    if (record.empty() || depth == kMostAncestors) return formatted("cannot inherit '{0}'", parent);
  }
  Result<OpDefinition, std::string> op = readOp(fields, names);
  if (!op) return op;
  for (const Trait trait : traitsOf(name.split('.').first)) op->traits[trait] = ReleaseSet::all();
  if (isUncertain_) op->traits[Trait::Uncertain] = ReleaseSet::all();
  if (const auto amendment = amendments_.find(name); amendment != amendments_.end()) {
    amendment->second(*op);
  }
  return op;
}

const OpDefinition* Catalog::findOp(StringRef name) const {
  return find(ops_, name, [this](StringRef key, StringRef record, const ConstraintNames& names) {
    return readOpNamed(key, record, names);
  });
}

const TermDefinition* Catalog::findTerm(const Table<TermDefinition>& table, StringRef name) const {
  return find(table, name, [this](StringRef, StringRef record, const ConstraintNames& names) {
    Result<TermDefinition, std::string> term = readTerm(notation::fieldsOf(record), names);
    if (term) term->isUncertain |= isUncertain_;
    return term;
  });
}

const TermDefinition* Catalog::findType(StringRef name) const { return findTerm(types_, name); }

const TermDefinition* Catalog::findAttribute(StringRef name) const {
  return findTerm(attributes_, name);
}

const EnumDefinition* Catalog::findEnum(StringRef name) const {
  const EnumDefinition* own =
      find(enums_, name, [](StringRef, StringRef record, const ConstraintNames&) {
        return readEnum(notation::fieldsOf(record));
      });
  return own != nullptr || !base_ ? own : base_->findEnum(name);
}

const Constraint* Catalog::findConstraint(StringRef name) const {
  const Constraint* own =
      find(constraints_, name, [](StringRef, StringRef record, const ConstraintNames& names) {
        return readNamedConstraint(notation::fieldsOf(record), names);
      });
  return own != nullptr || !base_ ? own : base_->findConstraint(name);
}

bool Catalog::hasDialect(StringRef name) const { return dialects_.contains(name); }

bool Catalog::hasAllOpsOf(StringRef dialect) const {
  const auto found = dialects_.find(dialect);
  return found != dialects_.end() && found->second.isComplete && !isUncertain_;
}

ArrayRef<Trait> Catalog::traitsOf(StringRef dialect) const {
  const auto found = dialects_.find(dialect);
  if (found != dialects_.end()) return found->second.traits;
  return base_ ? base_->traitsOf(dialect) : ArrayRef<Trait>();
}

std::vector<std::string> Catalog::mistakes() const {
  for (const StringRef name : ops_.names) findOp(name);
  for (const StringRef name : types_.names) findType(name);
  for (const StringRef name : attributes_.names) findAttribute(name);
  for (const StringRef name : enums_.names) findEnum(name);
  for (const StringRef name : constraints_.names) findConstraint(name);
  const std::scoped_lock lock(reading_);
  return mistakes_;
}

}  // namespace oplens::ir
