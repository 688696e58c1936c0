#include "workspace/content.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include "core/ir/file.h"
#include "core/source/text.h"
#include "core/spec/file.h"

namespace oplens::workspace {
namespace {

/// A NUL alone does not tell, since MLIR takes it for white space.
bool isBinary(StringRef bytes) {
  constexpr size_t kSampleBytes = 8192;
  const StringRef sample = bytes.take_front(kSampleBytes);
  return sample.contains('\0') && sample.find_first_of("\1\2\3\4\5\6\7\10") != StringRef::npos;
}

bool isEvidentlyIr(const ir::File& file) {
  for (const ir::Fault& fault : file.faults()) {
    // With a dialect before it, an unknown name is a slip. Without one, it is any other text.
    const bool isWord =
        fault.kind == ir::FaultKind::UnknownOp && !fault.range.in(file.text()).contains('.');
    if (isWord || fault.kind == ir::FaultKind::SyntaxError) return false;
  }
  bool hasEvidence = false;
  for (const ir::Unit& unit : file.units()) {
    ir::walk(*unit.body, [&](const ir::Op& op) {
      hasEvidence |= op.kind != ir::OpKind::None || op.isGenericForm || !op.results.empty();
    });
  }
  return hasEvidence;
}

bool isEvidentlySpec(const spec::File& file) {
  const auto isOp = [](const spec::Definition& each) { return each.name && !each.isUnreadable(); };
  return !file.definitions().empty() && llvm::all_of(file.definitions(), isOp);
}

}  // namespace

bool isBytecode(StringRef bytes) {
  // The magic is "ML\xEFR", but an editor hands that third byte over as some other character.
  if (!bytes.consume_front("ML") || bytes.empty() || llvm::isAlnum(bytes.front())) return false;
  return bytes.starts_with("\xEFR") ||
         (bytes.drop_front(characterBytes(bytes)).starts_with("R") && bytes.contains('\0'));
}

bool isTableGen(StringRef path) {
  return llvm::sys::path::extension(path).equals_insensitive(".td");
}

StringRef wideEncodingOf(StringRef bytes) {
  const StringRef head = bytes.take_front(4);
  const size_t zeros = head.count('\0');
  if (head.starts_with("\xFF\xFE") || head.ltrim('\0').starts_with("\xFE\xFF")) {
    return zeros == 2 ? "UTF-32" : "UTF-16";
  }
  // With no byte order mark, the zeros that pad the first characters tell, as in YAML 1.2.
  const auto isPadOrAscii = [](char c) { return c == 0 || llvm::isPrint(c) || llvm::isSpace(c); };
  if (head.size() < 4 || !llvm::all_of(head, isPadOrAscii)) return {};
  if (zeros == 3) return "UTF-32";
  return zeros == 2 && (head[0] == 0) == (head[2] == 0) ? "UTF-16" : "";
}

std::optional<Problem> encodingProblem(StringRef bytes) {
  if (const StringRef encoding = wideEncodingOf(bytes); !encoding.empty()) {
    return Problem{{}, formatted("the file is {0}, not UTF-8; save it as UTF-8", encoding)};
  }
  size_t stray = 0;
  if (llvm::json::isUTF8(bytes, &stray)) return std::nullopt;
  return Problem{Range::at(stray, 1),
                 formatted("the byte 0x{0} is not UTF-8, so the file may be Latin-1 or in another "
                           "code page; save it as UTF-8",
                           llvm::utohexstr(bytes.bytes_begin()[stray]))};
}

std::optional<Problem> whyUnreadable(StringRef path, StringRef bytes, Language language) {
  const auto itIs = [](StringRef what) { return Problem{{}, "this is " + what.str()}; };
  if (isBytecode(bytes)) {
    return itIs("MLIR bytecode, and oplens reads only text; 'mlir-opt FILE' prints it as text");
  }
  if (isTableGen(path)) return itIs("TableGen, not IR or an op spec");
  if (bytes.starts_with("version https://git-lfs.")) {
    return itIs("a Git LFS pointer; 'git lfs pull' fetches the file itself");
  }
  if (!wideEncodingOf(bytes).empty()) return encodingProblem(bytes);
  if (isBinary(bytes)) return itIs("a binary file, not text");
  // MLIR takes any bytes in a comment or a string.
  return language == Language::Ir ? std::nullopt : encodingProblem(bytes);
}

Failure unreadableFile(StringRef path, StringRef bytes, const Problem& problem) {
  Failure failure{.path = path.str(), .message = problem.message, .isUnreadable = true};
  if (!problem.range.empty()) {
    failure.position = LineIndex(bytes).positionOf(problem.range.begin, ColumnUnit::Character);
  }
  return failure;
}

bool isEvidentlyIn(const FileSettings& settings, StringRef text) {
  return settings.language == Language::Ir
             ? isEvidentlyIr(*ir::File::parse(text, {settings.target, settings.dialects}))
             : isEvidentlySpec(spec::File::read(text, settings));
}

}  // namespace oplens::workspace
