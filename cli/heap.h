#pragma once

namespace oplens::cli {

/// Puts the heap's first megabytes on huge pages. For a command that builds a tree and exits, page
/// faults are otherwise a quarter of the time. It never gives that memory back, so it does not suit
/// the server or the executor.
void prepareHeapForShortRun();

}  // namespace oplens::cli
