#include "core/spec/opdsl/op_reader.h"

#include <utility>

#include <llvm/Support/ConvertUTF.h>

#include "core/spec/opdsl/comprehension.h"
#include "core/spec/opdsl/operators.h"
#include "core/spec/opdsl/python_strings.h"
#include "core/spec/opdsl/refusal.h"

namespace oplens::spec::python {
namespace {

using Form = Expression::Kind;
using Kind = Value::Kind;

Range rangeOf(ArrayRef<Token> tokens) { return tokens.front().range.through(tokens.back().range); }

ArrayRef<Token> tokensOf(const Line& line) {
  if (line.problem) throw Refusal::invalid(line.problem->range, line.problem->message);
  return line.tokens;
}

bool isUtf8(StringRef text) {
  const llvm::UTF8* begin = text.bytes_begin();
  return llvm::isLegalUTF8String(&begin, text.bytes_end()) != 0;
}

class OpReader {
 public:
  OpReader(const Scope& outer, Definition& definition)
      : outer_(outer), locals_(Scope::inside(outer)), definition_(definition) {}

  void read(const FunctionLines& lines) {
    const Line* header = lines.header;
    if (!header || header->tokens.size() < 2 || !header->tokens[1].isName()) {
      throw Refusal::invalid(lines.decorators.back().range(), "expected 'def NAME(' after this");
    }
    definition_.name = {header->tokens[1].text.str(), header->tokens[1].range};
    for (const Line& decorator : lines.decorators) readDecorator(decorator);
    if (!definition_.className) {
      definition_.className = {defaultClassName(*definition_.name), definition_.name.range};
    }
    readStatements(readHeader(tokensOf(*header)));
    for (const Line& line : lines.body) {
      if (line.indent != lines.body.front().indent) {
        throw Refusal::invalid(line.tokens[0].range, "this line is not indented like the others");
      }
      if (!hasReturned_) readStatements(tokensOf(line));
    }
    if (!hasAssigned_) {
      throw Refusal::invalid(definition_.name.range, "this op assigns nothing to an output");
    }
    defineBody(comprehension_, definition_);
  }

 private:
  void readDecorator(const Line& line) {
    if (!isOpDecorator(line, outer_)) {
      throw Refusal::notStatic(line.range(), "another decorator may change the op");
    }
    const Expression decorator = parseExpression(tokensOf(line).drop_front());
    if (decorator.kind != Form::Call) return;
    const auto arguments =
        bindArguments(outer_.argumentsOf(decorator), {"dsl_func", "op_name", "op_class_name"}, 0);
    if (arguments[0]) {
      throw Refusal::invalid(arguments[0]->range, "name the op with op_name=\"...\"");
    }
    const auto take = [](const std::optional<Value>& given, Word& word) {
      if (!given || given->is(Kind::None)) return;
      word = {expect(*given, Kind::String, "a string").name, given->nameRange};
    };
    take(arguments[1], definition_.name);
    take(arguments[2], definition_.className);
  }

  /// Gives what follows the `:` on the same line.
  ArrayRef<Token> readHeader(ArrayRef<Token> header) {
    const ArrayRef<Token> signature = splitAt(header, ":", 0).front();
    if (signature.size() == header.size() || signature.size() < 4 || signature[2].text != "(") {
      throw Refusal::invalid(header[1].range, "expected '(PARAMETERS):' after this");
    }
    const ArrayRef<Token> inside = splitAt(signature.drop_front(3), ")", 0).front();
    for (const ArrayRef<Token> parameter : splitAt(inside, ",", 1)) {
      if (!parameter.empty() && (parameter.size() > 1 || parameter[0].text != "/")) {
        readParameter(parameter);
      }
    }
    defineArgs(comprehension_.parameters, definition_);
    return header.drop_front(signature.size() + 1);
  }

  void readParameter(ArrayRef<Token> tokens) {
    const size_t head = splitAt(tokens, "=", 1).front().size();
    Value value;
    if (tokens[0].isName() && head + 1 < tokens.size()) {
      value = outer_.evaluate(parseExpression(tokens.drop_front(head + 1)));
    }
    if (!value.parameter || value.hasParts()) {
      throw Refusal::invalid(rangeOf(tokens),
                             "a parameter's default must be a TensorDef, a ScalarDef or an "
                             "attribute's Def");
    }
    if (value.fnKind == FnKind::Ternary) {
      throw Refusal::invalid(value.range, "OpDSL's decorator refuses a TernaryFnAttrDef");
    }
    auto parameter = std::make_shared<Parameter>(*value.parameter);
    parameter->name = tokens[0].text.str();
    parameter->nameRange = tokens[0].range;
    parameter->range = value.range;
    value.parameter = parameter;
    locals_.bind(parameter->name, std::move(value));
    comprehension_.parameters.push_back(std::move(parameter));
  }

