#include "core/rewrite/lit/check_forms.h"

#include <string>

#include <llvm/ADT/StringExtras.h>

#include "core/types/feature.h"

namespace oplens::rewrite {
namespace {

constexpr llvm::StringLiteral kAnything = "{{.*}}";

bool isValue(StringRef item) { return item.starts_with("%"); }

/// The shape after the first word that is this name; nothing if there is none.
std::optional<StringRef> afterName(const CheckLine& line, StringRef name) {
  if (!line.shape().contains(name)) return std::nullopt;
  for (const StringRef word : wordsOf(line.shape())) {
    if (word == name) return line.after(line.rangeOf(word));
  }
  return std::nullopt;
}

/// The type after the op's colon, if the pattern spells it out.
std::optional<StringRef> typeAfterColon(StringRef form) {
  const SmallVector<StringRef, 4> parts = listItems(form, ':');
  return parts.size() == 2 ? leadingType(parts[1]) : std::nullopt;
}

/// Whether the op's one type is inside a variable or a regex, like `[[T:vector<4xf32>]]`.
bool hidesType(const CheckLine& line, StringRef form) {
  const SmallVector<StringRef, 4> parts = listItems(form, ':');
  return parts.size() == 2 && parts[1].trim(kHole).empty() &&
         StringRef(line.textOf(parts[1])).contains('<');
}

/// Whether the pattern stops before the op's types, or leaves them open.
bool leavesTypesOpen(const CheckLine& line, StringRef form) {
  const SmallVector<StringRef, 4> parts = listItems(form, ':');
  if (!line.continuation().empty() || hidesType(line, form)) return false;
  return parts.size() < 2 || parts[1].trim(kHole).empty();
}

/// `[%n, 4]` becomes `(%n)`.
bool dropStaticSizes(CheckLine& line, Range name) {
  const StringRef form = line.after(name).ltrim();
  if (!form.starts_with("[")) {
    return form.empty() ? line.continuation().empty() : line.after(name).front() == kHole;
  }
  const std::optional<StringRef> list = enclosed(form);
  if (!list) return false;
  SmallVector<std::string, 4> values;
  std::string sizes;
  for (const StringRef item : listItems(*list)) {
    if (!isValue(item) && !llvm::all_of(item, llvm::isDigit)) return false;
    if (isValue(item)) values.push_back(line.textOf(item));
    sizes += (isValue(item) ? "?" : item.str()) + "x";
  }
  const Range old{name.end, line.rangeOf(*list).end + 1};
  // The sizes must stay checked, so a pattern that ends here goes on into the type.
  const bool endsHere = line.after(old).empty() && line.continuation().empty();
  line.replace(old, "(" + llvm::join(values, ", ") + ")" + (endsHere ? " : tensor<" + sizes : ""));
  return true;
}

/// `: vector<4xf32>` becomes `: f32 to vector<4xf32>`.
bool addSourceType(CheckLine& line, Range name) {
  const std::optional<StringRef> type = typeAfterColon(line.after(name));
  if (!type) return leavesTypesOpen(line, line.after(name));
  line.replace(Range::at(line.rangeOf(*type).begin), sizesAndElement(*type).back().str() + " to ");
  return true;
}

/// `linalg.fill(%v, %t) : f32, T -> T` becomes `linalg.fill ins(%v : f32) outs(%t : T) -> T`.
void writeInsAndOuts(CheckLine& line, StringRef name) {
  const std::optional<StringRef> form = afterName(line, name);
  if (!form || !form->starts_with("(") || !line.continuation().empty()) return;
  const std::optional<StringRef> list = enclosed(*form);
  const SmallVector<StringRef, 4> operands = listItems(list.value_or(""));
  if (operands.size() != 2) return;
  Range old = Range::at(line.rangeOf(*form).begin, list->size() + 2);
  std::string types[] = {kAnything.str(), kAnything.str()};
  if (StringRef rest = line.after(old).ltrim(); rest.consume_front(":")) {
    const SmallVector<StringRef, 4> written = listItems(rest.split("->").first);
    if (written.size() != 2 || !leadingType(written[1])) return;
    types[0] = line.textOf(written[0]);
    types[1] = line.textOf(written[1]);
    old.end = line.rangeOf(written[1]).end;
  } else if (!rest.empty() || line.isLiteral()) {
    return;
  }
  line.replace(old, formatted(" ins({0} : {1}) outs({2} : {3})", line.textOf(operands[0]), types[0],
                              line.textOf(operands[1]), types[1]));
}

/// The casts between tensors and buffers wrote only the memref's type.
void addTensorType(CheckLine& line, StringRef name, bool isSource) {
  const std::optional<StringRef> form = afterName(line, name);
  const std::optional<StringRef> type = form ? typeAfterColon(*form) : std::nullopt;
  if (!type || !type->starts_with("memref")) return;
  const Range range = line.rangeOf(*type);
  const std::string tensor = "tensor<" + llvm::join(sizesAndElement(*type), "x") + ">";
  if (isSource) return line.replace(Range::at(range.begin), tensor + " to ");
  const StringRef rest = line.text().substr(range.end);
  if ((rest.empty() || rest == "{{$}}") && line.continuation().empty()) {
    line.replace(Range::at(range.end), " to " + tensor);
  }
}

void addOutputShapeClause(CheckLine& line, StringRef name) {
  const std::optional<StringRef> form = afterName(line, name);
  if (!form || form->contains("output_shape")) return;
  const SmallVector<StringRef, 4> parts = listItems(*form, ':');
  if (parts.size() != 2 || (!parts[0].ends_with("]]") && !parts[0].ends_with("[]"))) return;
  const std::optional<StringRef> result = leadingType(parts[1].split(" into ").second);
  SmallVector<StringRef, 4> sizes{kAnything};
  if (result) {
    sizes = sizesAndElement(*result);
    sizes.pop_back();
    for (StringRef& size : sizes) size = size == "?" ? StringRef("%{{.*}}") : size;
  }
  const std::string clause = " output_shape [" + llvm::join(sizes, ", ") + "]";
  if (line.isLiteral() && StringRef(clause).contains(kAnything)) return;
  line.replace(Range::at(line.rangeOf(parts[0]).end), clause);
}

}  // namespace

bool renameInCheck(CheckLine& line, const GoneOp& op, const GoneOps& gone) {
  const StringRef oldName = op.definition->name;
  const StringRef form = line.after(op.range);
  StringRef name = gone.newNameOf(*op.definition);
  if (oldName == "std.constant" && has(gone.release(), Feature::ArithDialect)) {
    const StringRef value = form.ltrim(" -");
    const bool isNumber = !value.empty() && llvm::isAlnum(value.front());
    if (isNumber && form.starts_with(" ")) name = "arith.constant";
  }
  if (name.empty()) return false;
  // Where both names once existed, the new one could forbid ops that the old one let pass.
  const ir::OpDefinition* next = ir::DialectSet::builtin()->findOp(name);
  const bool isWider = next != nullptr && !(next->releases & op.definition->releases).empty();
  if (isWider && line.kind() == ir::lit::DirectiveKind::Not) return false;
  // In a schedule or a message, the name stands alone.
  const bool isQuoted = form.find_first_of("\"'") == 0;
  if (!isQuoted) {
    if (op.definition->kind == ir::OpKind::TensorEmpty && !dropStaticSizes(line, op.range)) {
      return false;
    }
    if (oldName == "vector.splat" && !addSourceType(line, op.range)) return false;
    if (oldName == "bufferization.to_memref" && hidesType(line, form)) return false;
    if (op.definition->kind == ir::OpKind::ScfForall) return false;
  }
  line.replace(op.range, name);
  return true;
}

void upgradeCheckForms(CheckLine& line, Release release) {
  if (!has(release, Feature::FillIsCall)) writeInsAndOuts(line, "linalg.fill");
  if (!has(release, Feature::CopyIsCall)) writeInsAndOuts(line, "linalg.copy");
  if (has(release, Feature::BufferCastsHaveTwoTypes)) {
    addTensorType(line, "bufferization.to_memref", /*isSource=*/true);
    addTensorType(line, "bufferization.to_buffer", /*isSource=*/true);
  }
  if (has(release, Feature::ExpandHasOutputShape)) {
    addOutputShapeClause(line, "tensor.expand_shape");
    addOutputShapeClause(line, "memref.expand_shape");
  }
}

void addResultOfToTensor(CheckLine& line) {
  addTensorType(line, "bufferization.to_tensor", /*isSource=*/false);
}

bool addResultOfExtract(CheckLine& line) {
  const std::optional<StringRef> form = afterName(line, "vector.extract");
  if (!form) return true;
  const std::string whole = (*form + line.continuation()).str();
  if (StringRef(whole).contains(" from")) return true;
  if (!StringRef(whole).contains(": vector<")) return !hidesType(line, *form);
  const std::optional<StringRef> type = typeAfterColon(*form);
  const std::optional<StringRef> position = enclosed(form->substr(form->find('[')));
  if (!type || !position || hasHole(*position)) return false;
  const SmallVector<StringRef, 4> parts = sizesAndElement(*type);
  const size_t depth = listItems(*position).size();
  if (depth >= parts.size()) return false;
  const std::string rest = llvm::join(ArrayRef(parts).drop_front(depth), "x");
  line.replace(Range::at(line.rangeOf(*type).begin),
               (depth + 1 == parts.size() ? rest : "vector<" + rest + ">") + " from ");
  return true;
}

bool writeElementwiseCheck(CheckLine& line, Range name, StringRef kind, Release release) {
  const StringRef form = line.after(name).ltrim();
  Range old = name;
  SmallVector<std::string, 2> kept;
  if (form.starts_with("{")) {
    const std::optional<StringRef> dictionary = enclosed(form);
    if (!dictionary) return false;
    for (const StringRef entry : listItems(*dictionary)) {
      const StringRef key = entry.split('=').first.rtrim();
      if (hasHole(key)) return false;
      if (key != "fun" && key != "cast") kept.push_back(line.textOf(entry));
    }
    old.end = line.rangeOf(*dictionary).end + 1;
  }
  const std::string rest = (line.after(old) + line.continuation()).str();
  if (StringRef(rest).contains("fun") || StringRef(rest).contains("_fn")) return false;
  std::string text = "linalg.elementwise";
  if (old == name && !form.empty() && form.front() == kHole) {
    // The regex that took the dictionary takes the kind now.
    const StringRef hole = line.text().substr(line.rangeOf(form).begin);
    if (!hole.starts_with(kAnything) && !hole.starts_with("{{.+}}")) return false;
  } else if (kind.empty() || form.find_first_of("\"'") == 0) {
    return false;
  } else {
    text += formatted(has(release, Feature::BareElementwiseKind)
                          ? " <{0}>"
                          : " kind=#linalg.elementwise_kind<{0}>",
                      kind);
  }
  line.replace(old, kept.empty() ? text : text + " {" + llvm::join(kept, ", ") + "}");
  return true;
}

}  // namespace oplens::rewrite
