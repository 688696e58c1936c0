#include "tests/core/exec/vector/case_writer.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"
#include "core/types/type.h"

namespace oplens::exec::test {

std::string Operand::type() const {
  if (kind.empty()) return element;
  return formatted("{0}<{1}{2}{3}>", kind, shapeText(shape), shape.empty() ? "" : "x", element);
}

int64_t CaseWriter::between(int64_t low, int64_t high) {
  return low + static_cast<int64_t>(random_() % static_cast<uint64_t>(high - low + 1));
}

std::string CaseWriter::oneOf(ArrayRef<StringRef> choices) {
  return choices[between(0, std::ssize(choices) - 1)].str();
}

Indices CaseWriter::shape(unsigned leastRank, unsigned mostRank) {
  Indices sizes(between(leastRank, mostRank));
  for (int64_t& size : sizes) size = between(1, sizes.size() == 1 ? 7 : 3);
  return sizes;
}

Indices CaseWriter::permutation(size_t count) {
  Indices order;
  for (int64_t n = 0; std::cmp_less(n, count); ++n) order.insert(order.begin() + between(0, n), n);
  return order;
}

std::string CaseWriter::combiningKind(StringRef element) {
  if (element.starts_with("f")) {
    return oneOf({"add", "add", "mul", "minnumf", "maxnumf", "minimumf", "maximumf"});
  }
  return oneOf({"add", "mul", "minsi", "minui", "maxsi", "maxui", "and", "or", "xor"});
}

std::string CaseWriter::newName() { return formatted("%v{0}", names_++); }

Operand CaseWriter::define(Operand result, StringRef text) {
  result.name = newName();
  line(result.name + " = " + llvm::join(llvm::split(text, '$'), result.type()));
  return result;
}

std::string CaseWriter::number(StringRef element, Numbers numbers) {
  if (element == "i1") return between(0, 2) > 0 ? "true" : "false";
  const bool isFloat = element.contains('f');
  if (numbers == Numbers::Small) {
    const int64_t size = between(1, 3);
    return formatted("{0}{1}", flip() ? size : -size, isFloat ? ".0" : "");
  }
  if (!isFloat) return llvm::itostr(element == "i8" ? between(-128, 127) : between(-30000, 30000));
  const int64_t whole = between(-3, 3);
  return formatted("{0}.{1}", whole, between(1, 99999));
}

std::string CaseWriter::dense(const Indices& shape, function_ref<std::string()> next) {
  if (shape.empty()) return next();
  std::string text;
  for (int64_t n = 0; n < shape.front(); ++n) {
    text += (n == 0 ? "[" : ", ") + dense(Indices(ArrayRef(shape).drop_front()), next);
  }
  return text + "]";
}

Operand CaseWriter::vector(const Indices& shape, const std::string& element, Numbers numbers) {
  const std::string lanes = dense(shape, [&] { return number(element, numbers); });
  return define({"", shape, element}, "arith.constant dense<" + lanes + "> : $");
}

Operand CaseWriter::vectorOf(const Indices& shape, const std::string& element,
                             ArrayRef<int64_t> lanes) {
  const int64_t* lane = lanes.begin();
  const std::string text = dense(shape, [&] { return llvm::itostr(*lane++); });
  return define({"", shape, element}, "arith.constant dense<" + text + "> : $");
}

Operand CaseWriter::scalar(const std::string& element, Numbers numbers) {
  return define({"", {}, element, ""}, "arith.constant " + number(element, numbers) + " : $");
}

Operand CaseWriter::memory(const std::string& kind, const Indices& shape,
                           const std::string& element) {
  const Operand made{"", shape, element, kind};
  const std::string elements = dense(shape, [&] { return number(element, Numbers::Any); });
  if (kind == "tensor") return define(made, "arith.constant dense<" + elements + "> : $");
  const std::string symbol = formatted("@g{0}", names_);
  globals += formatted("memref.global {0} : {1} = dense<{2}>\n", symbol, made.type(), elements);
  return define(made, "memref.get_global " + symbol + " : $");
}

std::string CaseWriter::index(int64_t value) {
  return define({"", {}, "index", ""}, formatted("arith.constant {0} : $", value)).name;
}

std::string CaseWriter::indices(ArrayRef<int64_t> values) {
  std::vector<std::string> names;
  for (const int64_t value : values) names.push_back(index(value));
  return "[" + llvm::join(names, ", ") + "]";
}

void CaseWriter::show(const Operand& value) {
  if (value.kind == "memref" || value.kind == "tensor") {
    std::vector<std::string> counters;
    for (const int64_t size : value.shape) {
      const std::string zero = index(0);
      const std::string one = index(1);
      const std::string end = index(size);
      line(formatted("scf.for {0} = {1} to {2} step {3} {{", counters.emplace_back(newName()), zero,
                     end, one));
    }
    show(define(
        {"", {}, value.element, ""},
        formatted("{0} {1}[{2}] : {3}", value.kind == "memref" ? "memref.load" : "tensor.extract",
                  value.name, llvm::join(counters, ", "), value.type())));
    return line(std::string(counters.size(), '}'));
  }
  Operand shown = value;
  if (value.element.starts_with("f") && between(0, 3) > 0) {
    shown.element = "i" + value.element.substr(1);
    shown = define(shown, formatted("arith.bitcast {0} : {1} to $", value.name, value.type()));
  }
  line(formatted("vector.print {0} : {1}", shown.name, shown.type()));
}

}  // namespace oplens::exec::test
