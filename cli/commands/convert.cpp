#include "core/spec/write/convert.h"

#include <string>
#include <vector>

#include "cli/commands.h"
#include "cli/inputs.h"

namespace oplens::cli {
namespace {

spec::Form formNamed(StringRef name) {
  if (name == "opdsl") return spec::Form::OpDsl;
  return name == "formula" ? spec::Form::Formula : spec::Form::Yaml;
}

Status runConvert(const Invocation& invocation) {
  const Input input = Inputs(invocation).open(invocation.operands.front());
  if (input.settings.language == Language::Ir) {
    throw UsageError(formatted(
        "'{0}' is IR; convert takes op definitions in a .py, .tc or .yaml file{1}", input.path,
        input.isStandardInput ? ", so name standard input with --stdin-filename" : ""));
  }
  const spec::File file = spec::File::read(input.text, input.settings);
  const spec::Conversion conversion =
      spec::convert(file, formNamed(invocation.value("to").value_or("yaml")), input.settings);
  Output output;
  if (file.definitions().empty() && conversion.errors.empty()) {
    output.complain(input, Problem{{}, "this file defines no ops"});
    return output.flush();
  }
  output.out = conversion.text;
  output.complain(input, conversion.errors, conversion.warnings);
  return output.flush();
}

}  // namespace

Command convertCommand() {
  return {
      .name = "convert",
      .summary = "Print op definitions as today's YAML, as OpDSL or as formulas",
      .operands = "FILE",
      .description =
          "Reads OpDSL Python (without running it), a .tc file, or op YAML of any generation. The "
          "YAML that it prints is byte for byte what OpDSL dumps.\n\n"
          "Where the source lacks something that the result needs, such as an index attribute's "
          "default, the neutral value is used and a warning says so. If an op cannot be converted, "
          "nothing is printed.",
      .options = {{"to", "FORM", "What to print; yaml by default", {"yaml", "opdsl", "formula"}},
                  llvmOption(),
                  stdinFilenameOption()},
      .examples = {{"oplens convert ops.py > ops.yaml", "Dump an OpDSL library without Python."},
                   {"oplens convert old.tc --to opdsl", "Move a .tc file to OpDSL."},
                   {"oplens convert ops.yaml --to formula", "See what each op computes."}},
      .run = runConvert,
  };
}

}  // namespace oplens::cli
