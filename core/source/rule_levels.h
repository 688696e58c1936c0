#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace oplens {

enum class RuleLevel : uint8_t { Off, Warning, Error };

/// By rule name. A rule that is not listed keeps its own severity.
using RuleLevels = std::map<std::string, RuleLevel, std::less<>>;

}  // namespace oplens
