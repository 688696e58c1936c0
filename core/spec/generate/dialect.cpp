#include "core/spec/generate/dialect.h"

#include <llvm/ADT/StringExtras.h>

#include "core/spec/check/names.h"
#include "core/spec/generate/generate.h"

namespace oplens::spec::codegen {
namespace {

std::optional<Release> releaseToGenerateFor(std::optional<Release> target) {
  return !target || kGeneratedReleases.contains(*target) ? target : kGeneratedReleases.oldest();
}

}  // namespace

std::string Enum::symbolOf(StringRef value) {
  return value.str() + (isCppKeyword(value) ? "_" : "");
}

std::string Enum::keywordOf(StringRef value) const {
  const auto isAlike = [&](StringRef other) { return other.equals_insensitive(value); };
  return value == value.upper() && llvm::count_if(values, isAlike) == 1 ? value.lower()
                                                                        : value.str();
}

Dialect::Dialect(const FileSettings& settings)
    : schema(Generation::Llvm15, releaseToGenerateFor(settings.target), settings.fork),
      name(settings.dialect),
      names(settings.odsNames) {
  const bool hasOwnOds = !names.baseClass.empty() || !names.dialectDef.empty();
  isGenerated = !name.empty() && !hasOwnOds;
  isLinalg = name.empty() && !hasOwnOds;

  std::string identifier = name;
  llvm::erase(identifier, '$');
  // TableGen takes what precedes a record's first `_` for the dialect's prefix.
  prefix = camelCase(identifier, /*capitalize=*/true);
  llvm::erase(prefix, '_');
  if (!isCppIdentifier(prefix)) prefix = isLinalg ? "Linalg" : "Ops";

  if (isLinalg) names.baseClass = "LinalgStructuredBase_Op";
  if (names.dialectDef.empty()) names.dialectDef = prefix + "_Dialect";
  if (isGenerated && names.cppNamespace.empty()) {
    names.cppNamespace =
        "mlir::" + (isCppIdentifier(identifier) ? Enum::symbolOf(identifier) : "ops");
  }
  names.cppNamespace = StringRef(names.cppNamespace).ltrim(':').str();
}

std::optional<Enum> Dialect::enumOf(const op::Attribute& attribute) const {
  if (attribute.isBoolean()) return std::nullopt;
  if (attribute.fnKind == FnKind::Other) {
    StringRef mnemonic = attribute.ownKind;
    mnemonic.consume_back("_attr");
    return Enum{camelCase(mnemonic, /*capitalize=*/true), mnemonic.str(), false,
                attribute.ownValues};
  }
  const StringRef kind = nameOf(attribute.fnKind);
  Enum result{.mnemonic = kind.str() + "_fn"};
  result.className = camelCase(result.mnemonic, /*capitalize=*/true);
  result.isLinalgs = !schema.fork() ||
                     llvm::none_of(schema.fork()->functionSets,
                                   [&](const Fork::FunctionSet& set) { return set.kind == kind; });
  if (!result.isLinalgs)
    llvm::append_range(result.values, llvm::map_range(schema.findFunctionKind(kind)->names(),
                                                      [](StringRef value) { return value.str(); }));
  return result;
}

}  // namespace oplens::spec::codegen
