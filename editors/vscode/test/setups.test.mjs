// The shipped set-ups of the other editors, each in the real editor.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { fileURLToPath } from "node:url";
import { matmul, passLog, runComment, spec, specWithTypo } from "./samples.mjs";
import { eventually, freshHome } from "./support.mjs";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const editor = (name) => path.join(process.env.OPLENS_EDITORS, name);

it("Neovim gets diagnostics and a result", (test) => {
  const { home, env } = freshHome(test);
  const file = path.join(home, "mix.mlir");
  writeFileSync(file, runComment + matmul.replace("linalg.matmul", "linalg.matmul {casts = 1}"));
  const printed = execFileSync(
    editor("nvim/bin/nvim"),
    ["--clean", "--headless", "-n", "-l", beside("neovim.lua"), beside("../../neovim/oplens.lua"), file],
    { env, encoding: "utf8" },
  );
  assert.match(printed, /^misspelled-attribute\n/);
  assert.match(printed, /-32/);
});

it("Emacs knows a spec by its first op, however far down, and leaves other YAML alone", (test) => {
  const { home, env } = freshHome(test);
  const modeOf = (text) => {
    const file = path.join(home, "ops.yaml");
    writeFileSync(file, "# A long licence.\n".repeat(500) + text);
    const words = ["--batch", "-Q", "-l", beside("../../emacs/oplens.el"), file, "--eval", "(princ major-mode)"];
    return execFileSync(editor("emacs/bin/emacs"), words, { env, encoding: "utf8" });
  };
  assert.equal(modeOf(spec), "oplens-spec-mode");
  assert.notEqual(modeOf("jobs: []\n"), "oplens-spec-mode");
});

it("Neovim and Emacs take a log for MLIR only if it holds dumps", (test) => {
  const { home, env } = freshHome(test);
  const file = path.join(home, "passes.log");
  const kindsOf = (text) => {
    writeFileSync(file, text);
    const printed = (program, ...words) => execFileSync(editor(program), words, { env, encoding: "utf8" });
    return [
      printed("nvim/bin/nvim", "--clean", "--headless", "-n", "--cmd", `luafile ${beside("../../neovim/oplens.lua")}`, file, "+lua io.write(vim.bo.filetype)", "+q"),
      printed("emacs/bin/emacs", "--batch", "-Q", "-l", beside("../../emacs/oplens.el"), file, "--eval", "(princ major-mode)"),
    ];
  };
  assert.deepEqual(kindsOf(`$ make\n${passLog}`), ["mlir", "oplens-ir-mode"]);
  assert.deepEqual(kindsOf("$ make\n"), ["", "fundamental-mode"]);
});

it("Helix keeps a spec's colours, and shows its mistakes and a whole result", async (test) => {
  const { home, env } = freshHome(test);
  cpSync(beside("../../helix/languages.toml"), path.join(home, ".config/helix/languages.toml"));
  writeFileSync(path.join(home, "MyOps.yaml"), specWithTypo);
  writeFileSync(path.join(home, "mix.mlir"), matmul);
  const tmux = (...words) => execFileSync("tmux", ["-S", path.join(home, "tmux"), ...words], { env, cwd: home, encoding: "utf8" });
  const shows = (pattern, ...flags) => eventually(() => assert.match(tmux("capture-pane", "-p", ...flags), pattern));

  tmux("new-session", "-d", "-x", "200", "-y", "60", editor("helix/bin/hx"), "MyOps.yaml");
  try {
    await shows(/● +\d+ +attr_name: promot/);
    // An escape sequence ends the key's colour.
    await shows(/iterator_types\W\[[\d;]+m:/, "-e");
    tmux("send-keys", ":open mix.mlir", "Enter");
    await shows(/func.func @mix/);
    tmux("send-keys", "j", "Space", "a");
    await shows(/Evaluate mix/);
    tmux("send-keys", "Enter");
    await shows(/result: tensor<4x4xf32>(.*\n.*\d+ +\d+ +\d+ +\d+){4}/);
  } finally {
    tmux("kill-server");
  }
});
