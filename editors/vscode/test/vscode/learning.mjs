import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { it } from "node:test";

const example = (name) => readFileSync(new URL(`../../../../examples/learning/${name}`, import.meta.url), "utf8");
const skip = !existsSync("/usr/lib/llvm-22/include/mlir/IR/OpBase.td") && "libmlir-22-dev is not installed";

export function learningTests(code) {
  it("offers to learn a dialect, and follows an edit to its .td file", { skip }, async (test) => {
    test.after(() => {
      for (const name of [".oplens.yaml", "AudioOps.td"]) rmSync(path.join(code.folder, name), { force: true });
    });
    const error = code.page.locator(".squiggly-error").first();
    await code.open("outro.mlir", example("outro.mlir").replace("fade cosine", "fade smooth"));
    await code.lens().waitFor();
    const definitions = example("AudioOps.td");
    code.write("AudioOps.td", definitions);
    await code.page.locator(".notification-list-item a", { hasText: "Learn dialects" }).click();
    await error.waitFor({ state: "attached" });
    assert.match(code.read(".oplens.yaml"), /dialects:/);

    const line = definitions.split("\n").findIndex((text) => text.includes('<"cosine"')) + 1;
    await code.replace("AudioOps.td", line, "cosine", "smooth");
    await code.saveAll();
    await code.open("outro.mlir");
    await code.lens().waitFor();
    await error.waitFor({ state: "detached" });
    await code.replace("outro.mlir", 6, "smooth", "cosine");
    await error.waitFor({ state: "attached" });
    await code.command("Notifications: Clear All Notifications");
  });
}
