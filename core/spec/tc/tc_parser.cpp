#include "core/spec/tc/tc_parser.h"

#include <stdexcept>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "core/source/limits.h"
#include "core/source/text.h"

namespace oplens::spec::tc {
namespace {

constexpr llvm::StringLiteral kDocQuotes = R"(""")";

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

size_t tokenLength(StringRef rest) {
  if (rest.starts_with("//"))
    return rest.take_until([](char c) { return c == '\n' || c == '\r'; }).size();
  if (rest.starts_with("->")) return 2;
  if (rest.starts_with(kDocQuotes)) {
    const size_t end = rest.find(kDocQuotes, kDocQuotes.size());
    return (end == StringRef::npos ? 0 : end) + kDocQuotes.size();
  }
  return isWordCharacter(rest.front()) ? rest.take_while(isWordCharacter).size()
                                       : characterBytes(rest);
}

std::vector<Name> tokenize(StringRef text, std::vector<Range>& comments) {
  std::vector<Name> tokens;
  StringRef rest = text;
  rest.consume_front(kByteOrderMark);
  for (rest = rest.ltrim(); !rest.empty(); rest = rest.ltrim()) {
    const StringRef token = rest.take_front(tokenLength(rest));
    if (token.starts_with("//")) {
      comments.push_back(Range::of(token, text));
    } else {
      tokens.push_back({token, Range::of(token, text)});
    }
    rest = rest.drop_front(token.size());
  }
  return tokens;
}

struct SyntaxError : std::runtime_error {
  SyntaxError(Range where, const std::string& message)
      : std::runtime_error(message), range(where) {}
  Range range;
};

/// Reads the tokens of one op.
class Parser {
 public:
  Parser(ArrayRef<Name> tokens, Op& op) : rest_(tokens), last_(tokens.front().range), op_(op) {}

  void parseOp() {
    expect("ods_def");
    op_.className = bracketedName();
    while (takeIf("implements_interface")) op_.interfaces.push_back(bracketedName());
    expect(":");
    expect("def");
    op_.name = name("the op's name");
    list("(", ")", [&] { parseTensor(false); });
    expect("->");
    list("(", ")", [&] { parseTensor(true); });
    for (const Tensor& tensor : op_.tensors) tensors_.try_emplace(tensor.name.text, &tensor);
    if (takeIf("attr")) list("(", ")", [&] { parseAttribute(); });
    if (next().starts_with(kDocQuotes)) parseDoc();
    parseBody();
    if (!rest_.empty()) fail("'ods_def'");
  }

 private:
  StringRef next() const { return rest_.empty() ? "" : rest_.front().text; }
  Name take() {
    const Name token = rest_.front();
    rest_ = rest_.drop_front();
    last_ = token.range;
    return token;
  }
  bool takeIf(StringRef spelling) {
    if (next() != spelling) return false;
    take();
    return true;
  }

  [[noreturn]] void fail(StringRef wanted) const {
    if (rest_.empty()) throw SyntaxError(last_, formatted("expected {0} after this", wanted));
    throw SyntaxError(rest_.front().range, formatted("expected {0}", wanted));
  }
  void expect(StringRef spelling) {
    if (!takeIf(spelling)) fail(formatted("'{0}'", spelling));
  }
  Name name(StringRef wanted) {
    if (rest_.empty() || !isWordCharacter(next().front()) || llvm::isDigit(next().front())) {
      fail(wanted);
    }
    return take();
  }
  Name bracketedName() {
    expect("<");
    const Name inside = name("a name");
    expect(">");
    return inside;
  }

  void list(StringRef opener, StringRef closer, function_ref<void()> parseItem) {
    expect(opener);
    if (takeIf(closer)) return;
    do {
      parseItem();
    } while (takeIf(","));
    if (!takeIf(closer)) fail(formatted("',' or '{0}'", closer));
  }

