// The libFuzzer targets, in one program: OPLENS_FUZZ_TARGET picks one, and without it the program
// lists them. Beside what the sanitizers see, each checks the invariants of its reader.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "core/affine/affine_parser.h"
#include "core/exec/values/compare.h"
#include "core/exec/values/convert.h"
#include "core/exec/values/npy.h"
#include "core/exec/values/value_syntax.h"
#include "core/ir/dialect/dialect_set.h"
#include "core/ir/dialect/explain.h"
#include "core/ir/dump_log.h"
#include "core/ir/file.h"
#include "core/ir/lit/test.h"
#include "core/op/formula.h"
#include "core/rewrite/migrate.h"
#include "core/spec/file.h"
#include "core/spec/lower.h"
#include "formatter/format.h"
#include "linter/fixer.h"
#include "linter/lint.h"
#include "linter/reports/report.h"
#include "lsp/protocol/framing.h"
#include "lsp/protocol/uri.h"
#include "workspace/baseline.h"

namespace oplens {
namespace {

void require(bool holds, StringRef invariant) {
  if (holds) return;
  llvm::errs() << "broken invariant: " << invariant << "\n";
  std::abort();
}

/// The length picks the settings, so that any text can be a seed and a finding is a plain file.
FileSettings settingsFor(StringRef text, Language language) {
  FileSettings settings{.language = language};
  if (const size_t pick = text.size() % 24; pick <= static_cast<size_t>(Release::Main)) {
    settings.target = static_cast<Release>(pick);
  }
  if (text.size() % 5 == 0) settings.maxWidth = 40;
  return settings;
}

Language irOrYaml(StringRef text) {
  return spec::looksLikeSpec(text) ? Language::Yaml : Language::Ir;
}

void requireSoundFindings(StringRef text, Language language, ArrayRef<Diagnostic> findings) {
  const auto isInText = [&](Range range) {
    return range.begin <= range.end && range.end <= text.size();
  };
  for (const Diagnostic& found : findings) {
    require(isInText(found.range), "a finding lies in the text");
    for (const Note& note : found.notes) require(isInText(note.range), "a note lies in the text");
    for (const Fix& fix : found.fixes) {
      for (const Edit& edit : fix.edits) require(isInText(edit.range), "an edit lies in the text");
    }
  }
  const linter::ReportedFile file("fuzzed", text, language);
  const std::string shown =
      renderFindings(linter::ReportFormat::Text, file, findings.take_front(3));
  require(!StringRef(shown).contains('\x1B'), "a report holds no escape sequence");
}

void fuzzIr(StringRef text) {
  const FileSettings settings = settingsFor(text, Language::Ir);
  const auto file = ir::File::parse(text, {.target = settings.target});
  require(ir::print(*file) == text, "the tree prints as its text");
  requireSoundFindings(text, Language::Ir, linter::lint(*file, settings));
}

void fuzzLog(StringRef text) {
  const std::string logged = "// -----// IR Dump After A (a) //----- //\n" + text.str();
  const ir::DumpLog log(logged);
  Offset end = 0;
  for (const auto [index, dump] : llvm::enumerate(log.dumps())) {
    require(end <= dump.header.begin && dump.header.end <= dump.code.begin, "dumps are in order");
    require(log.previous(index).value_or(0) <= index, "a dump is compared with an earlier one");
    end = dump.code.end;
  }
  require(end <= logged.size(), "a dump lies in the text");
  fuzzIr(logged);
}

template <Language language>
void fuzzDefinitions(StringRef text) {
  const FileSettings settings = settingsFor(text, language);
  const spec::File file = spec::File::read(text, settings);
  requireSoundFindings(text, language, linter::lint(file, settings));
  for (const spec::Definition& definition : file.definitions()) {
    if (const auto op = spec::lower(definition)) {
      require(!op::formulaOf(**op).empty(), "an op has a formula");
    }
  }
}

/// Records, and after a line of dashes the IR to read with them.
void fuzzNotation(StringRef text) {
  const auto [records, program] = text.split("\n---\n");
  const auto catalog = std::make_shared<ir::Catalog>(records.str());
  const bool isSound = catalog->mistakes().empty();
  for (const StringRef name : catalog->opNames()) {
    const ir::OpDefinition* op = catalog->findOp(name);
    require(op != nullptr || !isSound, "a record gives a definition or a mistake");
    if (op == nullptr) continue;
    require(!StringRef(explain(*op).str()).contains('\x1B'), "an explanation is plain text");
    // A hook trusts its record, and a learned record has none.
    if (op->kind != ir::OpKind::None) return;
  }
  FileSettings settings = settingsFor(text, Language::Ir);
  settings.dialects = ir::DialectSet::builtin()->with(catalog);
  const auto file = ir::File::parse(program, {settings.target, settings.dialects});
  requireSoundFindings(program, Language::Ir, linter::lint(*file, settings));
}

void fuzzLitTest(StringRef text) {
  const ir::lit::Test test(text, ir::lit::WithoutRunLine::AssumeFileCheck);
  for (const ir::lit::Directive& directive : test.directives()) {
    Offset covered = directive.pattern.begin;
    for (const ir::lit::Piece& piece : directive.pieces) {
      require(piece.range.begin == covered && !piece.range.empty(), "pieces follow each other");
      covered = piece.range.end;
    }
    require(covered == directive.pattern.end, "pieces cover their pattern");
    require(test.directiveAt(directive.head.begin) == &directive, "a directive is found");
  }
  for (const ir::lit::Variable& variable : test.variables()) {
    for (const uint32_t index : variable.definitions) {
      const ir::lit::Variable& definition = test.variables()[index];
      require(definition.isDefinition && definition.name == variable.name, "a use means its name");
    }
  }
  const FileSettings settings{.language = Language::Ir, .target = kNewestComparedRelease};
  requireSoundFindings(text, Language::Ir, linter::lint(text, settings));
  const Result<rewrite::Rewritten> migrated =
      rewrite::migrateIr(text, {settingsFor(text, Language::Ir).target}, Release::Main);
  if (!migrated) return;
  for (const Note& leftover : migrated->leftovers) {
    require(leftover.range.end <= migrated->text.size(), "a leftover lies in the text");
  }
}

void fuzzAffine(StringRef text) {
  Offset position = 0;
  if (parseAffineSet(text, position)) require(position <= text.size(), "a set ends in its text");
  const Result<AffineMap> map = parseAffineMapAttribute(text);
  if (!map) return;
  const Result<AffineMap> again = parseAffineMapAttribute(map->attributeText());
  if (!again) return;  // The least integer prints, and as in MLIR does not parse.
  require(again->results.size() == map->results.size(), "a map prints all its results");
}

void fuzzFormula(StringRef text) {
  if (const Result<op::OwnFunction> function = op::parseOwnFunction(text)) {
    require(function->body.has_value(), "a function's formula gives it a body");
  }
  const Result<op::StructuredOp> op = op::parseFormula(text);
  if (!op) return;
  const Result<op::StructuredOp> again = op::parseFormula(op::formulaOf(*op));
  require(again && again->operands.size() == op->operands.size(), "a printed formula parses");
}

void fuzzValues(StringRef text) {
  const auto budget = std::make_shared<exec::MemoryBudget>(exec::MemoryBudget{.limit = 1 << 14});
  if (const auto view = exec::readNpy(text, budget)) {
    const auto room = std::make_shared<exec::MemoryBudget>();
    const auto written = exec::readNpy(*exec::writeNpy(*view), room);
    require(static_cast<bool>(written), "a written array can be read");
    // A type that NumPy lacks is written as a wider one.
    const auto again = exec::convertElements(*written, view->element, exec::Loss::Refuse, room);
    require(again && !exec::differenceBetween(*again, *view), "an array survives being written");
  }
  const auto value = exec::ValueSpec::split(text);
  if (!value || !value->element || !value->shape || !value->content) return;
  const auto view = exec::View::allocate(budget, *value->element, *value->shape);
  if (view && !exec::fillFrom(*view, *value->content, 1)) {
    require(!view->firstUndefined(), "a value defines every element");
  }
}

void fuzzFraming(StringRef text) {
  if (const std::optional<std::string> path = lsp::pathOfUri(text)) {
    require(lsp::pathOfUri(lsp::uriOfPath(*path)) == path, "a path survives being a URI");
  }
  std::string bytes = text.str();
  std::FILE* stream = fmemopen(bytes.data(), bytes.size(), "r");
  for (size_t frames = 0; lsp::readFrame(stream); ++frames) {
    require(frames <= text.size(), "each frame takes some input");
  }
  std::fclose(stream);
}

void fuzzFormatter(StringRef text) {
  const FileSettings settings = settingsFor(text, irOrYaml(text));
  const Result<std::string> once = formatter::format(text, settings);
  if (!once) {
    require(!StringRef(once.error().message).contains("a bug in oplens"), "the self-check passes");
    return;
  }
  const Result<std::string> twice = formatter::format(*once, settings);
  require(twice && *twice == *once, "a second pass changes nothing");
}

void fuzzFixes(StringRef text) {
  const linter::Fixed fixed =
      linter::fixAll(text, settingsFor(text, irOrYaml(text)), Safety::Unsafe);
  require(fixed.trouble.empty(), fixed.trouble);
}

void fuzzBaseline(StringRef text) {
  const auto baseline = workspace::parseBaseline("/project/baseline", text);
  if (!baseline) return;
  const auto again = workspace::parseBaseline(baseline->path, baseline->str());
  require(again && again->str() == baseline->str(), "a baseline reads back as it was written");
}

struct Target {
  StringRef name;
  void (*run)(StringRef text);
};

constexpr auto kTargets = std::to_array<Target>({
    {"ir", fuzzIr},
    {"log", fuzzLog},
    {"spec", fuzzDefinitions<Language::Yaml>},
    {"opdsl", fuzzDefinitions<Language::OpDsl>},
    {"tc", fuzzDefinitions<Language::Tc>},
    {"lit", fuzzLitTest},
    {"notation", fuzzNotation},
    {"affine", fuzzAffine},
    {"formula", fuzzFormula},
    {"values", fuzzValues},
    {"framing", fuzzFraming},
    {"formatter", fuzzFormatter},
    {"fixes", fuzzFixes},
    {"baseline", fuzzBaseline},
});

const Target& chosenTarget() {
  const StringRef name = std::getenv("OPLENS_FUZZ_TARGET");
  for (const Target& target : kTargets) {
    if (target.name == name) return target;
  }
  for (const Target& target : kTargets) llvm::outs() << target.name << "\n";
  llvm::outs().flush();
  std::_Exit(name.empty() ? 0 : 2);
}

}  // namespace
}  // namespace oplens

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const oplens::Target& target = oplens::chosenTarget();
  target.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
