// `vector.print`, and the functions of MLIR's runtime library, with the same text as there.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Format.h>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/values/value_text.h"

namespace oplens::exec {
namespace {

std::string printed(const Scalar& value) {
  if (value.type.isComplex()) {
    return "(" + printed(value.real()) + "," + printed(value.imaginary()) + ")";
  }
  if (value.type.isFloat()) return formatted("{0}", llvm::format("%g", value.asDouble()));
  return value.type.isIndex() ? llvm::toString(value.bits, 10, false) : scalarText(value);
}

/// How many dims start again at this index.
size_t trailingZeros(ArrayRef<int64_t> index) {
  return llvm::find_if(llvm::reverse(index), std::identity()) - index.rbegin();
}

/// `( ( 1, 2 ), ( 3, 4 ) )`. A vector of rank 0 prints as one of rank 1.
std::string printedVector(Frame& frame, const ir::Use& use) {
  const View& vector = frame.view(use);
  if (const std::optional<Indices> lane = vector.firstUndefined()) {
    usedUndefined(use.range,
                  formatted("lane {0} of {1}", indexText(*lane), frame.machine().nameOf(use)),
                  vector.at(*lane).undefined);
  }
  std::string text;
  const auto repeat = [&](StringRef mark, size_t times) {
    while (times-- > 0) text += mark;
  };
  const size_t depth = std::max(vector.rank(), 1U);
  forEachIndex(vector.shape, [&](ArrayRef<int64_t> lane) {
    const size_t restarted = text.empty() ? depth : trailingZeros(lane);
    if (!text.empty()) {
      repeat(" )", restarted);
      text += ", ";
    }
    repeat("( ", restarted);
    text += printed(vector.at(lane));
    frame.context().tick();
  });
  repeat(" )", depth);
  return text;
}

StringRef punctuation(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("newline", "\n")
      .Case("comma", ", ")
      .Case("open", "( ")
      .Case("close", " )")
      .Default("");
}

/// The element type of the library's function, from the end of its name: `f32`, `ind`, `c64`.
std::optional<ScalarType> elementNamedBy(StringRef suffix) {
  if (suffix == "ind") return ScalarType::index();
  if (suffix == "c32") return ScalarType::complex(ScalarType::f32());
  if (suffix == "c64") return ScalarType::complex(ScalarType::f64());
  return ScalarType::parse(suffix);
}

/// The library writes elements to a C++ stream, which takes an `int8_t` for a character.
std::string streamed(const Scalar& value) {
  if (value.type != ScalarType::integer(8)) return printed(value);
  return {static_cast<char>(value.bits.getZExtValue())};
}

/// `variant` is what follows `printMemref` in lower case: `f32`, `2df32`, `shapef32`.
void printMemRef(RunContext& context, View view, StringRef variant, const ir::Op& site) {
  const Range where = site.nameRange;
  const bool isShapeOnly = variant.consume_front("shape");
  const bool isUnranked = variant.empty() || !llvm::isDigit(variant.front());
  std::string text =
      formatted("{0}Memref base@ = {1:x} rank = {2} offset = {3} sizes = {4} strides = {5}",
                isUnranked ? "Unranked " : "", view.buffer->life.address, view.rank(), view.offset,
                indexText(view.shape), indexText(view.strides));
  if (isShapeOnly) return context.print(text + "\n", where);

  if (view.buffer->life.freedAt) {
    undefinedBehaviour(where, "the memref to print was freed",
                       {{*view.buffer->life.freedAt, "it was freed here"}});
  }
  if (!view.fitsBuffer()) undefinedBehaviour(where, "the memref reaches outside its allocation");
  if (const std::optional<Indices> index = view.firstUndefined()) {
    usedUndefined(where, "the printed element " + indexText(*index), view.at(*index).undefined);
  }
  // The function reads the bytes as its own type, whatever the declaration says.
  const std::optional<ScalarType> element =
      elementNamedBy(isUnranked ? variant : variant.split('d').second);
  if (element && bytesOf(*element) == bytesOf(view.element)) view.element = *element;
  text += " data = \n";
  const size_t depth = std::max(view.rank(), 1U);
  text.append(depth, '[');
  bool isFirst = true;
  forEachIndex(view.shape, [&](ArrayRef<int64_t> index) {
    if (!std::exchange(isFirst, false)) {
      const size_t restarted = trailingZeros(index);
      text.append(restarted, ']').append(restarted > 0 ? ", \n" : ", ");
      text.append(depth - restarted, ' ').append(restarted, '[');
    }
    context.print(text + streamed(view.at(index)), where);
    text.clear();
    context.tick();
  });
  context.print(text.append(depth, ']') + "\n", where);
}

}  // namespace

void runVectorPrint(Frame& frame, const ir::Op& op) {
  if (const std::optional<StringRef> literal = op.attr("stringLiteral").asString()) {
    return frame.context().print(*literal, op.nameRange);
  }
  const ir::Attr mark = op.attr("punctuation");
  std::string text;
  for (const ir::Use& use : op.operands) {
    text += typeOf(use).isVector() ? printedVector(frame, use) : printed(frame.definedScalar(use));
  }
  text += punctuation(mark ? mark.dialectBody().trim() : "newline");
  frame.context().print(text, op.nameRange);
}

std::optional<Values> callRuntime(Machine& machine, StringRef name, ArrayRef<Value> arguments,
                                  const ir::Op& site) {
  // Older releases spell these `print_memref_f32` and `print_newline`.
  std::string plain = name.lower();
  std::erase(plain, '_');
  StringRef rest = plain;
  rest.consume_front("mlirciface");
  if (rest == "rtclock" && arguments.empty()) {
    return Values{Scalar::ofDouble(machine.context.secondsSinceStart(), ScalarType::f64())};
  }
  if (!rest.consume_front("print") || arguments.size() > 1) return std::nullopt;
  if (arguments.empty()) {
    if (punctuation(rest).empty()) return std::nullopt;
    machine.context.print(punctuation(rest), site.nameRange);
  } else if (const auto* view = std::get_if<View>(&arguments.front())) {
    if (!rest.consume_front("memref")) return std::nullopt;
    if (view->lanes != 1) return std::nullopt;
    printMemRef(machine.context, *view, rest, site);
  } else {
    const auto* scalar = std::get_if<Scalar>(&arguments.front());
    if (scalar == nullptr || (rest != scalar->type.str() && rest != "u64")) return std::nullopt;
    if (scalar->undefined) usedUndefined(site.nameRange, "the printed value", scalar->undefined);
    machine.context.print(
        printed(rest == "u64" ? Scalar{ScalarType::index(), scalar->bits} : *scalar),
        site.nameRange);
  }
  return Values();
}

}  // namespace oplens::exec
