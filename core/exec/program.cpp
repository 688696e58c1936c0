#include "core/exec/program.h"

namespace oplens::exec {

Program::Program(StringRef text, const FileSettings& settings) : text_(text), settings_(settings) {
  if (settings.language == Language::Ir) {
    ir_ = ir::File::parse(text, {settings.target, settings.dialects});
    entries_ = entriesOf(*ir_);
  } else {
    entries_ = entriesOf(spec_.emplace(spec::File::read(text, settings)));
  }
}

std::vector<RunComment> Program::runComments() const {
  return exec::runComments(text_, ir_ ? ir_->comments() : spec_->comments(), entries_, settings_,
                           ir_.get());
}

}  // namespace oplens::exec
