#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/symbols.h"
#include "core/source/text.h"
#include "lsp/ir/features.h"
#include "lsp/ir/op_completions.h"
#include "lsp/ir/queries.h"
#include "lsp/ir/referent.h"
#include "lsp/ir/scope.h"
#include "lsp/ir/statement.h"

namespace oplens::lsp {
namespace {

using ir::Tok;

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$'; }

/// The name around the cursor, with its sigil or its opening quote.
Range wordAt(StringRef text, Offset cursor) {
  Range word = Range::at(cursor);
  while (word.begin > 0 && isWordCharacter(text[word.begin - 1])) --word.begin;
  while (word.end < text.size() && isWordCharacter(text[word.end])) ++word.end;
  if (word.begin > 0 && StringRef("%^@#!\"").contains(text[word.begin - 1])) --word.begin;
  if (word.in(text).starts_with("\"") && text.substr(word.end).starts_with("\"")) ++word.end;
  return word;
}

std::string joined(ArrayRef<Type> types) {
  return llvm::join(llvm::map_range(types, [](Type type) { return type.str(); }), ", ");
}

/// The kinds of function that `#linalg.type_fn<` or its like takes, if the text ends so.
SmallVector<FnKind, 3> functionKindsAfter(StringRef before) {
  if (!before.consume_back("<")) return {};
  if (before.ends_with("elementwise_kind")) return {FnKind::Unary, FnKind::Binary, FnKind::Ternary};
  for (const FnKind kind : {FnKind::Unary, FnKind::Binary, FnKind::Ternary, FnKind::Type}) {
    if (before.ends_with(formatted("{0}_fn", nameOf(kind)))) return {kind};
  }
  return {};
}

class Completer {
 public:
  Completer(const ir::File& file, Offset cursor)
      : file_(file),
        text_(file.text()),
        unit_(file.unitAt(cursor)),
        word_(wordAt(text_, cursor)),
        statement_(
            Statement::before(text_, {std::min(unit_.range.begin, word_.begin), word_.begin})),
        scope_(file, startsOp() ? word_.begin : statement_.tokens.front().range.begin) {}

  Completions run() && {
    const char sigil = word_.empty() ? '\0' : text_[word_.begin];
    if (const auto kinds = functionKindsAfter(text_.take_front(word_.begin)); !kinds.empty()) {
      for (const FnKind kind : kinds) add(functionCompletions(kind, unit_.release, false));
    } else if (sigil == '%') {
      addValues();
    } else if (sigil == '^') {
      addBlocks();
    } else if (sigil == '@') {
      addSymbols();
    } else if (sigil == '#' || sigil == '!') {
      addAttributeValues();
      addAliases(sigil);
    } else if (label() == "iterator_types") {
      addWords({"\"parallel\"", "\"reduction\""});
    } else if (sigil != '"') {
      addByPlace();
    }
    return {word_, std::move(items_)};
  }

 private:
  StringRef label() const { return statement_.open.empty() ? "" : statement_.open.back().label; }
  bool isInside(Tok bracket) const {
    return !statement_.open.empty() && statement_.open.back().kind == bracket;
  }
  bool isInLabel() const {
    return isInside(Tok::LParen) && statement_.tokens.front().kind == Tok::BlockId;
  }
  bool isAfterOpName(const ir::Token& token) const {
    return statement_.opName.empty() || text_.data() + token.range.begin > statement_.opName.data();
  }
  const op::StructuredOp* definition() const {
    return findDefinition(file_, statement_.opName, unit_.release);
  }

  /// A line starts a new op unless the one before it is plainly unfinished.
  bool startsOp() const {
    if (statement_.tokens.empty()) return true;
    const bool awaitsMore =
        llvm::is_contained({Tok::Comma, Tok::Colon, Tok::Equal, Tok::Arrow}, statement_.kindBack());
    return startsItsLine(text_, word_.begin) && statement_.open.empty() && !awaitsMore;
  }

  void add(std::vector<Completion> items) {
    for (Completion& item : items) items_.push_back(std::move(item));
  }

  bool isOffered(StringRef label) const {
    return llvm::any_of(items_, [&](const Completion& item) { return item.label == label; });
  }

  void addOtherTypes() {
    addAliases('!');
    for (Completion& item : commonTypeCompletions()) {
      if (!isOffered(item.label)) items_.push_back(std::move(item));
    }
  }

  void addWords(ArrayRef<StringRef> words) {
    for (const StringRef word : words) items_.push_back({word.str(), CompletionKind::EnumMember});
  }

