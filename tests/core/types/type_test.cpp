#include "core/types/type.h"

#include <gmock/gmock.h>

#include "core/affine/affine_parser.h"
#include "core/types/feature.h"

namespace oplens {
namespace {

class Types : public testing::Test {
 protected:
  Type memref(TypeParts parts) {
    parts.kind = TypeKind::MemRef;
    parts.element = f32;
    parts.shape = {kDynamic, 4};
    return types.get(std::move(parts));
  }
  Type dialect(StringRef text) {
    return types.get({.kind = TypeKind::Dialect, .dialectText = text.str()});
  }

  TypeContext types;
  Type f32 = types.scalar(ScalarType::f32());
};

TEST_F(Types, DefaultLayoutsAndSpacesAreDropped) {
  EXPECT_EQ(memref({.layoutMap = AffineMap::identity(2)}), memref({}));
  EXPECT_EQ(memref({.memorySpace = "0 : i32"}), memref({}));
  const Type strided = memref({.memorySpace = "1", .strided = StridedLayout{{4, 1}, kDynamic}});
  EXPECT_NE(strided, memref({}));
  EXPECT_EQ(strided.str(), "memref<?x4xf32, strided<[4, 1], offset: ?>, 1>");
}

TEST_F(Types, OnlyItsDialectCouldTellTwoBodiesApart) {
  EXPECT_EQ(dialect("!llvm.ptr<0>"), dialect("!llvm.ptr"));
  EXPECT_EQ(types.tensor({2}, dialect("!d.a<x>")), types.tensor({2}, dialect("!d<a<y>>")));
  EXPECT_EQ(dialect("!d.a<x>").scalar(), dialect("!d.a<y>").scalar());
  EXPECT_NE(dialect("!d.a"), dialect("!d.b"));
  EXPECT_NE(types.tensor({2}, f32, "#d.sparse<x>"), types.tensor({2}, f32));
}

TEST_F(Types, ABodyIsIgnoredWithinAnEncodingToo) {
  EXPECT_EQ(types.tensor({2}, f32, "[!llvm.ptr]"), types.tensor({2}, f32, "[!llvm.ptr<0>]"));
}

TEST_F(Types, TheOrderOfALayoutsTermsDoesNotCount) {
  const auto mapped = [&](StringRef sum) {
    return memref(
        {.layoutMap = *parseAffineMapAttribute(("affine_map<(i, j) -> (" + sum + ")>").str())});
  };
  EXPECT_EQ(mapped("j + i * 4"), mapped("i * 4 + j"));
  EXPECT_NE(mapped("i + j * 4"), mapped("i * 4 + j"));
  EXPECT_EQ(types.function(mapped("j + i * 4"), {}), types.function(mapped("i * 4 + j"), {}));
}

TEST_F(Types, AnotherElementKeepsTheEncoding) {
  const Type i1 = types.scalar(ScalarType::i1());
  EXPECT_EQ(types.withElement(types.tensor({2}, f32, "\"e\""), i1).str(), "tensor<2xi1, \"e\">");
  EXPECT_EQ(types.withElement(types.tensor({2}, f32), i1), types.tensor({2}, i1));
  EXPECT_FALSE(types.tensor({2}, Type()));
}

TEST_F(Types, DoublingTypesStaySmall) {
  Type type = f32;
  for (int level = 0; level < 60; ++level) {
    type = types.get({.kind = TypeKind::Tuple, .inputs = {type, type}});
  }
  EXPECT_LT(type.str().size(), 10000U);
}

TEST_F(Types, FindsStridesInEveryLayout) {
  EXPECT_EQ(stridesOf(memref({})), (StridedLayout{{4, 1}, 0}));
  const auto mapped = [&](StringRef map) {
    return stridesOf(memref({.layoutMap = *parseAffineMapAttribute(map)}));
  };
  EXPECT_EQ(mapped("affine_map<(i, j)[s] -> (i * s + j * 2 + 3)>"),
            (StridedLayout{{kDynamic, 2}, 3}));
  EXPECT_FALSE(mapped("affine_map<(i, j) -> (j, i)>"));
}

TEST(ScalarTypes, ParseWhatTheyPrint) {
  for (const StringRef name : {"i1", "si8", "ui129", "index", "bf16", "f8E4M3FN", "complex<f32>"}) {
    EXPECT_EQ(ScalarType::parse(name)->str(), name);
  }
  for (const StringRef name : {"i", "f24", "i99999999", "complex<index>", "complex<f32"}) {
    EXPECT_FALSE(ScalarType::parse(name)) << name.str();
  }
}

TEST(Releases, AreDescribedAsSpans) {
  EXPECT_EQ(ReleaseSet::parse("13-17")->describe(), "LLVM 13 to 17");
  EXPECT_EQ(ReleaseSet::parse("13, 15+")->describe(), "LLVM 13, 15 and later");
  EXPECT_EQ(ReleaseSet::parse("13-2022-02")->describe(), "LLVM 13 and 14");
  EXPECT_FALSE(ReleaseSet::parse("17-13"));
}

TEST(Releases, AreNamedByARangeOrAFeature) {
  EXPECT_EQ(parseReleases("22+"), releasesWith(Feature::MapHasOutputArgument));
  EXPECT_EQ(parseReleases("MapHasOutputArgument"), ReleaseSet::since(Release::V22));
  EXPECT_EQ(parseReleases("!MapHasOutputArgument"), ReleaseSet::until(Release::V21));
  EXPECT_FALSE(parseReleases("MapHasOutput"));
}

TEST(Releases, MainIsPreferredOnlyIfItIsAlone) {
  EXPECT_EQ(ReleaseSet::all().preferred(), kNewestRelease);
  EXPECT_EQ(ReleaseSet::only(Release::Main).preferred(), Release::Main);
}

}  // namespace
}  // namespace oplens
