// Files that are not text in a language of ours, whatever their names say.
#include <gmock/gmock.h>

#include "linter/rule.h"
#include "tests/support/project.h"

namespace oplens::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::Not;

const std::string kBytecode = "ML\xEFR\rMLIR22\0\1\27  \t\5,x\n"s;

/// Pads each byte of an ASCII text to a unit of UTF-16 or UTF-32.
std::string widened(StringRef ascii, size_t zerosBefore, size_t zerosAfter) {
  std::string wide;
  for (const char c : ascii) wide += std::string(zerosBefore, 0) + c + std::string(zerosAfter, 0);
  return wide;
}

void expectNeverChanged(const std::string& name, const std::string& text) {
  const Project project;
  project.write(name, text);
  for (std::vector<std::string> command : {std::vector<std::string>{"fmt"},
                                           {"migrate", "--to", "22"},
                                           {"check", "--fix", "--unsafe-fixes"}}) {
    command.push_back(name);
    project.oplens(command);
    EXPECT_EQ(project.read(name), text) << command[0] << " " << name;
    command.back() = "--diff";
    command.push_back(name);
    EXPECT_EQ(project.oplens(command).out, "") << command[0] << " " << name;
  }
}

TEST(OtherFiles, NoCommandChangesThem) {
  const std::string spec = linter::findRule("unknown-attr-name")->bad.str();
  expectNeverChanged("a.mlirbc", kBytecode);
  expectNeverChanged("bytecode.mlir", kBytecode);
  expectNeverChanged("packed.mlir", "\x1F\x8B\10\0  a,b\t"s);
  expectNeverChanged("large.mlir", "version https://git-lfs.example/spec/v1\noid sha256:1a\n");
  expectNeverChanged("wide.mlir", "\xFF\xFE" + widened("module{\n}", 0, 1));
  expectNeverChanged("x.mlir-work/Makefile", "all:\n\techo  done\n");
  expectNeverChanged("a.mlir.sh", "if true; then\n\techo\nfi\n");
  expectNeverChanged("log.js", "  console.log(a,b)\n");
  expectNeverChanged("empty.h", "   // Nothing yet.\n\n\n");
  expectNeverChanged("marked.txt", "\xEF\xBB\xBFSome notes\n");
  expectNeverChanged("Ops.td", "module{\n}");
  expectNeverChanged("ci.yaml", "metdata:   {name:   x}\n");
  expectNeverChanged("README.md", "Write   this:\n\n" + spec);
}

TEST(OtherFiles, AnotherNameIsFineForWhatIsPlainlyOurs) {
  const linter::Rule& rule = *linter::findRule("unknown-attr-name");
  const Project project;
  project.write("lit.local.cfg", "if config.asserts:\n    config.features.add('asserts')\n");
  project.write("Ops.td", "def A : B;\n");
  project.write("dump.txt", "module{\n}");
  project.write("ops.yaml.in", rule.bad);
  const Finished run = project.oplens({"fmt", "lit.local.cfg", "Ops.td", "dump.txt"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.err, HasSubstr("lit.local.cfg: warning: left alone"));
  EXPECT_EQ(project.read("dump.txt"), "module {\n}\n");
  project.oplens({"check", "--fix", "--unsafe-fixes", "ops.yaml.in"});
  EXPECT_EQ(project.read("ops.yaml.in"), rule.good.str());
}

TEST(OtherFiles, StandardInputUnderAnotherNameComesBackAsItIs) {
  const std::string text =
      "\xEF\xBB\xBF"
      "all:\n\techo  done\n";
  EXPECT_EQ(Project().oplens({"fmt", "--stdin-filename", "Makefile", "-"}, text).out, text);
  EXPECT_EQ(Project().oplens({"check", "--fix", "--stdin-filename", "Makefile", "-"}, text).out,
            text);
}

TEST(OtherFiles, EveryCommandSaysWhatBytecodeIs) {
  const Project project;
  project.write("model.bin", kBytecode);
  for (const char* command : {"check", "fmt", "run", "test", "generalize", "convert"}) {
    const Finished done = project.oplens({command, "model.bin"});
    const std::string said = done.out + done.err;
    EXPECT_EQ(done.status, 1) << command;
    EXPECT_EQ(StringRef(said).count("error: "), 1U) << said;
    EXPECT_THAT(said, HasSubstr("MLIR bytecode, and oplens reads only text; 'mlir-opt"));
  }
}

TEST(OtherFiles, TableGenIsNotReadAsIr) {
  const Project project;
  project.write("Ops.td", "def A : B;\n");
  EXPECT_EQ(project.oplens({"check", "Ops.td"}).out,
            "Ops.td:1:1: error: this is TableGen, not IR or an op spec [syntax-error]\n");
}

TEST(OtherFiles, AWrongEncodingIsNamedInAFolderToo) {
  const std::string spec = linter::findRule("unknown-attr-name")->good.str();
  const auto expectNamed = [](const std::string& name, const std::string& text, const char* words) {
    const Project project;
    project.write(name, text);
    for (const Finished& done : {project.oplens({"check", "--format", "json"}),
                                 project.oplens({"check", "--force-exclude", name})}) {
      EXPECT_EQ(done.status, 1) << name;
      EXPECT_THAT(done.out, HasSubstr(words)) << name;
    }
  };
  expectNamed("marked.yaml", "\xFF\xFE" + widened(spec, 0, 1), "is UTF-16");
  expectNamed("big.yaml", "\xFE\xFF" + widened(spec, 1, 0), "is UTF-16");
  expectNamed("bare.yaml", widened(spec, 0, 1), "is UTF-16");
  expectNamed("wider.yaml", "\xFF\xFE\0\0"s + widened(spec, 0, 3), "is UTF-32");
  expectNamed("ops.py", widened("@linalg_structured_op\n", 3, 0), "is UTF-32");
  expectNamed("ops.tc", widened("ods_def<A>:\n", 1, 0), "is UTF-16");
  expectNamed("a.mlir", "\xFF\xFE" + widened("module {}", 0, 1), "is UTF-16");
  expectNamed("latin.yaml", "# caf\xE9\n" + spec, "0xE9 is not UTF-8, so the file may be Latin-1");
}

TEST(OtherFiles, AnEncodingMattersOnlyWhereItIsRead) {
  const Project project;
  project.write("ci.yaml", "\xFF\xFE" + widened("jobs: {}\n", 0, 1));
  project.write("a.mlir", "module attributes {a.b = \"caf\xE9\"} {}\0 // caf\xE9\n"s);
  EXPECT_EQ(project.oplens({"check"}).err, "Checked 1 file: no findings.\n");

  project.write(".oplens.yaml", "specs: [{files: ci.yaml, dialect: my}]");
  const Finished done = project.oplens({"check", "a.mlir"});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.err, HasSubstr("ci.yaml: error: the file is UTF-16"));
  EXPECT_THAT(done.err, Not(HasSubstr("no findings")));
}

}  // namespace
}  // namespace oplens::test
