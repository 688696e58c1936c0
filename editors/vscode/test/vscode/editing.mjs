import assert from "node:assert/strict";
import { it } from "node:test";
import { looseIr, matmul, specWithTypo } from "../samples.mjs";
import { until } from "./workbench.mjs";

export function editingTests(code) {
  it("underlines a mistake in a spec, and mends it", async () => {
    await code.open("ops.yaml", specWithTypo);
    await code.page.locator(".squiggly-error").waitFor({ state: "attached" });
    await code.page.locator(".statusbar-item", { hasText: "Linalg Op Spec" }).waitFor();
    await until(code.page.locator(".action-widget .monaco-list-row", { hasText: "promote" }).first(), async () => {
      await code.page.keyboard.press("Escape");
      await code.token(/promot$/).click();
      await code.page.keyboard.press("Control+.");
    });
    await code.screenshots("quick-fix");
    await code.page.keyboard.press("Enter");
    await code.holds(/attr_name: promote/);
    await code.page.locator(".squiggly-error").waitFor({ state: "detached" });
  });

  it("types a whole function through completion", async () => {
    const { keyboard } = code.page;
    const list = code.page.locator(".suggest-widget.visible");
    const accept = async (label) => {
      await until(list.locator(".monaco-list-row.focused", { hasText: label }), () => keyboard.press("Control+Space"));
      await keyboard.press("Tab");
      await list.waitFor({ state: "detached" });
    };
    const [a, b, c] = ["2x3", "3x4", "2x4"].map((shape) => `tensor<${shape}xf32>`);
    const parameters = `%a: ${a}, %b: ${b}, %c: ${c}`;

    await code.open("typed.mlir", "");
    await code.page.locator(".monaco-editor.focused").waitFor();
    await keyboard.type("func.fu");
    await accept("func.func");
    for (const text of ["@typed", parameters, c]) {
      await keyboard.insertText(text);
      await keyboard.press("Tab");
    }
    await keyboard.type("linalg.matm");
    await accept("linalg.matmul");
    for (const label of ["%a", "%b", a, b, "%c", c]) {
      await accept(label);
      await keyboard.press("Tab");
    }
    await keyboard.insertText("%product");
    // To the end of the op, and on to the function's `return`.
    await keyboard.press("Tab");
    await keyboard.press("Tab");
    await accept("%product");

    await code.saveAll();
    assert.deepEqual(code.read("typed.mlir").split("\n"), [
      `func.func @typed(${parameters}) -> ${c} {`,
      `  %product = linalg.matmul ins(%a, %b : ${a}, ${b}) outs(%c : ${c}) -> ${c}`,
      `  return %product : ${c}`,
      "}",
    ]);
  });

  it("formats IR", async () => {
    await code.open("loose.mlir", looseIr);
    // The breadcrumb comes from the server, so the server is up.
    await code.page.locator(".monaco-breadcrumb-item", { hasText: "@f" }).waitFor();
    await code.command("Format Document");
    await code.holds(/func.func private @f\(%a: f32\) -> f32/);
  });

  it("shows an op's hidden body in its hover", async () => {
    await code.open("hover.mlir", matmul);
    await code.lens().waitFor();
    await until(code.page.locator(".monaco-hover", { hasText: "sitofp" }), async () => {
      await code.page.mouse.move(0, 0);
      await code.token("matmul").hover();
    });
    await code.screenshots("hover");
  });
}
