// The parts of custom forms that a format cannot describe. hooks.cpp gives them their names.
#pragma once

#include "core/ir/parse/forms/hooks.h"

namespace oplens::ir::forms {

// words.cpp
/// `custom<Only>("Flag", "22+")`: only these releases read the text of its group so far.
void only(const Directive& directive);
/// The kind and the releases that such a directive names. Empty if it is ill-formed.
std::optional<Spelling> spellingOf(const FormatElement& only);
/// `custom<Either>($isWrite, "read", "write")`.
void either(const Directive& directive);
void predicate(const Directive& directive);
void rounding(const Directive& directive);
void atomicKind(const Directive& directive);
/// Its place in `atomicKindNames`.
int64_t readAtomicKind(OpParser& parser);

// types.cpp
/// An optional `-> results`.
void arrow(const Directive& directive);
void selectTypes(OpParser& parser, Draft& draft);
void bufferCastTypes(OpParser& parser, Draft& draft);
void globalTypeAndValue(OpParser& parser, Draft& draft);
void alignedResult(OpParser& parser, Draft& draft);
void deallocResults(OpParser& parser, Draft& draft);

// linalg.cpp
void named(OpParser& parser, Draft& draft);
void generic(OpParser& parser, Draft& draft);
void mapOrReduce(OpParser& parser, Draft& draft);
void transposeOrBroadcast(OpParser& parser, Draft& draft);
void winogradSizes(OpParser& parser, Draft& draft);
void tiledLoop(OpParser& parser, Draft& draft);
/// Adds `m` and `r`, given the number of an `fmr`.
void addWinogradSizes(Storage& storage, Draft& draft, int64_t fmr, Range range);
/// Whether some release writes the op as `linalg.op(%a, %b) : A, B`.
bool hasCallStyle(StringRef name);
/// For an op that `hasCallStyle`.
ReleaseSet callStyleReleases(StringRef name);

// scf.cpp
/// `(%i, %j)`: arguments of type index for the next region.
void counters(OpParser& parser, Draft& draft);
void forHeader(OpParser& parser, Draft& draft);
void forallHeader(OpParser& parser, Draft& draft);
void whileHeader(OpParser& parser, Draft& draft);
void indexSwitchCases(OpParser& parser, Draft& draft);
void reduce(OpParser& parser, Draft& draft);
/// An optional `WORD(%argument = %value, ...) -> results`.
void carriedValues(OpParser& parser, Draft& draft, StringRef word, Group& values);

// affine.cpp
/// `(i) -> (i)`.
void bareMap(const Directive& directive);
/// A map or a set, then `(%i)[%n]`.
void appliedMap(const Directive& directive);
/// `[%i + 1, symbol(%n)]`.
void subscripts(const Directive& directive);
void delinearizeBasis(OpParser& parser, Draft& draft);
void affineForHeader(OpParser& parser, Draft& draft);
void affineParallelBounds(OpParser& parser, Draft& draft);

// vector.cpp
void clauses(OpParser& parser, Draft& draft);
void combiningKind(OpParser& parser, Draft& draft);
void contraction(OpParser& parser, Draft& draft);
void elementTypes(OpParser& parser, Draft& draft);
void extractTypes(OpParser& parser, Draft& draft);
void maskResults(OpParser& parser, Draft& draft);
void outerProductType(OpParser& parser, Draft& draft);
void printOptions(OpParser& parser, Draft& draft);
void shuffleType(OpParser& parser, Draft& draft);
void transferTypes(OpParser& parser, Draft& draft);
/// Notes a `kind` that only old releases read, and makes an attribute of a quoted one.
void updateCombiningKind(OpParser& parser, Draft& draft);

// func.cpp
void function(OpParser& parser, Draft& draft);
void calleeType(OpParser& parser, Draft& draft);
/// `^bb1(%x : T)`.
void successor(const Directive& directive);
void switchCases(OpParser& parser, Draft& draft);

// shared.cpp: the directives and families that many dialects have.
void asyncDependencies(const Directive& directive);
void dynamicIndexList(const Directive& directive);
void oneOrFunctionType(const Directive& directive);
void pairwiseTypes(const Directive& directive);
void selectOrFunctionType(const Directive& directive);
void semiFunctionType(const Directive& directive);
void symbolVisibility(const Directive& directive);
void targetName(const Directive& directive);
void typeOrAttribute(const Directive& directive);
void labelledVariable(const Directive& directive);
void variableType(const Directive& directive);
void functionLike(OpParser& parser, Draft& draft);
void callLike(OpParser& parser, Draft& draft);
void constantLike(OpParser& parser, Draft& draft);
/// An optional `private`, `public` or `nested`.
void visibility(OpParser& parser, Draft& draft, StringRef name);

}  // namespace oplens::ir::forms
