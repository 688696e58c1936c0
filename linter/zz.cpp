#include "linter/rule.h"

namespace oplens::linter {
[[gnu::weak]] ArrayRef<const Rule*> irRules() { return {}; }
}  // namespace oplens::linter
