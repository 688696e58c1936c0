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
