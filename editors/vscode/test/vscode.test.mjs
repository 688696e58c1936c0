import assert from "node:assert/strict";
import { after, afterEach, before, describe, it } from "node:test";
import { batched, looseIr, matmul, specWithTypo } from "./samples.mjs";
import { eventually, until, Workbench } from "./workbench.mjs";

describe("VS Code", () => {
  const code = new Workbench();
  const cell = (side, value, ...index) => code.panel.locator(`#${[side, value, "cell", ...index].join("-")}`);
  const lens = () => code.page.locator(".codelens-decoration a", { hasText: "Evaluate" }).first();
  const shows = (locator, text) => eventually(async () => assert.equal(await locator.textContent(), text));
  const editorHolds = (pattern) => eventually(async () => assert.match(await code.text(), pattern));

  async function setInput(position, text) {
    await code.panel.locator(`#inputs-${position}-text`).fill(text);
    await code.page.keyboard.press("Enter");
  }

  before(() => code.start({ "ops.yaml": specWithTypo, "loose.mlir": looseIr, "mix.mlir": matmul, "flip.mlir": batched }));
  afterEach(() => code.closeEditors());
  after(() => code.stop());

  it("underlines a mistake in a spec, and mends it", async () => {
    await code.open("ops.yaml");
    await code.page.locator(".squiggly-error").waitFor({ state: "attached" });
    await code.page.locator(".statusbar-item", { hasText: "Linalg Op Spec" }).waitFor();
    await until(code.page.locator(".action-widget .monaco-list-row", { hasText: "promote" }).first(), async () => {
      await code.page.keyboard.press("Escape");
      await code.token(/promot$/).click();
      await code.page.keyboard.press("Control+.");
    });
    await code.screenshots("quick-fix");
    await code.page.keyboard.press("Enter");
    await editorHolds(/attr_name: promote/);
    await code.page.locator(".squiggly-error").waitFor({ state: "detached" });
  });

  it("formats IR", async () => {
    await code.open("loose.mlir");
    // The breadcrumb comes from the server, so the server is up.
    await code.page.locator(".monaco-breadcrumb-item", { hasText: "@f" }).waitFor();
    await code.command("Format Document");
    await editorHolds(/func.func private @f\(%a: f32\) -> f32/);
  });

  it("shows an op's hidden body in its hover", async () => {
    await code.open("mix.mlir");
    await lens().waitFor();
    await until(code.page.locator(".monaco-hover", { hasText: "sitofp" }), async () => {
      await code.page.mouse.move(0, 0);
      await code.token("matmul").hover();
    });
    await code.screenshots("hover");
  });

  it("evaluates an op, follows its cast and traces a cell", async () => {
    await code.open("mix.mlir");
    await lens().waitFor();
    await code.command("View: Toggle Primary Side Bar Visibility");
    await code.token("matmul").click();
    await code.command("oplens: Evaluate at Cursor");
    await setInput(0, "-1");
    await shows(cell("inputs", 0, 3, 15), "-1");
    await setInput(1, "16x4xf32=2");
    await shows(cell("results", 0, 1, 2), "-32");

    await code.panel.locator("#attribute-cast").selectOption("cast_unsigned");
    await shows(cell("results", 0, 1, 2), "8160");

    await cell("inputs", 0, 1, 0).click();
    await code.page.keyboard.type("1\n");
    await shows(cell("results", 0, 1, 2), "7652");

    await cell("results", 0, 1, 1).focus();
    await code.page.keyboard.press("ArrowRight");
    await code.page.keyboard.press("Enter");
    await code.panel.locator(".trace", { hasText: "[1, 2] = 7652" }).waitFor();
    assert.equal(await code.panel.locator("#inputs .marked").count(), 32);
    await code.panel.locator("html").evaluate((page) => page.scrollTo(0, 0));
    await code.screenshots("evaluate");
  });

  it("evaluates from a lens, pages a big tensor, follows the source and saves the run", async () => {
    await code.open("flip.mlir");
    await lens().click();
    await setInput(0, "iota");
    await shows(cell("results", 0, 0, 1, 0), "-5");
    await code.panel.locator("#results-0-dim-0").fill("2");
    await code.page.keyboard.press("Enter");
    await cell("results", 0, 2, 0, 1).focus();
    await code.page.keyboard.press("PageDown");
    await shows(cell("results", 0, 2, 32, 1), "-561");
    await code.screenshots("slices");

    await code.token("negf").click();
    const toName = ["Home", ...Array("%r = linalg.".length).fill("ArrowRight")];
    for (const key of [...toName, ...Array("negf".length).fill("Shift+ArrowRight")]) await code.page.keyboard.press(key);
    await code.page.keyboard.insertText("copy");
    await shows(cell("results", 0, 2, 32, 1), "561");

    await code.panel.locator("#save").click();
    await editorHolds(/oplens: run/);
  });
});
