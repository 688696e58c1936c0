// What differs between releases, by name. Code asks for a feature and never compares releases:
//
//   if (has(release, Feature::MapHasOutputArgument)) ...
//
// The features and their releases are listed in features.def.
#pragma once

#include <cstdint>
#include <optional>

#include "core/types/release.h"

namespace oplens {

enum class Feature : uint16_t {
#define OPLENS_FEATURE(name, releases) name,
#include "core/types/features.def"
};

namespace features {

using enum Release;

constexpr ReleaseSet since(Release first) { return ReleaseSet::since(first); }
constexpr ReleaseSet until(Release last) { return ReleaseSet::until(last); }
constexpr ReleaseSet between(Release first, Release last) {
  return ReleaseSet::between(first, last);
}

inline constexpr ReleaseSet kReleases[] = {
#define OPLENS_FEATURE(name, releases) releases,
#include "core/types/features.def"
};

}  // namespace features

constexpr ReleaseSet releasesWith(Feature feature) {
  return features::kReleases[static_cast<size_t>(feature)];
}
constexpr ReleaseSet releasesWithout(Feature feature) { return ~releasesWith(feature); }
constexpr bool has(Release release, Feature feature) {
  return releasesWith(feature).contains(release);
}

/// For data files, a range of releases or a feature: "13-17", "19+", "13, 15+", "main",
/// "StrictProperties", or "!StrictProperties" for the releases that lack it.
std::optional<ReleaseSet> parseReleases(StringRef text);

}  // namespace oplens
