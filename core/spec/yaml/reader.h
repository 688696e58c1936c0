#pragma once

#include <vector>

#include "core/file_settings.h"
#include "core/spec/definition.h"
#include "core/spec/yaml/detect.h"
#include "core/spec/yaml/values.h"

namespace oplens::spec {

/// Reads documents of one text, and remembers what they tend to share. For one thread at a time.
class YamlReader {
 public:
  YamlReader(StringRef text, const FileSettings& settings)
      : text_(text), schemas_(settings.target, settings.fork) {}

  /// One definition, not yet checked, for each document that is not empty.
  std::vector<Definition> read(const yaml::Stream& stream);

 private:
  Definition read(const yaml::Document& document);

  StringRef text_;
  Schemas schemas_;
  MapCache maps_;
};

}  // namespace oplens::spec
