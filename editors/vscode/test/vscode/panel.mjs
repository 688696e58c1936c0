import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { it } from "node:test";
import { batched, matmul, quantize, slow, spec, usesSpec } from "../samples.mjs";
import { eventually } from "../support.mjs";

export function panelTests(code) {
  const part = (selector) => code.panel.locator(selector);
  const cell = (side, value, ...index) => part(`#${[side, value, "cell", ...index].join("-")}`);
  const shows = (locator, text) => eventually(async () => assert.equal(await locator.textContent(), text));
  const says = (selector, hasText) => code.panel.locator(selector, { hasText }).waitFor();
  const isAtRest = () => part('main[aria-busy="false"]').waitFor();
  const oplensTest = (name) => spawnSync(process.env.OPLENS_BINARY, ["test", name], { cwd: code.folder, encoding: "utf8" });

  async function setInput(position, text) {
    await part(`#inputs-${position}-text`).fill(text);
    await code.page.keyboard.press("Enter");
  }

  async function typeInCell(locator, text) {
    await locator.click();
    await locator.locator("input").fill(text);
  }

  async function evaluateMatmul(name) {
    await code.open(name, matmul);
    await code.lens().waitFor();
    await code.token("matmul").click();
    await code.command("oplens: Evaluate at Cursor");
    await setInput(0, "-1");
    await shows(cell("inputs", 0, 3, 15), "-1");
    await setInput(1, "16x4xf32=2");
    await shows(cell("results", 0, 1, 2), "-32");
  }

  it("evaluates an op, follows its cast and traces a cell", async () => {
    await code.command("View: Close Primary Side Bar");
    await evaluateMatmul("mix.mlir");
    await part("#attribute-cast").selectOption("cast_unsigned");
    await shows(cell("results", 0, 1, 2), "8160");

    await cell("inputs", 0, 1, 0).click();
    await code.page.keyboard.type("1\n");
    await shows(cell("results", 0, 1, 2), "7652");

    await cell("results", 0, 1, 1).focus();
    await code.page.keyboard.press("ArrowRight");
    await code.page.keyboard.press("Enter");
    await says(".trace", "[1, 2] = 7652");
    assert.equal(await part("#inputs .marked").count(), 32);
    await part("html").evaluate((page) => page.scrollTo(0, 0));
    await code.screenshots("evaluate");
  });

  it("saves a run of an op as a test that fails once the op is changed", async () => {
    await evaluateMatmul("guard.mlir");
    await part("#attribute-cast").selectOption("cast_unsigned");
    await says("#cannot-save", "cast_unsigned");
    await part("#attribute-cast").selectOption("cast_signed");
    await part("#cannot-save").waitFor({ state: "detached" });

    // The cell's field is still open when Save is clicked, twice.
    await typeInCell(cell("inputs", 0, 0, 0), "-2");
    await part("#save").dblclick();
    await says("#cannot-save", "already");
    await code.saveAll();
    assert.match(code.read("guard.mlir"), /--expect 4x4xf32=-34,/);
    assert.equal(oplensTest("guard.mlir").stdout, "Ran 1 test in 1 file: all passed.\n");

    await code.replace("guard.mlir", 6, "matmul", "matmul {cast = #linalg.type_fn<cast_unsigned>}");
    await shows(cell("results", 0, 1, 2), "8160");
    await code.saveAll();
    const { status, stderr } = oplensTest("guard.mlir");
    assert.equal(status, 1);
    assert.match(stderr, /is 8160, expected -32/);
  });

  it("pages a big tensor with its row numbers in view, and follows the source", async () => {
    await code.open("flip.mlir", batched);
    await code.lens().click();
    await setInput(0, "iota");
    await shows(cell("results", 0, 0, 1, 0), "-5");
    await isAtRest();
    const scroller = part("#results .scroller");
    const isInView = async (locator) => {
      const [inner, outer] = [await locator.boundingBox(), await scroller.boundingBox()];
      return inner.y >= outer.y - 1 && inner.y + inner.height <= outer.y + outer.height + 1;
    };
    await cell("results", 0, 0, 31, 0).focus();
    assert.equal(await isInView(cell("results", 0, 0, 0, 0)), false);
    assert.equal(await isInView(scroller.locator('th[scope="col"]').first()), true);
    await code.screenshots("slices");

    await part("#results-0-dim-0").fill("2");
    await code.page.keyboard.press("Enter");
    await eventually(async () => assert.equal(await isInView(cell("results", 0, 2, 0, 0)), true));
    await cell("results", 0, 2, 0, 1).focus();
    await code.page.keyboard.press("PageDown");
    await shows(cell("results", 0, 2, 32, 1), "-561");

    await code.replace("flip.mlir", 2, "negf", "copy");
    await shows(cell("results", 0, 2, 32, 1), "561");
  });

  it("loses no edit to a slow run, to Cancel or to a typo", async () => {
    await code.open("slow.mlir", slow);
    await code.lens().click();
    await setInput(1, "1");
    await setInput(0, "1000000000000");
    await typeInCell(cell("inputs", 1, 0), "10");
    await typeInCell(cell("inputs", 1, 1), "20");
    // The answer for the first cell leaves the second's field open.
    await says(".badge", "1 cell changed");
    await code.page.keyboard.press("Enter");
    await says(".badge", "2 cells changed");
    await shows(cell("inputs", 0), "1000000000000");
    await part("#cancel").click();
    await part("#run").waitFor();
    assert.equal(await part("#results").count(), 0);

    await setInput(0, "onw");
    await part('#inputs-0-text[aria-invalid="true"]').waitFor();
    assert.equal(await part("#inputs-1-text").inputValue(), "1");
    await code.screenshots("typo");
    await setInput(0, "1");
    await shows(cell("results", 0, 1), "40");
    await shows(cell("results", 0, 0), "20");
  });

  it("shows an error's line and notes, and goes on after its tab is closed and the server restarted", async () => {
    await code.open("quantize.mlir", quantize);
    await code.lens().click();
    await setInput(0, "1,2,300");
    await says("#error", /Line 3.*is poison.*Line 2.*the poison comes from/);
    await code.screenshots("error");
    await setInput(0, "3xf32");
    await says(".badge", "made up");

    await code.page.locator(".tab", { hasText: "quantize.mlir" }).click({ button: "middle" });
    await code.page.locator(".tab", { hasText: "quantize.mlir" }).waitFor({ state: "detached" });
    await setInput(0, "5");
    await shows(cell("results", 0, 0), "5");
    await code.command("oplens: Restart Server");
    await cell("results", 0, 0).click();
    await says("#notice, .trace", /./);
    await part("#save").click();
    await says("#cannot-save", "already");
    assert.equal(await part("#error, #notice").count(), 0);
  });

  it("follows a spec that changes on disk", async () => {
    code.write("my/.oplens.yaml", "specs: [{files: ops.yaml, dialect: my}]\n");
    code.write("my/ops.yaml", spec);
    code.write("my/use.mlir", usesSpec);
    await code.open("use.mlir");
    await code.lens().click();
    await setInput(0, "-2");
    await setInput(1, "0");
    await shows(cell("results", 0), "-2");
    await isAtRest();
    code.write("my/ops.yaml", spec.replace("cast_signed", "cast_unsigned"));
    await shows(cell("results", 0), "254");
  });
}
