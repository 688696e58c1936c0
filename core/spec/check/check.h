// Finds what makes a definition invalid, whichever language it was read from.
#pragma once

#include "core/spec/definition.h"

namespace oplens::spec {

/// Adds the faults that a definition has by itself, and gives its expressions their types.
void check(Definition& definition, StringRef text);
/// Then adds the faults that depend on the other definitions: a name taken twice, and what is
/// judged only in a definition with no other fault.
void checkTogether(MutableArrayRef<Definition> definitions);

// The parts of these, in the order in which they run.

void checkMetadata(Definition& definition);
void checkDoc(Definition& definition, StringRef text);
/// False if two args share a name, after which no use of a name can be trusted.
bool checkArgs(Definition& definition);
void checkMaps(Definition& definition);
void checkBody(Definition& definition);
/// Only for a definition with no other fault.
void checkInterfaces(Definition& definition);

/// Reports a word that is none of `known`, the functions of one kind. Gives whether it is one.
bool checkFunctionName(Definition& definition, const Word& name, StringRef kindName, FnKind kind,
                       ArrayRef<StringRef> known);

}  // namespace oplens::spec
