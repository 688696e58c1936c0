#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/dialect/dialect_set.h"
#include "core/ir/fault.h"
#include "core/ir/tree.h"

namespace oplens::ir {

struct Options {
  /// Without a target, each unit gets the newest release that its spellings fit.
  std::optional<Release> target;
  /// Null means the built-in dialects.
  std::shared_ptr<const DialectSet> dialects;
};

/// `#name = ...` or `!name = ...`.
struct AliasDef {
  Range range;
  Range nameRange;  ///< With its `#` or `!`, as each mention is.
  Range valueRange;
  Attr attribute;
  Type type;
  /// Its uses, including those inside unknown ops and dialect bodies, and those in later units that
  /// do not define the name themselves.
  std::vector<Range> mentions;
};

/// One `@name`, wherever it is written but in a dialect body.
struct SymbolMention {
  Range range;             ///< With its `@`.
  StringRef name;          ///< Without it, and unescaped.
  const Op* op = nullptr;  ///< Null in an alias.
  bool isNested = false;   ///< It follows `::`, so it lies within the mention before it.
  /// It is the `sym_name` of a known op in custom form.
  bool isDefinition = false;
};

/// The text between two split markers or headers of `split-file` parts, a dump of a log, or the
/// whole of a file that has none. A marker does not split an op that goes on after it.
struct Unit {
  Range range;
  /// It opens with this many bytes that are not IR: a marker that is no comment, a whole part in
  /// another language, or the diagnostics in a log.
  Offset foreignSize = 0;
  StringRef part;  ///< The name of the `split-file` part that it lies in, if any.
  /// It is a dump of one op out of a module, so what lies around that op is not known.
  bool isExcerpt = false;
  Release release = kNewestRelease;
  /// The releases that its op names and spellings fit; only the target, if one was given. If it is
  /// empty, each op has its own release.
  ReleaseSet fitting;
  Block* body = nullptr;  ///< Never null, and has no parent.
  std::vector<AliasDef> aliases;
  std::vector<Range> metadata;         ///< Each `{-# ... #-}`.
  std::vector<SymbolMention> symbols;  ///< In the order of the text.
  std::vector<Spelling> spellings;     ///< Whether `release` reads them or not.
  /// Some of its text could not be read, so a definition or a use may be missing from the tree.
  bool hasSyntaxErrors = false;
  std::optional<Range> tooDeep;  ///< Where it passes the limit on nesting. The rest is not read.

  Range code() const { return {range.begin + foreignSize, range.end}; }
};

class Tokens;
struct Storage;

/// A parsed text, which must outlive it. Any text gives a file.
class File {
 public:
  static std::unique_ptr<File> parse(StringRef text, const Options& options = {});
  ~File();

  StringRef text() const { return text_; }
  const Options& options() const { return options_; }
  const DialectSet& dialects() const { return *options_.dialects; }
  /// At least one; together they cover the text.
  ArrayRef<Unit> units() const { return units_; }
  ArrayRef<Range> comments() const { return comments_; }
  /// What reading and name resolution found, in the order of the text. An op has at most one.
  ArrayRef<Fault> faults() const { return faults_; }
  /// Holds the file's types. Any thread may add to it.
  TypeContext& types() const;
  /// Made on first use, by any thread, since checking a file does not need them.
  const Tokens& tokens() const;

  const Unit& unitAt(Offset offset) const;
  /// The innermost op whose range touches the offset, or null.
  const Op* opAt(Offset offset) const;

 private:
  File(StringRef text, const Options& options);

  StringRef text_;
  Options options_;
  std::unique_ptr<Storage> storage_;
  std::vector<Unit> units_;
  std::vector<Range> comments_;
  std::vector<Fault> faults_;
  mutable std::once_flag tokensMade_;
  mutable std::unique_ptr<Tokens> tokens_;
};

/// Prints the tree: each node's own text, and the white space and comments between nodes. Every
/// token belongs to a node, so this is the text that was parsed.
std::string print(const File& file);

}  // namespace oplens::ir
