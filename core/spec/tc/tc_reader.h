// Reads the `.tc` language of `mlir-linalg-ods-gen`, which LLVM shipped until 13.
#pragma once

#include "core/file_settings.h"
#include "core/spec/definition.h"

namespace oplens::spec {

/// The definitions are not yet checked. An error ends its op only.
Source readTc(StringRef text, const FileSettings& settings);

}  // namespace oplens::spec
