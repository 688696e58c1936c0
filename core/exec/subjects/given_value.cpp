#include "core/exec/subjects/given_value.h"

#include "core/exec/values/npy.h"
#include "core/exec/values/value_text.h"
#include "core/source/text.h"

namespace oplens::exec {

GivenValue::GivenValue(RunContext& context, StringRef role, size_t position, StringRef text)
    : context_(context), role_(role), position_(position) {
  if (text.trim().empty()) return;
  Result<ValueSpec, std::string> spec = ValueSpec::split(text);
  if (!spec) refuse(spec.error());
  spec_ = std::move(*spec);
  if (!spec_.content) return;
  if (spec_.content->starts_with("@")) {
    load(spec_.content->drop_front());
  } else if (spec_.content->ends_with(".npy")) {
    refuse(formatted("to read a file, write @{0}", printable(*spec_.content)));
  }
}

void GivenValue::load(StringRef path) {
  if (!context_.host().readFile) refuse("files cannot be read here");
  const Result<std::string> bytes = context_.host().readFile(path);
  if (!bytes) refuse(formatted("{0}: {1}", printable(path), bytes.error().message));
  const Result<View, std::string> view = readNpy(*bytes, context_.budget(), spec_.element);
  if (!view) refuse(formatted("cannot use {0}: {1}", printable(path), view.error()));
  if (spec_.shape && *spec_.shape != view->shape) {
    refuse(formatted("{0} holds {1}", printable(path), valueTypeText(*view)));
  }
  file_ = *view;
  spec_.shape = view->shape;
  hasFileType_ = !spec_.element;
  if (hasFileType_) spec_.element = view->element;
}

View GivenValue::make(ScalarType element, ArrayRef<int64_t> shape, bool isOutput, Loss loss) const {
  if (file_) {
    const Result<View, std::string> view =
        convertElements(*file_, element, hasFileType_ ? loss : Loss::Round, context_.budget());
    if (view) return *view;
    const bool couldRound = hasFileType_ && element.isFloat() && !file_->element.isComplex();
    refuse(formatted("cannot use {0}: {1}{2}", printable(spec_.content->drop_front()), view.error(),
                     couldRound ? formatted("; {0}={1} rounds it", element, *spec_.content) : ""));
  }
  View view = context_.allocate(element, shape, {});
  if (!spec_.content) {
    if (!isOutput) fillMadeUp(view, position_);
  } else if (const std::optional<std::string> reason = fillFrom(view, *spec_.content, position_)) {
    refuse(*reason);
  }
  return view;
}

void GivenValue::requireNoSignBit() const {
  for (int64_t position = 0, count = file_->count(); position < count; ++position) {
    const Scalar element = file_->load(position);
    if (!element.bits.isNegative()) continue;
    const Scalar asSigned{ScalarType::integer(element.type.width()), element.bits};
    refuse(
        formatted("{0} holds {1}, and this op would read its {2} as {3}; choose an unsigned "
                  "cast or op, or write {4}={5} to allow that",
                  printable(spec_.content->drop_front()), element.type, scalarText(element),
                  scalarText(asSigned), asSigned.type, printable(*spec_.content)));
  }
}

void GivenValue::refuse(StringRef reason) const {
  throw Stop{.kind = Stop::Kind::BadRequest,
             .message = formatted("{0} {1}: {2}", role_, position_ + 1, reason),
             .input = role_ == "input" ? std::optional(position_) : std::nullopt};
}

std::vector<GivenValue> givenInputs(RunContext& context, size_t count) {
  const std::vector<std::string>& texts = context.request().inputs;
  std::vector<GivenValue> values;
  for (size_t n = 0; n < std::max(count, texts.size()); ++n) {
    values.emplace_back(context, "input", n, n < texts.size() ? StringRef(texts[n]) : "");
  }
  return values;
}

}  // namespace oplens::exec
