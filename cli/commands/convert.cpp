#include "core/spec/write/convert.h"

#include <string>
#include <vector>

#include "cli/commands.h"
#include "cli/inputs.h"
#include "core/source/text.h"

namespace oplens::cli {
namespace {

spec::Form formNamed(StringRef name) {
  if (name == "opdsl") return spec::Form::OpDsl;
  return name == "formula" ? spec::Form::Formula : spec::Form::Yaml;
}

/// The settings with the format of the `specs` item that has this dialect.
FileSettings inFormatOf(StringRef dialect, const workspace::Config& config, FileSettings settings) {
  std::vector<StringRef> known;
  for (const workspace::SpecEntry& entry : config.specs) {
    if (entry.dialect == dialect) {
      settings.fork = entry.fork;
      return settings;
    }
    known.emplace_back(entry.dialect);
  }
  throw UsageError(unknownName("dialect", dialect, known) +
                   formatted(" (no item of 'specs' in {0} has it)", workspace::kConfigName));
}

Status runConvert(const Invocation& invocation) {
  Inputs inputs(invocation);
  const Input input = inputs.open(invocation.operands.front());
  if (input.settings.language == Language::Ir) {
    throw UsageError(formatted(
        "'{0}' is IR; convert takes op definitions in a .py, .tc, .formula or .yaml file{1}",
        input.path, input.isStandardInput ? ", so name standard input with --stdin-filename" : ""));
  }
  const std::optional<std::string> dialect = invocation.value("dialect");
  const FileSettings written =
      dialect ? inFormatOf(*dialect, *inputs.configOf(input), input.settings) : input.settings;
  // YAML has a format of its own. The other languages can use the fork's functions directly.
  const spec::File file =
      spec::File::read(input.text, written.language == Language::Yaml ? input.settings : written);
  const spec::Conversion conversion =
      spec::convert(file, formNamed(invocation.value("to").value_or("yaml")), written);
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
          "Reads OpDSL Python (without running it), a .tc file, formulas, or op YAML of any "
          "generation. The YAML that it prints is byte for byte what OpDSL dumps, or in the format "
          "of the fork that is configured for the file.\n\n"
          "Where the source lacks something that the result needs, such as an index attribute's "
          "default, the neutral value is used and a warning says so. If an op cannot be converted, "
          "nothing is printed.",
      .options = {{"to", "FORM", "What to print; yaml by default", {"yaml", "opdsl", "formula"}},
                  {"dialect", "NAME", "Write the format that the configuration gives this dialect"},
                  llvmOption(),
                  stdinFilenameOption()},
      .examples = {{"oplens convert ops.py > ops.yaml", "Dump an OpDSL library without Python."},
                   {"oplens convert old.tc --to opdsl", "Move a .tc file to OpDSL."},
                   {"oplens convert ops.yaml --to formula", "See what each op computes."}},
      .run = runConvert,
  };
}

}  // namespace oplens::cli
