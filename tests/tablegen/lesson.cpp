#include "tests/tablegen/lesson.h"

#include <stdexcept>

#include <gmock/gmock.h>

#include "core/ir/dialect/records.h"
#include "tablegen/merge.h"
#include "tablegen/read_units.h"
#include "tests/support/project.h"
#include "tests/support/with_mlir.h"

namespace oplens::tablegen {

Lesson::Lesson(const Files& files, std::chrono::milliseconds timeLimit) {
  std::vector<std::string> paths;
  for (const std::string& name : llvm::make_first_range(files)) paths.push_back("/p/" + name);
  const auto read = [&](const std::string& path) -> std::optional<std::string> {
    if (llvm::is_contained(paths, path)) return files.at(path.substr(3));
    if (!path.starts_with(test::kMlirIncludes) || !llvm::sys::fs::exists(path)) return std::nullopt;
    return test::readWholeFile(path);
  };
  const Sources sources(paths, {test::kMlirIncludes}, read);
  const std::vector<Unit> units = sources.units();
  const Learned learned =
      merge(units, readUnits(units, {timeLimit}).value(),
            [](StringRef, StringRef, const SourceFile& file) { return file.isListed; });
  text = learned.catalog;
  catalog = std::make_unique<ir::Catalog>(text);
  EXPECT_THAT(catalog->mistakes(), testing::IsEmpty());
  for (const Notice& notice : learned.notices) {
    notices.push_back(formatted("{0}:{1}:{2}: {3}{4}", notice.path.substr(3),
                                notice.position.line + 1, notice.position.column + 1,
                                notice.isLoss ? "loss: " : "", notice.message));
  }
}

Lesson Lesson::of(const std::string& text) {
  return Lesson(Files{{"d.td", test::kDialectOpening + text}});
}

const ir::OpDefinition& Lesson::op(StringRef name) const {
  if (const ir::OpDefinition* found = catalog->findOp(name)) return *found;
  throw std::runtime_error(formatted("no op {0}; {1}", name, testing::PrintToString(notices)));
}

std::vector<std::string> Lesson::opNames() const {
  std::vector<std::string> names;
  for (const StringRef name : catalog->opNames()) {
    names.push_back(name.str() + (op(name).has(ir::Trait::Uncertain) ? "?" : ""));
  }
  llvm::sort(names);
  return names;
}

std::string Lesson::field(StringRef record, StringRef key) const {
  for (const StringRef each : ir::notation::recordsOf(text)) {
    if (each.split('\n').first != record) continue;
    return ir::valueOf(ir::notation::fieldsOf(each), key).value_or("(none)").trim().str();
  }
  return "(no record) " + testing::PrintToString(notices);
}

}  // namespace oplens::tablegen
