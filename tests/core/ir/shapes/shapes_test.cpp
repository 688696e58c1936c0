#include <cstdint>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/ir/shapes/pack.h"
#include "core/ir/shapes/reshape.h"
#include "core/ir/shapes/slice.h"
#include "core/ir/shapes/winograd.h"

namespace oplens::ir {
namespace {

using testing::ElementsAre;

TEST(SliceRules, BoundsCountStridesInBothDirections) {
  EXPECT_FALSE(findOutOfBounds({{1}, {4}, {2}}, {8}));
  EXPECT_TRUE(findOutOfBounds({{2}, {4}, {2}}, {8}));
  EXPECT_FALSE(findOutOfBounds({{7}, {8}, {-1}}, {8}));
  EXPECT_TRUE(findOutOfBounds({{6}, {8}, {-1}}, {8}));
  EXPECT_TRUE(findOutOfBounds({{0}, {INT64_MAX}, {INT64_MAX}}, {8}));
  EXPECT_FALSE(findOutOfBounds({{kDynamic}, {9}, {1}}, {8}));
}

TEST(SliceRules, StridesTellWhichUnitDimIsKept) {
  EXPECT_TRUE(droppedDims({1, 1, 4}, {1, 4})->test(1));
  EXPECT_TRUE(droppedDims({1, 1, 4}, {9, 4, 1}, {1, 4}, {4, 1})->test(0));
  EXPECT_FALSE(droppedDims({2, 4}, {4}));
}

TEST(SliceRules, AZeroOffsetHidesADynamicStride) {
  EXPECT_EQ(sliceLayout({{0, 3}, {2, 2}, {1, 2}}, {{kDynamic, 1}, 5}),
            (StridedLayout{{kDynamic, 2}, 8}));
}

TEST(ReshapeRules, CollapsingUndoesExpanding) {
  const Reassociation groups{{0, 1}, {2, 3}};
  const StridedLayout flat{{32, 2}, 7};
  const StridedLayout expanded = expandedLayout(groups, {2, 3, 4, 1}, flat);
  EXPECT_THAT(expanded.strides, ElementsAre(96, 32, 2, 2));
  EXPECT_EQ(collapsedLayout(groups, {2, 3, 4, 1}, expanded), flat);
  EXPECT_FALSE(collapsedLayout(groups, {2, 3, 4, 1}, {{97, 32, 2, 2}}));
}

TEST(PackRules, RoundsUpAndThenPermutes) {
  const Packing packing{.innerDims = {1, 0}, .tiles = {4, kDynamic}, .outerOrder = {2, 0, 1}};
  EXPECT_THAT(packedShape(packing, {6, 9, 5}), ElementsAre(5, kDynamic, 3, 4, kDynamic));
  EXPECT_TRUE(findPartialTile(packing, {6, 9, 5}));
  EXPECT_FALSE(findPartialTile(packing, {6, 8, 5}));
}

TEST(WinogradRules, ASizeOfOneSkipsItsDim) {
  EXPECT_THAT(*winogradShape(OpKind::LinalgWinogradInputTransform, {4, 3}, {2, 10, 1, 5}),
              ElementsAre(6, 1, 2, 1, 2, 5));
  EXPECT_FALSE(winogradShape(OpKind::LinalgWinogradFilterTransform, {4, 3}, {2, 1, 1, 5}));
}

}  // namespace
}  // namespace oplens::ir
