// The definitions in one text of records (docs/definitions.md). A record is read when it is first
// asked for, so a catalog of thousands of ops costs a file only those that it uses. Safe to use
// from several threads.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>

#include "core/ir/dialect/definition.h"

namespace oplens::ir {

class Catalog {
 public:
  /// Changes an op once it is read, to add what the notation cannot say.
  using Amendment = std::function<void(OpDefinition&)>;

  /// Its records may name those of `base`. With `isUncertain`, each has `Trait::Uncertain`.
  explicit Catalog(std::string text, std::shared_ptr<const Catalog> base = nullptr,
                   bool isUncertain = false);
  /// For a text that is part of the program, and so needs no copy.
  static std::shared_ptr<Catalog> ofEmbedded(llvm::StringLiteral text);

  /// Call it only before the catalog is shared. If the text lacks the op, it is added as
  /// `like form`.
  void amend(StringRef name, StringRef form, Amendment amendment);

  // Each gives null if there is no such record, or if it has a mistake.
  const OpDefinition* findOp(StringRef name) const;
  const TermDefinition* findType(StringRef name) const;
  const TermDefinition* findAttribute(StringRef name) const;
  const Constraint* findConstraint(StringRef name) const;

  /// Whether it has a `dialect` record of that name, and whether that record is `complete`.
  bool hasDialect(StringRef name) const;
  bool hasAllOpsOf(StringRef dialect) const;
  /// The traits of all ops of the dialect, by its record here or else in the base.
  ArrayRef<Trait> traitsOf(StringRef dialect) const;

  // In the order of the text.
  ArrayRef<StringRef> opNames() const { return ops_.names; }
  ArrayRef<StringRef> typeNames() const { return types_.names; }
  ArrayRef<StringRef> attributeNames() const { return attributes_.names; }

  /// Reads every record, and says what is wrong with those that have a mistake.
  std::vector<std::string> mistakes() const;

 private:
  template <typename T>
  struct Table {
    struct Entry {
      StringRef record;
      bool isRead = false;
      std::unique_ptr<const T> definition;
    };

    Entry& add(StringRef name, StringRef record);

    mutable llvm::StringMap<Entry, llvm::BumpPtrAllocator> entries;
    std::vector<StringRef> names;
  };
  using Fields = SmallVector<notation::Field, 16>;

  void addRecords(StringRef text);
  template <typename T, typename Read>
  const T* find(const Table<T>& table, StringRef name, Read read) const;
  const EnumDefinition* findEnum(StringRef name) const;
  const TermDefinition* findTerm(const Table<TermDefinition>& table, StringRef name) const;
  Result<OpDefinition, std::string> readOpNamed(StringRef name, StringRef record,
                                                const ConstraintNames& names) const;
  StringRef recordToInherit(StringRef name) const;

  std::string text_;
  std::shared_ptr<const Catalog> base_;
  bool isUncertain_;
  Table<OpDefinition> ops_;
  Table<TermDefinition> types_;
  Table<TermDefinition> attributes_;
  Table<EnumDefinition> enums_;
  Table<Constraint> constraints_;
  llvm::StringMap<StringRef> forms_;
  llvm::StringMap<DialectDefinition> dialects_;
  llvm::StringMap<Amendment, llvm::BumpPtrAllocator> amendments_;
  mutable std::recursive_mutex reading_;  ///< Reading a record reads those that it names.
  mutable std::vector<std::string> mistakes_;
};

}  // namespace oplens::ir
