#include "tablegen/ods/notation_writer.h"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/xxhash.h>

#include "core/ir/dialect/notation.h"

namespace oplens::tablegen::ods {
namespace {

std::string validUtf8(StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

/// Without the indent that all lines after the first share.
std::string dedented(StringRef text) {
  SmallVector<StringRef, 32> lines;
  text.split(lines, '\n');
  size_t indent = StringRef::npos;
  for (StringRef& line : lines) line = line.rtrim();
  for (const StringRef line : llvm::drop_begin(lines)) {
    indent = std::min(indent, line.find_first_not_of(" \t"));
  }
  for (StringRef& line : llvm::drop_begin(lines)) line = line.substr(indent);
  return llvm::join(lines, "\n");
}

}  // namespace

void addTests(Tests& to, const Tests& more) {
  for (const std::string& test : more) {
    if (!llvm::is_contained(to, test)) to.push_back(test);
  }
}

Tests anyOf(ArrayRef<Tests> choices) {
  Tests parts;
  for (const Tests& choice : choices) {
    if (choice.empty()) return {};
    addTests(parts, {choice.size() == 1 ? choice.front() : applied("all", choice)});
  }
  return parts.size() == 1 ? choices.front() : Tests{applied("anyOf", parts)};
}

std::string applied(StringRef name, const Tests& tests) {
  return tests.empty() ? name.str() : name.str() + "(" + llvm::join(tests, ", ") + ")";
}

std::string appliedToText(StringRef name, StringRef text) {
  const bool isWord = !text.empty() && text.find_first_of(" \n,:=()\"") == StringRef::npos;
  return applied(name, {isWord ? text.str() : ir::notation::quoted(text)});
}

StringRef findTest(const Tests& tests, StringRef name) {
  for (const StringRef test : tests) {
    if (test.split('(').first == name) return test;
  }
  return {};
}

std::string oneLine(StringRef text) {
  SmallVector<StringRef, 16> words;
  llvm::SplitString(text, words);
  return validUtf8(llvm::join(words, " "));
}

std::string listField(StringRef key, ArrayRef<std::string> items) {
  return ir::notation::field(key, llvm::join(items, ", "));
}

std::string openRecord(StringRef kind, StringRef name, Def def) {
  return formatted("{0} {1}\n", kind, name) +
         ir::notation::field("summary", oneLine(def.text("summary"))) +
         ir::notation::field("description", validUtf8(dedented(def.text("description"))));
}

std::string SharedRecords::add(StringRef kind, const std::string& fields) {
  std::string name = kind.take_front().str() + llvm::utohexstr(llvm::xxh3_64bits(fields));
  records_.try_emplace(name, formatted("{0} {1}\n{2}", kind, name, fields));
  return name;
}

std::string SharedRecords::constraint(const Tests& tests, StringRef summary) {
  return add("constraint",
             ir::notation::field("summary", oneLine(summary)) + listField("holds", tests));
}

std::string SharedRecords::enumeration(Def info) {
  std::string& test = enums_[info.record()];
  if (!test.empty()) return test;
  std::vector<std::string> cases;
  for (const Def each : info.defs("enumerants")) {
    cases.push_back(
        formatted("{0} = {1}", ir::notation::quoted(each.text("str")), each.number("value")));
  }
  std::string fields = listField("cases", cases);
  if (info.is("BitEnumBase") || info.is("BitEnumAttr")) {
    fields += info.text("separator").contains(',') ? "separator ,\n" : "separator |\n";
  }
  // Before LLVM 21, only the attribute that holds an enum has its width.
  const int64_t width = std::max(info.number("bitwidth"), info.def("valueType").number("bitwidth"));
  if (width > 0 && width <= 64) fields += formatted("type i{0}\n", width);
  return test = applied("enum", {add("enum", fields)});
}

}  // namespace oplens::tablegen::ods