  void addByPlace() {
    const Tok previous = statement_.kindBack();
    const bool endsClause =
        statement_.spellingBack() == statement_.opName ||
        llvm::is_contained({Tok::RParen, Tok::RBrace, Tok::RSquare, Tok::Greater}, previous);
    if (endsClause) add(clauseCompletions(statement_, definition(), unit_.release));
    if (!items_.empty() && !startsOp()) return;
    if (startsOp() || statement_.expectsOpName()) {
      const bool endsLine = text_.slice(word_.end, lineAt(text_, word_.end).end).trim().empty();
      add(opCompletions(file_, unit_.release, endsLine));
    } else if (isInLabel()) {
      addBodyArguments();
      if (previous == Tok::Colon) addOtherTypes();
    } else if (previous == Tok::LBrace && (label() == "linalg.map" || label() == "linalg.reduce")) {
      add(payloadCompletions(unit_.release));
    } else if (isInside(Tok::LBrace) && (previous == Tok::LBrace || previous == Tok::Comma)) {
      add(attributeCompletions(statement_.opName, definition()));
      std::erase_if(items_, [&](const Completion& item) { return statement_.hasWord(item.label); });
    } else if (previous == Tok::Equal || label() == "indexing_maps") {
      addAttributeValues();
      addAliases('#');
    } else if (expectsType()) {
      // What a value is converted to cannot be told from its operands.
      if (statement_.spellingBack() != "to") addInferredTypes();
      addOtherTypes();
    } else if (statement_.spellingBack() == "arith.cmpi") {
      addWords(predicateNames(ScalarOp::CmpI));
    } else if (statement_.spellingBack() == "arith.cmpf") {
      addWords(predicateNames(ScalarOp::CmpF));
    } else if (previous == Tok::LParen || previous == Tok::Comma ||
               llvm::is_contained(
                   {statement_.opName, StringRef("to"), StringRef("step"), StringRef("into")},
                   statement_.spellingBack())) {
      if (!isInside(Tok::Less) && label() != "<") addValues();
    }
  }

  bool expectsType() const {
    const Tok previous = statement_.kindBack();
    if (isInside(Tok::Less)) return false;
    if (previous == Tok::Colon || previous == Tok::Arrow) return true;
    const bool goesOn = (previous == Tok::Comma && statement_.opName != "func.func") ||
                        statement_.spellingBack() == "to" || statement_.spellingBack() == "into";
    // The colon of `%r:2 =` starts no types.
    return goesOn && llvm::any_of(statement_.innerTokens(), [&](const ir::Token& token) {
             return token.kind == Tok::Colon && isAfterOpName(token);
           });
  }

  void addValues() {
    // At the start of a line a name is being defined.
    if (startsOp() || isInLabel()) return;
    for (const Scope::VisibleValue& value : scope_.values) {
      items_.push_back(
          {value.name, CompletionKind::Variable, value.type ? value.type.str().str() : ""});
    }
  }

  void addBlocks() {
    const ir::Region* region = scope_.blocks.back()->parent;
    if (region == nullptr) return;
    // No branch may lead to the entry block.
    for (const ir::Block* block : region->blocks.drop_front()) {
      if (block->labelRange.empty() || block->labelRange == word_) continue;
      items_.push_back({block->labelRange.in(text_).str(), CompletionKind::Reference});
    }
  }

  void addSymbols() {
    const ir::Symbols symbols(file_);
    for (const ir::Block* block : llvm::reverse(scope_.blocks)) {
      for (const ir::Op* op : block->ops) {
        const std::optional<StringRef> name = symbols.nameOf(*op);
        const Range written = name ? symbolNameRange(file_, *op) : Range();
        if (!name || written == word_) continue;
        const Type type = op->attr("function_type").asType();
        items_.push_back({"@" + written.in(text_).ltrim('@').str(), CompletionKind::Function,
                          (type ? type.str() : op->name).str()});
      }
      if (block->parent != nullptr && block->parent->parent->kind == ir::OpKind::Module) break;
    }
  }

  void addAliases(char sigil) {
    constexpr size_t kMaxDetailBytes = 120;
    for (const ir::AliasDef& alias : unit_.aliases) {
      if (text_[alias.nameRange.begin] != sigil || alias.range.end >= word_.begin) continue;
      const StringRef value = alias.valueRange.in(text_);
      items_.push_back({alias.nameRange.in(text_).str(), CompletionKind::Constant,
                        value.size() <= kMaxDetailBytes ? value.str() : ""});
    }
  }

  void addAttributeValues() {
    if (statement_.kindBack() != Tok::Equal) return;
    add(valueCompletions(statement_.opName, definition(), statement_.spellingBack(1),
                         unit_.release));
  }

