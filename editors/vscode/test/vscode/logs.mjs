import assert from "node:assert/strict";
import { it } from "node:test";
import { passLog } from "../samples.mjs";
import { eventually } from "../support.mjs";

export function logTests(code) {
  const part = (selector, hasText) => code.panel.locator(selector, { hasText });
  const language = (hasText) => code.page.locator("#status\\.editor\\.mode", { hasText }).waitFor();

  it("leaves a log of anything else alone", async () => {
    await code.open("build.log", "[1/2] Building\n");
    await code.open("passes.log", passLog);
    await language("MLIR");
    await code.open("build.log");
    await language("Log");
  });

  it("compares a dump with the one before, traces both sides, and follows an edit", async () => {
    await code.open("dumps.log", passLog);
    await code.lens(0, "Compare with dump 1").click();
    await part("#verdict", "differs").waitFor();
    for (const side of ["#before", "#after"]) await part(`${side} td.differs.marked`).waitFor();
    await part("#trace-1 .chain", "arith.maxui").waitFor();
    await code.screenshots("compare");

    const other = part("#after td:not(.marked)").first();
    const element = (await other.getAttribute("title")).match(/\[.*\]/)[0];
    await other.click();
    await part("#trace-0 figcaption", element).waitFor();
    await part("#trace-1 figcaption", element).waitFor();

    const line = passLog.split("\n").findIndex((text) => text.includes("maxui")) + 1;
    await code.replace("dumps.log", line, "maxui", "maxsi");
    await part("#verdict", "same").waitFor();
    assert.equal(await part("td.differs").count(), 0);

    const cells = await part("#after [role=grid] td").allTextContents();
    await part("#after h3 button", "Evaluate").click();
    await part("#save").waitFor();
    await eventually(async () => assert.deepEqual(await part("#results td").allTextContents(), cells));
  });
}
