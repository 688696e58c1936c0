#include <optional>
#include <string>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/affine/affine_parser.h"
#include "core/ir/winograd_sizes.h"
#include "core/rewrite/ir/upgrades.h"
#include "core/types/scalar_fn.h"

namespace oplens::rewrite {
namespace {

using ir::SpellingKind;
using ir::Tok;
using Respelled = std::optional<std::string>;

/// The text between the first `open` and the last `close`.
StringRef between(StringRef text, char open, char close) {
  return text.split(open).second.rsplit(close).first.trim();
}

/// The token after `key:`.
StringRef valueAfter(StringRef text, StringRef key) {
  const auto tokens = outerTokens(text, Range::at(0, text.size()));
  for (size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (tokens[i].range.in(text) != key) continue;
    const size_t last = tokens[i + 2].kind == Tok::Minus && i + 3 < tokens.size() ? i + 3 : i + 2;
    return tokens[i + 2].range.through(tokens[last].range).in(text);
  }
  return "0";
}

/// The old spelling stood for an affine map, so the identity was the same type as no layout.
void respellOffsetAndStrides(Editor& editor, Range range) {
  const StringRef strides = valueAfter(editor.written(range), "strides");
  const StringRef offset = valueAfter(editor.written(range), "offset");
  const StringRef before = editor.written({0, range.begin}).rtrim();
  const StringRef list = between(strides, '[', ']');
  if (offset == "0" && (list == "1" || list.empty()) && before.ends_with(",")) {
    return editor.replace({static_cast<Offset>(before.size() - 1), range.end}, "");
  }
  editor.replace(range, offset == "0" ? formatted("strided<{0}>", strides)
                                      : formatted("strided<{0}, offset: {1}>", strides, offset));
}

/// `#linalg<"type_fn cast">`.
Respelled functionAttribute(StringRef written) {
  const auto [kind, rest] = llvm::getToken(between(written, '"', '"'), " <>");
  const ScalarFn* fn = findScalarFn(rest.trim(" <>"));
  if (fn == nullptr) return std::nullopt;
  return formatted("#linalg.{0}<{1}>", kind, fn->name);
}

Respelled segmentSizes(const ir::Op* op, Release to) {
  if (op == nullptr || op->segmentSizes.empty()) return std::nullopt;
  return formatted(
      "{0} = array<i32: {1}>",
      has(to, Feature::CamelCaseSegmentSizes) ? "operandSegmentSizes" : "operand_segment_sizes",
      llvm::make_range(op->segmentSizes.begin(), op->segmentSizes.end()));
}

Respelled winogradSizes(const ir::Op& op, bool asFmr) {
  const std::optional<int64_t> m = op.attr("m").asInteger();
  const std::optional<int64_t> r = op.attr("r").asInteger();
  if (!m || !r) return std::nullopt;
  if (!asFmr) return formatted("m({0}) r({1})", *m, *r);
  if (!winogradFmrOf(op)) return std::nullopt;
  return formatted("fmr(F_{0}_{1})", *m, *r);
}

Respelled conversionTypes(Editor& editor, const ir::Op& op, bool withTensor) {
  if (op.operands.empty() || op.results.empty()) return std::nullopt;
  const ir::Use& source = op.operands[0];
  const ir::Value& result = op.results[0];
  if (!source.type || !result.type) return std::nullopt;
  // With one type, that of the buffer, both ranges may point at it.
  const bool toTensor = op.kind == ir::OpKind::BufferizationToTensor;
  const std::string buffer = toTensor ? editor.copyType(source.typeRange, source.type)
                                      : editor.copyType(result.typeRange, result.type);
  if (!withTensor) return buffer;
  return toTensor ? buffer + " to " + result.type.str().str()
                  : source.type.str().str() + " to " + buffer;
}

std::string scalableDims(StringRef group) {
  SmallVector<std::string, 4> dims;
  for (const StringRef size : llvm::split(between(group, '[', ']'), 'x')) {
    dims.push_back(formatted("[{0}]", size.trim()));
  }
  return llvm::join(dims, "x");
}

std::string denseArray(StringRef bracketed) {
  const auto [type, items] = llvm::getToken(between(bracketed, ':', ']'));
  return items.empty() ? formatted("array<{0}>", type)
                       : formatted("array<{0}: {1}>", type, items.trim());
}

/// The `maxf` of an atomic op or an `affine.parallel` was renamed along with `arith.maxf`.
Respelled atomicKind(StringRef written, Release to) {
  const StringRef word = written.trim('"');
  if (!llvm::is_contained({"maxf", "minf", "maximumf", "minimumf"}, word)) return std::nullopt;
  const StringRef quote = written.starts_with("\"") ? "\"" : "";
  return formatted("{0}{1}{2}{0}", quote, word.take_front(3),
                   has(to, Feature::MaximumAndMinimum) ? "imumf" : "f");
}

Respelled newSpelling(Editor& editor, const ir::Spelling& spelling, Release to) {
  const StringRef written = editor.written(spelling.range);
  const ir::Op* op = spelling.op;
  const auto given = [&](Feature feature, Respelled text) {
    return has(to, feature) ? std::move(text) : std::nullopt;
  };
  switch (spelling.kind) {
    case SpellingKind::FunctionTypeName:
      return "function_type";
    case SpellingKind::QuotedFunction:
      return given(Feature::FunctionAttributes, functionAttribute(written));
    case SpellingKind::Flag:
      return atomicKind(written, to);
    case SpellingKind::KindKeyword:
      return formatted("<{0}>", op->attr("kind").dialectBody());
    case SpellingKind::BareKind:
      return formatted("kind=#linalg.elementwise_kind<{0}>", op->attr("kind").dialectBody());
    case SpellingKind::WinogradSizes:
    case SpellingKind::WinogradFmr:
      return winogradSizes(*op, spelling.kind == SpellingKind::WinogradSizes);
    case SpellingKind::DenseSegmentSizes:
      return segmentSizes(op, to);
    case SpellingKind::SegmentSizesName:
      return given(Feature::DenseArrays, "operand_segment_sizes");
    case SpellingKind::OneType:
    case SpellingKind::TwoTypes:
      return conversionTypes(editor, *op, spelling.kind == SpellingKind::OneType);
    case SpellingKind::Strided:
      return formatted("offset: {0}, strides: [{1}]", valueAfter(written, "offset"),
                       between(written, '[', ']'));
    case SpellingKind::ScalableGroup:
      return given(Feature::ScalableDimsAnywhere, scalableDims(written));
    case SpellingKind::BracketArray:
      return given(Feature::DenseArrays, denseArray(written));
    case SpellingKind::OpaqueElements:
      // Only the mark that the printer leaves for an elided constant has a successor.
      if (!written.contains("\"0xDEADBEEF\"")) return std::nullopt;
      return "dense_resource<__elided__>";
    default:
      return std::nullopt;
  }
}

Respelled asStrided(const ir::File& file, const AffineMap& map) {
  if (map.isIdentity()) return std::nullopt;
  TypeParts parts{.kind = TypeKind::MemRef, .element = file.types().scalar(ScalarType::f32())};
  parts.shape.assign(map.dimCount, kDynamic);
  parts.layoutMap = map;
  const std::optional<StridedLayout> layout = stridesOf(file.types().get(std::move(parts)));
  if (!layout) return std::nullopt;
  return layout->str();
}

struct MapAlias {
  const ir::AliasDef* definition = nullptr;
  std::vector<Range> layoutUses;
  bool hasOtherUses = false;
};

void noteUsesInBody(StringRef token, llvm::StringMap<MapAlias>& aliases) {
  for (StringRef body = token.split('<').second; body.contains('#');) {
    body = body.substr(body.find('#'));
    const StringRef name = body.take_front(body.find_first_of(" \t\r\n,<>()[]{}#", 1));
    if (const auto found = aliases.find(name); found != aliases.end()) {
      found->second.hasOtherUses = true;
    }
    body = body.drop_front(name.size());
  }
}

/// An alias that is only ever a layout keeps its name and its uses.
void respellMapAlias(Editor& editor, const MapAlias& alias) {
  if (alias.layoutUses.empty()) return;
  const Respelled layout = asStrided(editor.file(), *alias.definition->attribute.asAffineMap());
  if (!layout) return;
  if (!alias.hasOtherUses) return editor.replace(alias.definition->valueRange, *layout);
  for (const Range use : alias.layoutUses) editor.replace(use, *layout);
}

}  // namespace

std::optional<unsigned> winogradFmrOf(const ir::Op& op) {
  for (const auto& [number, sizes] : llvm::enumerate(ir::kWinogradSizes)) {
    if (op.attr("m").asInteger() == sizes.m && op.attr("r").asInteger() == sizes.r) {
      return number;
    }
  }
  return std::nullopt;
}

void respell(Editor& editor, const ir::Spelling& spelling, Release to) {
  if (spelling.releases.contains(to)) return;
  const Range range = spelling.range;
  const StringRef text = editor.file().text();
  switch (spelling.kind) {
    case SpellingKind::TypeKeyword:
      return editor.replace(
          {range.begin, Range::of(text.drop_front(range.end).ltrim(" \t"), text).begin}, "");
    case SpellingKind::NoTypeKeyword:
      return editor.insert(range.begin, "type ");
    case SpellingKind::NoExtractedType:
      if (spelling.op == nullptr || spelling.op->results.empty() || !spelling.op->results[0].type)
        return;
      return editor.insert(range.begin, formatted("{0} from ", spelling.op->results[0].type));
    case SpellingKind::OutputShape:
      return editor.replace(
          {static_cast<Offset>(text.take_front(range.begin).rtrim(" \t").size()), range.end}, "",
          spelling.op);
    case SpellingKind::OffsetAndStrides:
      return respellOffsetAndStrides(editor, range);
    default:
      if (const Respelled respelled = newSpelling(editor, spelling, to)) {
        editor.replace(range, *respelled, spelling.op);
      }
  }
}

void respellLayoutMaps(Editor& editor, const ir::Unit& unit) {
  const ir::File& file = editor.file();
  llvm::StringMap<MapAlias> aliases;
  for (const ir::AliasDef& alias : unit.aliases) {
    if (alias.attribute.asAffineMap() != nullptr)
      aliases[editor.written(alias.nameRange)] = {&alias};
  }
  SmallVector<bool, 8> isMemRef;  // For each open `<`.
  ir::Lexer lexer(file.text(), unit.range);
  ir::Token previous;
  for (ir::Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
    const StringRef word = editor.written(token.range);
    if (token.kind == Tok::Less)
      isMemRef.push_back(editor.written(previous.range).ends_with("memref"));
    if (token.kind == Tok::Greater && !isMemRef.empty()) isMemRef.pop_back();
    const bool isLayout = previous.kind == Tok::Comma && !isMemRef.empty() && isMemRef.back();
    if (const auto found = aliases.find(word); found != aliases.end()) {
      MapAlias& alias = found->second;
      if (isLayout) alias.layoutUses.push_back(token.range);
      alias.hasOtherUses |= !isLayout && token.range != alias.definition->nameRange;
    } else if (isLayout && word == "affine_map") {
      Offset position = lexer.next().range.end;
      const auto map = parseAffineMap(file.text(), position);
      lexer.seek(position);
      token.range.end = lexer.next().range.end;
      if (const Respelled layout = map ? asStrided(file, *map) : std::nullopt) {
        editor.replace(token.range, *layout);
      }
    }
    // A dialect's body may hide a use.
    if (token.kind == Tok::HashId || token.kind == Tok::BangId) noteUsesInBody(word, aliases);
    if (token.kind != Tok::Comment) previous = token;
  }
  for (const auto& alias : aliases) respellMapAlias(editor, alias.second);
}

}  // namespace oplens::rewrite