  /// The label of a structured op's body takes an element of each operand.
  void addBodyArguments() {
    const ArrayRef<ir::Token> operands =
        ArrayRef(statement_.holder).drop_until([&](const ir::Token& token) {
          return token.range.in(text_) == "ins" || token.range.in(text_) == "outs";
        });
    const size_t inputCount = typesOfValues(operands.take_until([&](const ir::Token& token) {
                                return token.range.in(text_) == "outs";
                              })).size();
    const SmallVector<Type> types = typesOfValues(operands);
    SmallVector<std::string> arguments;
    for (const auto [position, type] : llvm::enumerate(types)) {
      const bool isInput = position < inputCount;
      const size_t number = isInput ? position : position - inputCount;
      arguments.push_back(formatted("%{0}{1}: {2}", isInput ? "in" : "out",
                                    number == 0 ? "" : formatted("_{0}", number), type.element()));
    }
    const size_t written = llvm::count_if(
        statement_.tokens, [](const ir::Token& token) { return token.kind == Tok::ValueId; });
    if (statement_.kindBack() == Tok::Colon) {
      if (written > 0 && written <= types.size())
        addInferred(types[written - 1].element().str().str());
    } else if (written < types.size()) {
      addInferred(llvm::join(ArrayRef(arguments).drop_front(written), ", "));
    }
  }

  /// Of the values among the tokens, but for the op's own results; empty if one is not known.
  SmallVector<Type> typesOfValues(ArrayRef<ir::Token> tokens) const {
    SmallVector<Type> types;
    for (const auto& [position, token] : llvm::enumerate(tokens)) {
      if (token.kind != Tok::ValueId || !isAfterOpName(token)) continue;
      Range name = token.range;
      if (position + 1 < tokens.size() && tokens[position + 1].kind == Tok::HashId &&
          tokens[position + 1].range.begin == name.end) {
        name.end = tokens[position + 1].range.end;
      }
      types.push_back(scope_.typeOf(name.in(text_)));
      if (!types.back()) return {};
    }
    return types;
  }

  Type calleeType() const {
    if (statement_.opName != "call" && statement_.opName != "func.call") return {};
    const auto callee = llvm::find_if(
        statement_.tokens, [](const ir::Token& token) { return token.kind == Tok::SymbolId; });
    const ArrayRef<ir::Op*> neighbours = scope_.blocks.back()->ops;
    if (callee == statement_.tokens.end() || neighbours.empty()) return {};
    const ir::Op* function = ir::Symbols(file_).lookUp(
        *neighbours.front(), callee->range.in(text_).drop_front().trim('"'));
    return function != nullptr ? function->attr("function_type").asType() : Type();
  }

  SmallVector<Type> resultTypes() const {
    if (const Type callee = calleeType()) return SmallVector<Type>(ArrayRef(callee->results));
    const ArrayRef<ir::Token> outputs =
        ArrayRef(statement_.tokens)
            .drop_until([&](const ir::Token& token) { return token.range.in(text_) == "outs"; })
            .take_until([](const ir::Token& token) { return token.kind == Tok::Colon; });
    SmallVector<Type> types = typesOfValues(outputs);
    llvm::erase_if(types, [](Type type) { return !type.isTensor(); });
    return types;
  }

  void addInferred(const std::string& text) {
    if (!text.empty() && !isOffered(text))
      items_.push_back({text, CompletionKind::Type, "inferred"});
  }

  void addInferredTypes() {
    if (statement_.kindBack() == Tok::Arrow) {
      const SmallVector<Type> types = resultTypes();
      addInferred(types.size() > 1 ? "(" + joined(types) + ")" : joined(types));
      return;
    }
    if (const Type callee = calleeType()) addInferred(callee.str().str());
    const SmallVector<Type> types = typesOfValues(statement_.innerTokens());
    const StringRef opName = statement_.opName;
    if (isInside(Tok::LParen) || opName.ends_with("return") || opName.ends_with("yield")) {
      addInferred(joined(ArrayRef(types).drop_front(std::min(writtenTypeCount(), types.size()))));
      return;
    }
    // Most other ops name one type: that of their shaped operand, or the one that all share.
    for (const Type type : types) {
      if (type.isShaped()) addInferred(type.str().str());
    }
    for (const Type type : llvm::reverse(types)) addInferred(type.str().str());
  }

  size_t writtenTypeCount() const {
    return statement_.kindBack() == Tok::Comma ? itemAtEnd(statement_.innerTokens()) : 0;
  }

  const ir::File& file_;
  StringRef text_;
  const ir::Unit& unit_;
  Range word_;
  Statement statement_;
  Scope scope_;
  std::vector<Completion> items_;
};

}  // namespace

Completions completeInIr(const ir::File& file, Offset offset) {
  const bool isInComment = llvm::any_of(file.comments(), [&](Range comment) {
    return comment.begin < offset && offset <= comment.end;
  });
  return isInComment ? Completions() : Completer(file, offset).run();
}

}  // namespace oplens::lsp
