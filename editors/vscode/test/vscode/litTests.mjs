import { existsSync, rmSync } from "node:fs";
import path from "node:path";
import { it } from "node:test";
import { litConfiguration, litTest } from "../samples.mjs";
import { until } from "./workbench.mjs";

const lit = "/usr/bin/lit-22";
const skip = !existsSync(lit) && "llvm-22-tools is not installed";

export function litTests(code) {
  const notice = (hasText) => code.page.locator(".notification-list-item", { hasText }).first();
  const runUntil = (text) => until(notice(text), () => code.lens(0, "Run test").click());

  it("runs a lit test, and marks the directive that failed", { skip }, async (test) => {
    test.after(() => rmSync(path.join(code.folder, ".vscode"), { recursive: true, force: true }));
    const error = code.page.locator(".squiggly-error").first();
    code.write("lit.cfg.py", litConfiguration);
    await code.open("sum.mlir", litTest);
    await runUntil("there is no program lit");

    code.write(".vscode/settings.json", JSON.stringify({ "oplens.test.command": [lit, "-v"] }));
    await runUntil("sum.mlir failed on line 5");
    await error.waitFor({ state: "attached" });
    await until(code.page.locator(".monaco-hover", { hasText: "possible intended match here" }), async () => {
      await code.page.mouse.move(0, 0);
      await code.token("arith.mulf").hover();
    });
    await code.screenshots("lit");

    await code.replace("sum.mlir", 5, "mulf", "addf");
    await error.waitFor({ state: "detached" });
    await runUntil("sum.mlir passed");
    await code.command("Notifications: Clear All Notifications");
  });
}
