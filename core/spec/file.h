#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/file_settings.h"
#include "core/spec/definition.h"
#include "core/spec/yaml/tree.h"

namespace oplens::spec {

/// A file of op definitions, read and checked.
class File {
 public:
  /// Always gives a file. Of the settings it takes the language, the target and the fork. The text
  /// must outlive the result.
  static File read(StringRef text, const FileSettings& settings);

  StringRef text() const { return text_; }
  Language language() const { return language_; }
  /// It has no documents unless the language is YAML.
  const yaml::Stream& yaml() const { return yaml_; }
  ArrayRef<Range> comments() const { return source_.comments; }

  /// In YAML, one for each document that is not empty. `lower` makes the op model of one.
  ArrayRef<Definition> definitions() const { return source_.definitions; }
  /// Those outside any definition.
  ArrayRef<Fault> strayFaults() const { return source_.faults; }

 private:
  StringRef text_;
  Language language_ = Language::Yaml;
  yaml::Stream yaml_;
  Source source_;
};

/// Whether a YAML text has a spec's tags or keys, even if it is broken.
bool looksLikeSpec(StringRef text);

}  // namespace oplens::spec
