#include "formatter/spec/format_spec.h"

#include <vector>

#include "core/source/text.h"
#include "core/spec/write/arrange.h"
#include "core/spec/write/redraft.h"
#include "formatter/off_regions.h"
#include "formatter/spec/same_data.h"

namespace oplens::formatter {
namespace {

std::vector<StringRef> sortedComments(StringRef text, ArrayRef<Range> comments) {
  std::vector<StringRef> texts;
  texts.reserve(comments.size());
  for (const Range comment : comments) texts.push_back(comment.in(text).rtrim());
  llvm::sort(texts);
  return texts;
}

/// Whether upstream's reader takes the result, and finds every comment in it.
bool keepsComments(const spec::File& file, StringRef result) {
  const yaml::Stream stream = yaml::parse(result);
  return llvm::none_of(stream.documents, [](const auto& each) { return each.error.has_value(); }) &&
         sortedComments(file.text(), file.comments()) == sortedComments(result, stream.comments);
}

std::optional<Range> findDirective(StringRef text) {
  for (const StringRef name : {"%YAML", "%TAG"}) {
    for (size_t at = text.find(name); at != StringRef::npos; at = text.find(name, at + 1)) {
      if (startsItsLine(text, at) && indentAt(text, at).empty()) return lineAt(text, at);
    }
  }
  return std::nullopt;
}

}  // namespace

Result<std::string> formatSpec(StringRef text, const FileSettings& settings) {
  FileSettings asYaml = settings;
  asYaml.language = Language::Yaml;
  const spec::File file = spec::File::read(text, asYaml);
  auto documents = spec::redraft(file, offRegions(text, file.comments()));
  if (!documents) return documents.error();
  if (documents->empty()) return text.str();
  if (const std::optional<Range> directive = findDirective(text)) {
    return Problem{*directive, "OpDSL's layout has no place for a directive; remove it first"};
  }

  std::string body;
  for (spec::DocumentDraft& document : *documents) {
    if (document.definition) spec::arrange(document.root, *document.definition->schema);
    body += spec::writeDocument(document.root);
  }
  std::string result = (text.starts_with(kByteOrderMark) ? kByteOrderMark.str() : "") +
                       withLineBreaks(body, lineBreakOf(text));
  if (result == text) return result;

  const size_t count = documents->size();
  if (const std::optional<size_t> changed = firstChangedDocument(text, result, count)) {
    const Range where = file.yaml().documents[std::min(*changed, count - 1)].range;
    return Problem{Range::at(where.begin),
                   "cannot make sure that this document would mean the same once formatted"};
  }
  if (!keepsComments(file, result)) {
    return Problem{{}, "cannot make sure that formatting would keep every comment"};
  }
  return result;
}

}  // namespace oplens::formatter
