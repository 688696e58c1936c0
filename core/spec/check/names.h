// Which names upstream's generator can turn into C++ and TableGen.
#pragma once

#include <string>

#include "core/source/basics.h"

namespace oplens::spec {

bool isCppIdentifier(StringRef name);
bool isCppKeyword(StringRef name);
/// Such as `my::ops` or `::my`.
bool isQualifiedCppName(StringRef name);
/// The `my` of `my.conv`.
bool isDialectName(StringRef name);
/// What MLIR calls a bare identifier.
bool isBareName(StringRef name);
/// Whether an attribute of this name would clash with a member of the generated class.
bool isReservedAttributeName(StringRef name);
/// `window_size` becomes `windowSize`, or `WindowSize`.
std::string camelCase(StringRef name, bool capitalize = false);

}  // namespace oplens::spec
