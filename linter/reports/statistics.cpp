#include "linter/reports/statistics.h"

#include <set>

#include "linter/fixer.h"
#include "linter/reports/json_writer.h"

namespace oplens::linter {

void Statistics::add(ArrayRef<Diagnostic> findings) {
  std::set<const Row*> inThisFile;
  for (const Diagnostic& found : findings) {
    Row& row = rows_.try_emplace({found.rule, found.severity}, Row{found.rule, found.severity})
                   .first->second;
    ++row.count;
    if (inThisFile.insert(&row).second) ++row.files;
    if (preferredFix(found, Safety::Safe) != nullptr) ++row.fixable;
  }
}

std::vector<Statistics::Row> Statistics::sortedRows() const {
  std::vector<Row> rows;
  llvm::append_range(rows, llvm::make_second_range(rows_));
  llvm::stable_sort(rows, [](const Row& a, const Row& b) { return a.count > b.count; });
  return rows;
}

std::string Statistics::asTable() const {
  if (rows_.empty()) return {};
  constexpr const char* kLine = "{0,7}{1,7}{2,9}  {3,-10}{4}\n";
  std::string table = formatted(kLine, "Count", "Files", "Fixable", "Severity", "Rule");
  for (const Row& row : sortedRows()) {
    table += formatted(kLine, row.count, row.files, row.fixable, nameOf(row.severity), row.rule);
  }
  return table;
}

std::string Statistics::asJson() const {
  return jsonObject([&](llvm::json::OStream& json) {
           writeObjects(json, "statistics", sortedRows(), [&](const Row& row) {
             json.attribute("rule", row.rule);
             json.attribute("severity", nameOf(row.severity));
             json.attribute("count", row.count);
             json.attribute("files", row.files);
             json.attribute("fixable", row.fixable);
           });
         }) +
         "\n";
}

}  // namespace oplens::linter
