#include "core/spec/file.h"

#include "core/source/parallel.h"
#include "core/source/text.h"
#include "core/spec/check/check.h"
#include "core/spec/formula/formula_file.h"
#include "core/spec/opdsl/opdsl_reader.h"
#include "core/spec/tc/tc_reader.h"
#include "core/spec/yaml/reader.h"

namespace oplens::spec {
namespace {

/// One thread takes a batch of documents through every step, while they are in its cache.
struct Batch {
  ArrayRef<yaml::WrittenDocument> documents;
  yaml::Stream stream;
  std::vector<Definition> definitions;
};

std::vector<Batch> batchesOf(ArrayRef<yaml::WrittenDocument> documents) {
  constexpr size_t kLeastBytes = 6000;
  std::vector<Batch> batches;
  while (!documents.empty()) {
    const Offset begin = documents.front().body.begin;
    size_t count = 1;
    while (count < documents.size() && documents[count].body.begin - begin < kLeastBytes) ++count;
    batches.push_back({documents.take_front(count)});
    documents = documents.drop_front(count);
  }
  return batches;
}

Source readAndCheckYaml(StringRef text, const FileSettings& settings, yaml::Stream& whole) {
  constexpr size_t kLeastBatchesPerThread = 2;
  const std::vector<yaml::WrittenDocument> documents = yaml::splitIntoDocuments(text);
  std::vector<Batch> batches = batchesOf(documents);
  Jobs jobs(batches.size());
  onThreads(batches.size() / kLeastBatchesPerThread, [&] {
    YamlReader reader(text, settings);
    while (const std::optional<size_t> job = jobs.take()) {
      Batch& batch = batches[*job];
      yaml::parse(text, batch.documents, batch.stream);
      batch.definitions = reader.read(batch.stream);
      for (Definition& definition : batch.definitions) check(definition, text);
    }
  });

  Source source;
  source.definitions.reserve(documents.size());
  for (Batch& batch : batches) {
    whole.append(std::move(batch.stream));
    llvm::move(batch.definitions, std::back_inserter(source.definitions));
  }
  source.comments = whole.comments;
  return source;
}

using SourceReader = Source (*)(StringRef, const FileSettings&);

/// Null for YAML, which is read a batch at a time.
SourceReader readerOf(Language language) {
  switch (language) {
    case Language::OpDsl:
      return readOpDsl;
    case Language::Tc:
      return readTc;
    case Language::Formula:
      return readFormulas;
    default:
      return nullptr;
  }
}

}  // namespace

File File::read(StringRef text, const FileSettings& settings) {
  File file;
  file.text_ = text;
  if (const SourceReader readSource = readerOf(settings.language)) {
    file.language_ = settings.language;
    file.source_ = readSource(text, settings);
    for (Definition& definition : file.source_.definitions) check(definition, text);
  } else {
    file.source_ = readAndCheckYaml(text, settings, file.yaml_);
  }
  checkTogether(file.source_.definitions);
  return file;
}

bool looksLikeSpec(StringRef text) {
  // Comments and strings of other YAML may mention these words, so each must open a token.
  const auto has = [&](StringRef word, function_ref<bool(StringRef, StringRef)> fits) {
    for (size_t at = text.find(word); at != StringRef::npos; at = text.find(word, at + 1)) {
      constexpr size_t kContext = 200;
      StringRef before = text.take_front(at).take_back(kContext);
      before = before.substr(before.find_last_of("\r\n") + 1);
      before.consume_front(kByteOrderMark);
      if (!before.contains('#') && fits(before, text.substr(at + word.size()))) return true;
    }
    return false;
  };
  const auto isKey = [](StringRef before, StringRef after) {
    before = before.rtrim("\"'").rtrim();
    return (before.empty() || before.ends_with("{") || before.ends_with(",")) &&
           after.ltrim("\"' ").starts_with(":");
  };
  const auto isTag = [](StringRef before, StringRef) {
    before = before.take_front(before.find_last_of("! ") + 1);  // `Linalg`, or a fork's own prefix.
    return before.consume_back("!") &&
           (before.trim().empty() || before.rtrim().ends_with("---") || before.ends_with(": "));
  };
  return has("LinalgOpConfig", isTag) || has("OpMetadata", isTag) || has("structured_op", isKey) ||
         has("static_indexing_maps", isKey);
}

}  // namespace oplens::spec
