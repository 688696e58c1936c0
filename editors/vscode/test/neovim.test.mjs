import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { it } from "node:test";
import { fileURLToPath } from "node:url";
import { matmul, runComment } from "./samples.mjs";

it("Neovim gets diagnostics and a result from the shipped set-up", (test) => {
  const home = mkdtempSync(path.join(tmpdir(), "oplens-"));
  test.after(() => rmSync(home, { recursive: true }));
  const file = path.join(home, "mix.mlir");
  writeFileSync(file, runComment + matmul.replace("linalg.matmul", "linalg.matmul {casts = 1}"));

  const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
  const printed = execFileSync(
    path.join(process.env.OPLENS_EDITORS, "nvim/bin/nvim"),
    ["--clean", "--headless", "-n", "-l", beside("neovim.lua"), beside("../../neovim/oplens.lua"), file],
    { env: { HOME: home, PATH: path.dirname(process.env.OPLENS_BINARY) }, encoding: "utf8" },
  );
  assert.match(printed, /^misspelled-attribute\n/);
  assert.match(printed, /-32/);
});
