#pragma once

namespace oplens {

inline constexpr const char* kVersion = "0.1.0";

}  // namespace oplens
