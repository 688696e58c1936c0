#include "core/types/feature.h"

namespace oplens {
namespace {

constexpr StringRef kFeatureNames[] = {
#define OPLENS_FEATURE(name, releases) #name,
#include "core/types/features.def"
};

}  // namespace

std::optional<ReleaseSet> parseReleases(StringRef text) {
  if (const std::optional<ReleaseSet> range = ReleaseSet::parse(text)) return range;
  const bool isNegated = text.consume_front("!");
  const StringRef* found = llvm::find(kFeatureNames, text);
  if (found == std::end(kFeatureNames)) return std::nullopt;
  const auto feature = static_cast<Feature>(found - kFeatureNames);
  return isNegated ? releasesWithout(feature) : releasesWith(feature);
}

}  // namespace oplens
