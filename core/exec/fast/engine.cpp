#include "core/exec/structured/loop_nest.h"

namespace oplens::exec {

FastResult runFast(const LoopNest& /*nest*/, KeepGoing /*keepGoing*/) {
  return FastResult::Declined;
}

}  // namespace oplens::exec
