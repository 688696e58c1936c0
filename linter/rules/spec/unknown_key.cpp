#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

constexpr Changed kWithUnknownKey(kRowSumExample, "iterator_types", "iterator_type");

}  // namespace

extern const Rule kUnknownKey{
    .name = "unknown-key",
    .summary = "A key that this generation of the format does not have at this place.",
    .why =
        "The generator refuses the file. If the key is a required one misspelled, it reports that "
        "key as missing instead, often many lines away.",
    .fix = "Renames the key to this generation's spelling, or to the one near match.",
    .bad = kWithUnknownKey.text(),
    .good = kRowSumExample,
    .checkSpec = reportFaults<spec::FaultKind::UnknownKey>,
};

}  // namespace oplens::linter
