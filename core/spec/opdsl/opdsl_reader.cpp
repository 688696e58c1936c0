#include "core/spec/opdsl/opdsl_reader.h"

#include <memory>
#include <utility>

#include <llvm/ADT/StringSet.h>

#include "core/spec/opdsl/op_reader.h"
#include "core/spec/opdsl/refusal.h"

namespace oplens::spec {
namespace python {
namespace {

/// What shorthands may add to a file, besides one term for each of its bytes.
constexpr size_t kFreeTerms = 10 * kMaxTerms;

/// Whether a dotted path leads to OpDSL, or through the packages that export it.
bool leadsToOpDsl(ArrayRef<Token> path) {
  return llvm::any_of(path, [](const Token& part) {
    return llvm::is_contained({"mlir", "linalg", "opdsl", "lang"}, part.text);
  });
}

class ModuleReader {
 public:
  ModuleReader(std::shared_ptr<const Schema> schema, size_t textSize, Source& source)
      : schema_(std::move(schema)), source_(source), termsLeft_(kFreeTerms + textSize) {}

  void read(ArrayRef<Line> lines) {
    while (!lines.empty()) {
      const Line& line = lines.front();
      while (!blocks_.empty() && line.indent <= blocks_.back().indent) blocks_.pop_back();
      const size_t taken = line.startsWith("@") ? readDecorated(lines) : 0;
      if (taken == 0) readLine(line);
      lines = lines.drop_front(std::max<size_t>(taken, 1));
    }
  }

 private:
  struct Block {
    unsigned indent = 0;
    /// The names of the function or class that it lies in; null at the module's level.
    std::shared_ptr<Scope> locals;
    /// The `if`, `for` or the like on which it depends whether the block runs once in that scope.
    const Token* condition = nullptr;
  };

  Block innermost() const { return blocks_.empty() ? Block() : blocks_.back(); }
  Scope& scope() { return innermost().locals ? *blocks_.back().locals : module_; }

  /// Gives the number of lines that it has dealt with.
  size_t readDecorated(ArrayRef<Line> lines) {
    FunctionLines function{
        .decorators = lines.take_while([](const Line& line) { return line.startsWith("@"); })};
    const bool isOp = llvm::any_of(function.decorators,
                                   [&](const Line& line) { return isOpDecorator(line, scope()); });
    if (!isOp) {
      for (const Line& decorator : function.decorators) readLine(decorator);
      return function.decorators.size();
    }
    lines = lines.drop_front(function.decorators.size());
    if (!lines.empty() && lines.front().startsWith("def")) {
      function.header = &lines.front();
      function.body = lines.drop_front().take_while(
          [&](const Line& line) { return line.indent > function.header->indent; });
    }
    Definition& definition = source_.definitions.emplace_back(readOp(function, scope(), schema_));
    definition.isLocal = innermost().locals != nullptr;
    if (const Token* condition = innermost().condition; condition && definition.faults.empty()) {
      const Refusal refusal = Refusal::notStatic(
          definition.name.range, formatted("the op is defined under '{0}'", condition->text));
      definition.report(FaultKind::NotStatic, refusal.range(), refusal.what());
    }
    if (!function.header) return function.decorators.size();
    forgetBoundNames(ArrayRef(function.header->tokens).take_front(2));
    return function.decorators.size() + 1 + function.body.size();
  }

  void readLine(const Line& line) {
    if (line.problem) {
      source_.faults.push_back(
          {FaultKind::SourceSyntax, line.problem->range, line.problem->message});
    }
    reportDecoratorCall(line.tokens);
    const Token& first = line.tokens.front();
    if (line.tokens.back().text == ":") {
      stepOver(line.tokens);
      openBlock(line);
      return;
    }
    const bool isImport = first.text == "import" || first.text == "from";
    if (line.problem || (isKeyword(first.text) && !isImport)) {
      stepOver(line.tokens);
      return;
    }
    for (const ArrayRef<Token> statement : splitAt(line.tokens, ";", 0)) readStatement(statement);
  }

  /// `op = linalg_structured_op(f)` makes an op of a function that was stepped over.
  void reportDecoratorCall(ArrayRef<Token> tokens) {
    if (tokens[0].text == "def") return;
    for (const auto& [name, next] : llvm::zip(tokens, tokens.drop_front())) {
      if (name.text != kDecorator || next.text != "(") continue;
      const Refusal refusal = Refusal::notStatic(name.range, "the decorator is called without '@'");
      source_.faults.push_back({FaultKind::NotStatic, refusal.range(), refusal.what()});
    }
  }

