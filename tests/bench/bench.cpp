// Measures oplens beside upstream's tools. They take turns, and the
// figure is the median of the pairs' ratios, so that drifting load bears on both alike.
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

#include "tests/lsp/client.h"
#include "tests/support/project.h"

namespace oplens::test {
namespace {

using Words = std::vector<std::string>;

/// One function of a quantised network: a matmul with a cast, then a generic.
constexpr const char* kLayer =
    R"(func.func @layer{0}(%x: tensor<{1}x64xi8>, %w: tensor<64x{2}xi8>, %bias: tensor<{2}xf32>) -> tensor<{1}x{2}xf32> {{
  %zero = arith.constant 0 : i32
  %scale = arith.constant {0}.5 : f32
  %empty = tensor.empty() : tensor<{1}x{2}xi32>
  %init = linalg.fill ins(%zero : i32) outs(%empty : tensor<{1}x{2}xi32>) -> tensor<{1}x{2}xi32>
  %sum = linalg.matmul {{cast = #linalg.type_fn<cast_unsigned>} ins(%x, %w : tensor<{1}x64xi8>, tensor<64x{2}xi8>) outs(%init : tensor<{1}x{2}xi32>) -> tensor<{1}x{2}xi32>
  %out = tensor.empty() : tensor<{1}x{2}xf32>
  %y = linalg.generic {{indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel"]} ins(%sum, %bias : tensor<{1}x{2}xi32>, tensor<{2}xf32>) outs(%out : tensor<{1}x{2}xf32>) {{
  ^bb0(%s: i32, %b: f32, %o: f32):
    %f = arith.sitofp %s : i32 to f32
    %p = arith.mulf %f, %scale : f32
    %q = arith.addf %p, %b : f32
    linalg.yield %q : f32
  } -> tensor<{1}x{2}xf32>
  return %y : tensor<{1}x{2}xf32>
}
)";

constexpr const char* kLowerAndRun =
    "mlir-opt-22 \"$0\" --one-shot-bufferize=bufferize-function-boundaries "
    "--convert-linalg-to-loops --scf-forall-to-for --lower-vector-mask --convert-vector-to-scf "
    "--expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-vector-to-llvm "
    "--convert-to-llvm --reconcile-unrealized-casts | "
    "mlir-runner-22 -O3 -e main --entry-point-result=i64 "
    "--shared-libs=/usr/lib/llvm-22/lib/libmlir_c_runner_utils.so";

std::string network(int layers) {
  std::string text =
      "#all = affine_map<(d0, d1) -> (d0, d1)>\n#row = affine_map<(d0, d1) -> (d1)>\n";
  for (int n = 0; n < layers; ++n) text += formatted(kLayer, n, n % 61 + 2, n % 37 + 2);
  return text;
}

double millisecondsOf(function_ref<void()> action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

double median(std::vector<double> values) {
  llvm::sort(values);
  return values[values.size() / 2];
}

void compareActions(StringRef task, int pairs, function_ref<void()> ours,
                    function_ref<void()> theirs, StringRef memory) {
  std::vector<double> ourTimes;
  std::vector<double> theirTimes;
  std::vector<double> ratios;
  for (int pair = 0; pair < pairs; ++pair) {
    ourTimes.push_back(millisecondsOf(ours));
    theirTimes.push_back(millisecondsOf(theirs));
    ratios.push_back(theirTimes.back() / ourTimes.back());
  }
  llvm::outs() << formatted("| {0,-34} | {1,7:F1} ms | {2,7:F1} ms | {3,5:F1} | {4,-17} |\n", task,
                            median(ourTimes), median(theirTimes), median(ratios), memory);
  llvm::outs().flush();
}

/// Straight to the program and with its output dropped, since some take only a millisecond.
void execute(const Words& command) {
  const std::optional<std::string> program = findProgram(command[0]);
  const std::vector<StringRef> words(command.begin(), command.end());
  const StringRef nowhere = "";
  const int status = program ? llvm::sys::ExecuteAndWait(*program, words, std::nullopt,
                                                         {nowhere, nowhere, nowhere})
                             : -1;
  if (status != 0 && status != 1) throw std::runtime_error("failed: " + llvm::join(command, " "));
}

/// GNU time, because a child of this process would inherit its peak.
double peakMegabytes(Words command) {
  command.insert(command.begin(), {"/usr/bin/time", "-f", "\n%M"});
  return std::stod(StringRef(runProgram(command).err).rtrim().rsplit('\n').second.str()) / 1024;
}

void compare(StringRef task, int pairs, Words ours, const Words& theirs) {
  ours.insert(ours.begin(), oplensBinary());
  const std::string memory =
      formatted("{0:F1} / {1:F1} MB", peakMegabytes(ours), peakMegabytes(theirs));
  compareActions(task, pairs, [&] { execute(ours); }, [&] { execute(theirs); }, memory);
}

void compareChecking(const Project& project) {
  const auto verify = [](const std::string& path) {
    return Words{"mlir-opt-22", path, "--emit-bytecode", "-o", "/dev/null"};
  };
  const std::string small = project.write("small.mlir", network(1));
  const std::string large = project.write("large.mlir", network(10000));
  if (project.oplens({"check", "--strict", large}).status != 0) {
    throw std::runtime_error("oplens has findings for a sound file");
  }
  compare("check, one function", 21, {"check", small}, verify(small));
  compare("check, 9 MB", 5, {"check", large}, verify(large));
  compare("fmt --check, 9 MB", 5, {"fmt", "--check", large}, verify(large));
}

std::string peakMegabytesOf(const Client& server) {
  std::ifstream status(formatted("/proc/{0}/status", server.pid()));
  std::string word;
  double kilobytes = 0;
  while (status >> word && word != "VmHWM:") {
  }
  status >> kilobytes;
  return formatted("{0:F1}", kilobytes / 1024);
}

/// A blank at the start of a line, up to its diagnostics.
void typeBlank(Client& server, const std::string& uri, int version, int line) {
  const Json start{{"line", line}, {"character", 0}};
  const Json keystroke{{"range", {{"start", start}, {"end", start}}}, {"text", " "}};
  server.edit(uri, version, Json::array({keystroke}));
}

/// From a keystroke to fresh diagnostics. Upstream's server takes only whole documents.
void compareTyping(const Project& project) {
  const std::string text = network(625);
  const std::string uri = "file://" + project.path("typed.mlir");
  Client ours(Json::object());
  Client theirs(Json::object(), {}, {.words = {"mlir-lsp-server-22", "--log=error"}});
  ours.open(uri, text);
  theirs.open(uri, text);
  int version = 1;
  const auto type = [&] { typeBlank(ours, uri, ++version, 5000); };
  const auto resend = [&] { theirs.edit(uri, ++version, Json::array({{{"text", text}}})); };
  type();
  resend();
  compareActions("lsp, a keystroke in 10,000 lines", 21, type, resend,
                 peakMegabytesOf(ours) + " / " + peakMegabytesOf(theirs) + " MB");
}

void compareRunning() {
  std::vector<std::filesystem::path> programs(
      std::filesystem::directory_iterator(sourcePath("tests/bench/programs")), {});
  llvm::sort(programs);
  for (const std::filesystem::path& path : programs) {
    const Words theirs{"sh", "-c", kLowerAndRun, path};
    const std::string checksum = StringRef(runProgram(theirs).out).trim().str();
    const std::string result = runProgram({oplensBinary(), "run", path, "--entry", "main"}).out;
    if (checksum.empty() || !StringRef(result).contains(checksum)) {
      throw std::runtime_error("the results differ for " + path.string());
    }
    compare("run, " + path.stem().string(), 3, {"run", path, "--entry", "main"}, theirs);
  }
}

/// Against lowering the program and running it once, which is the least that a test by hand takes.
void compareComparing(const Project& project) {
  const std::string before = project.write("layer.mlir", network(1));
  const std::string runnable = project.write(
      "runnable.mlir", network(1) +
                           "func.func @main() -> i64 {\n  %zero = arith.constant 0 : i64\n"
                           "  return %zero : i64\n}\n");
  const Words lowering{"--linalg-generalize-named-ops",
                       "--linalg-fuse-elementwise-ops",
                       "--one-shot-bufferize=bufferize-function-boundaries",
                       "--convert-linalg-to-affine-loops",
                       "--affine-loop-tile=tile-size=3",
                       "--affine-scalrep",
                       "--lower-affine",
                       "--convert-scf-to-cf"};
  Words once{"mlir-opt-22", before};
  llvm::append_range(once, lowering);
  const std::string after = project.write("lowered.mlir", runProgram(once).out);

  // 200 dumps, of which about one in twenty changes the function.
  Words dumping{"mlir-opt-22", before, "--mlir-print-ir-after-all"};
  for (const std::string& pass : lowering) {
    for (int idle = 0; idle < 12; ++idle) dumping.insert(dumping.end(), {"--cse", "--symbol-dce"});
    dumping.push_back(pass);
  }
  const std::string log = project.write("dumps.log", runProgram(dumping).err);
  if (project.oplens({"compare", "--strict", before, after}).status != 0 ||
      project.oplens({"compare", "--strict", log}).status != 0) {
    throw std::runtime_error("oplens does not find a sound lowering the same");
  }
  const Words theirs{"sh", "-c", kLowerAndRun, runnable};
  compare("compare, a layer and its loops", 11, {"compare", before, after}, theirs);
  compare("compare, a log of 200 dumps", 5, {"compare", log}, theirs);
}

/// The IR files below a folder, the smallest first.
std::vector<std::string> irFilesIn(const std::string& folder) {
  std::vector<std::pair<uintmax_t, std::string>> sized;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".mlir") continue;
    sized.emplace_back(entry.file_size(), entry.path().lexically_relative(folder));
  }
  if (sized.empty()) throw std::runtime_error("there is no .mlir file in " + folder);
  llvm::sort(sized);
  const auto names = llvm::make_second_range(sized);
  return {names.begin(), names.end()};
}

void compareLearning(const Project& project, const std::string& source) {
  namespace fs = std::filesystem;
  const std::string learned = project.path("learned/");
  const std::string plain = project.path("plain/");
  for (const std::string& copy : {learned, plain}) {
    // Not `fs::copy`, which would keep a read-only folder so.
    execute({"cp", "-r", "--no-preserve=mode", source, copy});
    fs::remove(copy + ".oplens.yaml");
  }
  const Words start{"mlir-opt-22", "/dev/null"};
  const auto learnAnew = [&] {
    fs::remove_all(project.path("cache"));
    execute({oplensBinary(), "learn", learned});
  };
  compareActions("learn, from nothing", 3, learnAnew, [&] { execute(start); }, "");

  const std::vector<std::string> files = irFilesIn(learned);
  execute({oplensBinary(), "check", learned});
  compare("check, one file of a project", 51, {"check", learned + files[files.size() / 2]}, start);
  compare("check, learned / not", 21, {"check", learned}, {oplensBinary(), "check", plain});

  Client server(Json::object());
  int version = 1;
  const auto typeIn = [&](const std::string& folder) {
    const std::string uri = "file://" + folder + files.back();
    server.open(uri, readWholeFile(folder + files.back()));
    return [&, uri] { typeBlank(server, uri, ++version, 0); };
  };
  compareActions("lsp, a keystroke, learned / not", 21, typeIn(learned), typeIn(plain), "");
}

void measure(const std::string& upstreamOps, const std::string& projectToLearn) {
  const Project project;
  setenv("XDG_CACHE_HOME", project.path("cache").c_str(), 1);
  llvm::outs() << formatted(
      "| {0,-34} | {1,10} | {2,10} | Ratio | {3,-17} |\n|---|--:|--:|--:|--:|\n", "Task", "oplens",
      "Upstream", "Peak memory");
  if (upstreamOps.empty()) {
    llvm::errs() << "Skipping op specs: upstream's ops need micromamba.\n";
  } else {
    compare("check, upstream's 87 ops", 201, {"check", upstreamOps},
            {"mlir-linalg-ods-yaml-gen-22", upstreamOps, "--o-ods-decl=/dev/null",
             "--o-impl=/dev/null"});
  }
  compareChecking(project);
  compareTyping(project);
  compareRunning();
  compareComparing(project);
  if (!projectToLearn.empty()) compareLearning(project, projectToLearn);
}

}  // namespace
}  // namespace oplens::test

/// The arguments are upstream's ops as YAML, and a project to learn. Each may be empty.
int main(int argc, char** argv) {
  try {
    oplens::test::measure(argc > 1 ? argv[1] : "", argc > 2 ? argv[2] : "");
  } catch (const std::exception& error) {
    llvm::errs() << "error: " << error.what() << "\n";
    return 1;
  }
}
