// Writes op definitions, whatever they were read from, in another form.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/spec/file.h"

namespace oplens::spec {

enum class Form : uint8_t { Yaml, OpDsl, Formula };

struct Conversion {
  std::string text;  ///< Empty if there are errors: part of a library must not pass for all of it.
  /// What could not be read, or has no spelling in the form.
  std::vector<Note> errors;
  /// What had to be made up or left out of the text, and the source's faults that it repeats.
  std::vector<Note> warnings;
};

/// YAML is today's, byte for byte as OpDSL dumps it, with the changes of the settings' fork. A file
/// that is not yet in that fork's YAML gets the fork's generation too.
Conversion convert(const File& file, Form form, const FileSettings& settings);

}  // namespace oplens::spec