  void openBlock(const Line& header) {
    const Token& keyword = header.tokens[header.startsWith("async") ? 1 : 0];
    Block block = innermost();
    block.indent = header.indent;
    if (keyword.text == "def" || keyword.text == "class") {
      block.locals = std::make_shared<Scope>(Scope::inside(scope()));
      block.condition = nullptr;
      for (const auto& [before, name] : llvm::zip(header.tokens, llvm::drop_begin(header.tokens))) {
        const bool isParameter =
            name.depth == 1 && llvm::is_contained({"(", ",", "*", "**"}, before.text);
        if (isParameter) block.locals->forget(name.text);
      }
    } else if (!llvm::is_contained({"try", "with", "finally"}, keyword.text)) {
      block.condition = &keyword;
    }
    blocks_.push_back(std::move(block));
  }

  void readStatement(ArrayRef<Token> statement) {
    if (statement.empty()) return;
    if (statement[0].text == "import" || statement[0].text == "from") {
      readImport(statement);
    } else if (innermost().condition || !tryAssignment(statement)) {
      stepOver(statement);
    }
    for (const Token& token : statement) {
      if (globals_.contains(token.text)) scope().forget(token.text);
    }
  }

  bool tryAssignment(ArrayRef<Token> statement) {
    try {
      const std::optional<AssignmentStatement> assignment = parseAssignment(statement);
      if (!assignment) return false;
      scope().run(*assignment, [](const Value& element, const Value&) {
        throw Refusal::invalid(element.range, "a tensor is assigned outside an op");
      });
      return true;
    } catch (const Refusal&) {
      return false;
    }
  }

  void readImport(ArrayRef<Token> statement) {
    const SmallVector<ArrayRef<Token>> halves = splitAt(statement, "import", 0);
    const ArrayRef<Token> package = halves.front();
    ArrayRef<Token> names = halves.back();
    const bool isBracketed = names.size() >= 2 && names.front().text == "(";
    if (isBracketed) names = names.drop_front().drop_back();
    for (const ArrayRef<Token> item : splitAt(names, ",", isBracketed ? 1 : 0)) {
      if (item.empty() || !item.front().isName()) continue;
      const bool isRenamed = item.size() > 2 && item[item.size() - 2].text == "as";
      const Token& bound = isRenamed ? item.back() : item.front();
      std::optional<Value> value;
      if (leadsToOpDsl(package)) value = findBuiltin(item.front().text, bound.range);
      if (!value && (leadsToOpDsl(item) || leadsToOpDsl(package))) {
        const bool isModule = package.empty() || leadsToOpDsl(item) || item[0].text == "dsl";
        if (isModule) value = Value::named(Value::Kind::Module, bound.text, bound.range);
      }
      scope().bind(bound.text, value.value_or(Value()));
    }
  }

  void stepOver(ArrayRef<Token> tokens) {
    for (const Token& token : tokens) {
      if (!token.isName()) continue;
      scope().spoil(token.text);
      if (tokens[0].text != "global" && tokens[0].text != "nonlocal") continue;
      globals_.insert(token.text);
      module_.forget(token.text);
      for (const Block& block : blocks_) {
        if (block.locals) block.locals->forget(token.text);
      }
    }
    forgetBoundNames(tokens);
  }

  /// Errs on the side of forgetting: every name that stands where Python binds one.
  void forgetBoundNames(ArrayRef<Token> tokens) {
    size_t targetsEnd = tokens[0].text == "del" ? tokens.size() : 0;
    if (tokens[0].text == "for") targetsEnd = splitAt(tokens, "in", 0).front().size();
    for (const auto& [position, token] : llvm::enumerate(tokens)) {
      const bool assigns = token.text.ends_with("=") && token.kind == Token::Kind::Operator &&
                           !llvm::is_contained({"==", "!=", "<=", ">="}, token.text);
      if (assigns && token.depth == 0) targetsEnd = std::max(targetsEnd, position);
    }
    for (const auto& [position, token] : llvm::enumerate(tokens)) {
      const StringRef before = position > 0 ? tokens[position - 1].text : "";
      const StringRef after = position + 1 < tokens.size() ? tokens[position + 1].text : "";
      const bool isTarget =
          position < targetsEnd && before != "." && after != "." && after != "[" && after != "(";
      if (token.isName() && (isTarget || after == ":=" ||
                             llvm::is_contained({"def", "class", "as", "import"}, before))) {
        scope().forget(token.text);
      }
    }
  }

  std::shared_ptr<const Schema> schema_;
  Source& source_;
  size_t termsLeft_;
  Scope module_{termsLeft_};
  std::vector<Block> blocks_;
  /// The names that a function declares `global` or `nonlocal`, and so may change at any time.
  llvm::StringSet<> globals_;
};

}  // namespace
}  // namespace python

Source readOpDsl(StringRef text, const FileSettings& settings) {
  python::Lines lines = python::splitLines(text);
  Source source{.comments = std::move(lines.comments)};
  auto schema = std::make_shared<const Schema>(Generation::Llvm15, settings.target, settings.fork);
  python::ModuleReader(std::move(schema), text.size(), source).read(lines.lines);
  return source;
}

}  // namespace oplens::spec
