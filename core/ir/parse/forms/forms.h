// The parts of custom forms that the notation of formats cannot describe.
#pragma once

#include "core/ir/parse/op_parser.h"

namespace oplens::ir::forms {

/// What `#custom` stands for in the format of the draft's op.
void parseIrregular(OpParser& parser, Draft& draft);

// linalg.cpp
void named(OpParser& parser, Draft& draft);
void generic(OpParser& parser, Draft& draft);
void mapOrReduce(OpParser& parser, Draft& draft);
void transposeOrBroadcast(OpParser& parser, Draft& draft);
void winogradSizes(OpParser& parser, Draft& draft);
void tiledLoop(OpParser& parser, Draft& draft);
/// Adds `m` and `r`, given the number of an `fmr`.
void addWinogradSizes(Storage& storage, Draft& draft, int64_t fmr, Range range);
/// Whether some release writes the op as `linalg.op(%a, %b) : A, B`, and whether all do.
bool hasCallStyle(StringRef name);
bool hasOnlyCallStyle(StringRef name);
/// For an op that `hasCallStyle`.
ReleaseSet callStyleReleases(StringRef name);

// scf.cpp
void forHeader(OpParser& parser, Draft& draft);
void forallHeader(OpParser& parser, Draft& draft);
void whileHeader(OpParser& parser, Draft& draft);
void indexSwitchCases(OpParser& parser, Draft& draft);
void reduce(OpParser& parser, Draft& draft);
/// An optional `WORD(%argument = %value, ...) -> results`.
void carriedValues(OpParser& parser, Draft& draft, StringRef word, Group& values);

// affine.cpp
void appliedMap(OpParser& parser, Draft& draft, StringRef name, Group& operands);
void subscripts(OpParser& parser, Draft& draft, StringRef name, Group& operands);
void delinearizeBasis(OpParser& parser, Draft& draft);
void affineForHeader(OpParser& parser, Draft& draft);
void affineParallelBounds(OpParser& parser, Draft& draft);

// func.cpp
void function(OpParser& parser, Draft& draft);
void calleeType(OpParser& parser, Draft& draft);
void switchCases(OpParser& parser, Draft& draft);

}  // namespace oplens::ir::forms
