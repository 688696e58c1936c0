#pragma once

#include "core/exec/compare/judge.h"

namespace oplens::exec::comparing {

/// Turns a finding that differs into its message and counterexample. With `findsWriter`, AFTER runs
/// once more, to find the op that wrote the element.
Comparison explain(const Finding& finding, const Pairing& pairing, bool findsWriter,
                   const Host& host, Clock::time_point deadline);

/// The finding's runs, and the first of its values.
Counterexample exampleOf(const Finding& finding, const Pairing& pairing);

/// The stop's place and its notes, if it has a place.
std::vector<Note> notesOf(const Stop& stop, StringRef message);

}  // namespace oplens::exec::comparing
