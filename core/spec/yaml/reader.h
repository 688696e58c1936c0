#pragma once

#include "core/file_settings.h"
#include "core/spec/definition.h"
#include "core/spec/yaml/tree.h"

namespace oplens::spec {

/// One definition, not yet checked, for each document that is not empty.
Source readYaml(StringRef text, const yaml::Stream& stream, const FileSettings& settings);

}  // namespace oplens::spec
