#include "core/exec/outcome.h"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>

#include "core/exec/values/value_text.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

constexpr size_t kMaxStepsShown = 32;

std::string valueBlock(const NamedValue& value) {
  const std::string heading = printable(value.name) + ": " + printable(value.type);
  const StringRef remark = value.isMadeUp ? " (made up)" : "";
  if (value.data.rank() == 0) {
    return formatted("{0} = {1}{2}\n", heading, scalarText(value.data.load(0)), remark);
  }
  return formatted("{0}{1}\n{2}", heading, remark, tableText(value.data));
}

std::string alignedColumns(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t n = 0; n < row.size(); ++n) widths[n] = std::max(widths[n], row[n].size());
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    std::string line;
    for (const auto [cell, width] : llvm::zip(row, widths)) {
      if (width > 0) line += "  " + cell + std::string(width - cell.size(), ' ');
    }
    text += StringRef(line).rtrim().str() + "\n";
  }
  return text;
}

std::string equation(StringRef name, StringRef value) {
  return name.empty() ? value.str() : printable(name) + " = " + value.str();
}

std::string sourcesText(const Trace::Link& link) {
  std::vector<std::string> parts;
  for (const Trace::Source& source : link.sources) {
    std::string& part = parts.emplace_back(equation(source.element, source.value));
    if (source.link) part += formatted(" (#{0})", *source.link + 1);
    if (!source.origin.empty()) part += " (" + printable(source.origin) + ")";
  }
  if (link.omittedSources > 0) parts.push_back(formatted("and {0} more", link.omittedSources));
  return parts.empty() ? "" : "from " + llvm::join(parts, ", ");
}

std::string chainText(const Trace& trace) {
  std::vector<std::vector<std::string>> rows;
  for (const Trace::Link& link : ArrayRef(trace.chain).take_front(kMaxStepsShown)) {
    std::vector<std::string> counters;
    for (const auto& [name, value] : link.iteration) {
      counters.push_back(equation(name, llvm::itostr(value)));
    }
    rows.push_back({formatted("#{0}", rows.size() + 1), equation(link.element, link.value),
                    printable(link.op), llvm::join(counters, ", "), sourcesText(link)});
  }
  const size_t hidden = trace.chain.size() - rows.size();
  if (hidden > 0) {
    return alignedColumns(rows) + formatted("  and {0}{1} more; --format json has {2}\n",
                                            trace.isChainCut ? "over " : "", hidden,
                                            trace.isChainCut ? "those" : "all");
  }
  return alignedColumns(rows) +
         (trace.isChainCut ? "  and more; trace one of these values to go further back\n" : "");
}

}  // namespace

std::string Trace::str() const {
  const auto varies = [&](size_t loop) {
    return llvm::any_of(steps,
                        [&](const Step& step) { return step.point[loop] != steps[0].point[loop]; });
  };
  std::vector<std::vector<std::string>> rows;
  for (const Step& step : ArrayRef(steps).take_front(kMaxStepsShown)) {
    std::vector<std::string>& row = rows.emplace_back();
    for (size_t loop = 0; loop < loops.size(); ++loop) {
      if (varies(loop))
        row.push_back(formatted("{0} = {1}", printable(loops[loop]), step.point[loop]));
    }
    for (const Read& read : step.reads) {
      row.push_back(printable(read.operand) + (read.index.empty() ? "" : indexText(read.index)) +
                    " = " + read.value);
      if (!read.cast.empty()) row.back() += formatted(" ({0} {1})", read.cast, read.castValue);
    }
    row.push_back("-> " + step.value);
  }
  std::string text = formatted("{0} = {1}\n", printable(element), final);
  if (!origin.empty()) text += "  " + printable(origin) + "\n";
  if (!initial.empty()) text += "  starts at " + initial + "\n";
  text += alignedColumns(rows);
  if (stepCount > rows.size())
    text += "  and " + counted(stepCount - rows.size(), "more step") + "\n";
  if (!chain.empty() && !steps.empty()) text += "\n";
  return text + chainText(*this);
}

std::string Outcome::str() const {
  std::string text;
  const auto addParagraph = [&](const std::string& paragraph) {
    text += (text.empty() ? "" : "\n") + paragraph;
  };
  for (const NamedValue& input : inputs) {
    if (input.isMadeUp) addParagraph(valueBlock(input));
  }
  for (const NamedValue& result : results) addParagraph(valueBlock(result));
  if (trace) addParagraph(trace->str());
  return text;
}

}  // namespace oplens::exec