  void readStatements(ArrayRef<Token> line) {
    for (const ArrayRef<Token> statement : splitAt(line, ";", 0)) {
      if (statement.empty() || hasReturned_) continue;
      readStatement(statement);
      isFirstStatement_ = false;
    }
  }

  void readStatement(ArrayRef<Token> statement) {
    const StringRef first = statement[0].text;
    hasReturned_ = first == "return" && (statement.size() == 1 ||
                                         (statement.size() == 2 && statement[1].text == "None"));
    if (hasReturned_ || first == "pass" || first == "...") return;
    if (isKeyword(first) || first == "@") {
      throw Refusal::notStatic(statement[0].range, formatted("'{0}' is not OpDSL", first));
    }
    if (const std::optional<AssignmentStatement> assignment = parseAssignment(statement)) {
      locals_.run(*assignment,
                  [&](const Value& element, const Value& value) { store(element, value); });
    } else {
      readExpression(parseExpression(statement));
    }
  }

  void readExpression(const Expression& expression) {
    if (expression.kind == Form::Strings) {
      if (isFirstStatement_) readDoc(locals_.evaluate(expression));
      return;
    }
    const Value callee =
        expression.kind == Form::Call ? locals_.evaluate(expression.parts[0]) : Value();
    const StringRef name = callee.is(Kind::Builtin) ? StringRef(callee.name) : "";
    if (name != "domain" && name != "implements" && name != "defines") {
      locals_.evaluate(expression);
      return;
    }
    const Call call = locals_.argumentsOf(expression);
    if (!call.keywords.empty()) {
      throw Refusal::invalid(call.keywords[0].second.range, name.str() + " takes no keywords");
    }
    for (const Value& item : call.positional) {
      if (name == "domain") {
        comprehension_.domain.push_back(expect(item, Kind::Loop, "a loop such as D.m"));
      } else if (name == "implements") {
        definition_.implements.push_back(
            {expect(item, Kind::Interface, "an interface").name, item.range});
      } else {
        definition_.defines.push_back({expect(item, Kind::Flag, "Canonicalizer").name, item.range});
      }
    }
  }

  void readDoc(const Value& doc) {
    if (!isUtf8(doc.name)) throw Refusal::invalid(doc.range, "this docstring is not UTF-8");
    definition_.doc = {cleanDoc(doc.name), doc.range};
  }

  void store(const Value& element, const Value& value) {
    if (std::exchange(hasAssigned_, true)) {
      throw Refusal::invalid(element.range, "OpDSL allows an op only one assignment to a tensor");
    }
    comprehension_.target = element;
    comprehension_.value = value.is(Kind::Reduction) ? value : expectBodyExpression(value);
  }

  const Scope& outer_;
  Scope locals_;
  Definition& definition_;
  Comprehension comprehension_;
  bool isFirstStatement_ = true;
  bool hasAssigned_ = false;
  bool hasReturned_ = false;
};

}  // namespace

bool isOpDecorator(const Line& line, const Scope& outer) {
  const ArrayRef<Token> name = splitAt(ArrayRef(line.tokens).drop_front(), "(", 0).front();
  if (name.empty()) return false;
  if (name.back().text == kDecorator) return true;
  try {
    const Value decorator = outer.evaluate(parseExpression(name));
    return decorator.is(Kind::Builtin) && decorator.name == kDecorator;
  } catch (const Refusal&) {
    return false;
  }
}

Definition readOp(const FunctionLines& lines, const Scope& outer,
                  std::shared_ptr<const Schema> schema) {
  Definition definition{.schema = std::move(schema), .range = lines.decorators.front().range()};
  if (lines.header) definition.range = definition.range.through(lines.header->range());
  if (!lines.body.empty()) definition.range = definition.range.through(lines.body.back().range());
  try {
    OpReader(outer, definition).read(lines);
  } catch (const Refusal& refusal) {
    definition.report(refusal.isInvalid() ? FaultKind::SourceSyntax : FaultKind::NotStatic,
                      refusal.range(), refusal.what());
  }
  return definition;
}

}  // namespace oplens::spec::python