  std::vector<Range> indexList() {
    std::vector<Range> indices;
    list("(", ")", [&] {
      std::optional<Range> index;
      for (size_t depth = 0; depth > 0 || (next() != "," && next() != ")");) {
        if (rest_.empty() || StringRef(";{}:").contains(next())) fail("')'");
        if (next() == "(" || next() == "[") ++depth;
        if (depth > 0 && (next() == ")" || next() == "]")) --depth;
        const Range token = take().range;
        index = index.value_or(token).through(token);
      }
      if (!index) fail("an index expression");
      indices.push_back(*index);
    });
    return indices;
  }

  void parseTensor(bool isOutput) {
    Tensor tensor{.name = name("a tensor's name"), .isOutput = isOutput};
    expect(":");
    tensor.elementType = name("an element type such as f32");
    tensor.sizes = indexList();
    tensor.range = tensor.name.range.through(last_);
    op_.tensors.push_back(std::move(tensor));
  }

  void parseAttribute() {
    Attribute attribute{.name = name("an attribute's name")};
    takeIf("?");
    expect(":");
    if (rest_.empty() || !isWordCharacter(next().front())) fail("a type such as 2xi64");
    attribute.elementType = take();
    StringRef& type = attribute.elementType.text;
    for (int64_t size = 0; !type.consumeInteger(10, size); attribute.shape.push_back(size)) {
      if (!type.consume_front("x")) throw SyntaxError(last_, "expected a type such as 2xi64");
    }
    attribute.isArray = takeIf("[");
    if (attribute.isArray) expect("]");
    attribute.range = attribute.name.range.through(last_);
    op_.attributes.push_back(std::move(attribute));
  }

  void parseDoc() {
    Name doc = take();
    if (doc.text == kDocQuotes) throw SyntaxError(doc.range, "this doc string is never closed");
    doc.text = doc.text.drop_front(kDocQuotes.size()).drop_back(kDocQuotes.size());
    op_.doc = doc;
  }

  void parseBody() {
    expect("{");
    do {
      op_.targets.push_back(parseTerm(0));
    } while (takeIf(","));
    expect("=");
    do {
      op_.values.push_back(parseTerm(0));
    } while (takeIf(","));
    expect(";");
    expect("}");
  }

  Term parseTerm(unsigned depth) {
    Term term{.name = name("a tensor or a function")};
    if (depth >= kMaxNesting) {
      throw SyntaxError(last_, formatted("nested more than {0} levels deep", kMaxNesting));
    }
    term.tensor = tensors_.lookup(term.name.text);
    if (term.tensor) {
      term.indices = indexList();
    } else {
      if (next() == "<") list("<", ">", [&] { term.reducedLoops.push_back(name("a loop")); });
      list("(", ")", [&] {
        // No operand is a lone name, so this was meant to be an element.
        if (rest_.size() > 1 && rest_[1].text != "(" && rest_[1].text != "<") {
          throw SyntaxError(term.name.range, unknownTensor(term.name.text));
        }
        term.operands.push_back(parseTerm(depth + 1));
      });
    }
    term.range = term.name.range.through(last_);
    return term;
  }

  std::string unknownTensor(StringRef word) const {
    std::vector<StringRef> names;
    names.reserve(op_.tensors.size());
    for (const Tensor& tensor : op_.tensors) names.push_back(tensor.name.text);
    return unknownName("tensor", word, names);
  }

  ArrayRef<Name> rest_;
  Range last_;
  Op& op_;
  llvm::StringMap<const Tensor*> tensors_;
};

}  // namespace

File parse(StringRef text) {
  File file;
  const std::vector<Name> tokens = tokenize(text, file.comments);
  for (ArrayRef<Name> rest = tokens; !rest.empty();) {
    const auto opensOp = [](const Name& token) { return token.text == "ods_def"; };
    const ArrayRef<Name> own = rest.take_front(1 + rest.drop_front().take_until(opensOp).size());
    Op& op = file.ops.emplace_back();
    op.range = own.front().range.through(own.back().range);
    try {
      Parser(own, op).parseOp();
    } catch (const SyntaxError& error) {
      op.problem = Problem{error.range, error.what()};
    }
    rest = rest.drop_front(own.size());
  }
  return file;
}

}  // namespace oplens::spec::tc
