import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { specWithTypo } from "../samples.mjs";
import { eventually } from "../support.mjs";

export function startingTests(code) {
  const useServer = (path) => code.write(".vscode/settings.json", JSON.stringify({ "oplens.server.path": path }));
  const script = (body) => code.write("server.sh", `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  const squiggle = (state) => code.page.locator(".squiggly-error").waitFor({ state });

  it("names the setting, in one notice, when the program is no server", async () => {
    await code.open("wrong.yaml", specWithTypo);
    await squiggle("attached");
    const notices = code.page.locator(".notification-list-item-message");
    for (const program of ["/bin/false", "/no/such/oplens"]) {
      await code.command("Notifications: Clear All Notifications");
      useServer(program);
      await notices.filter({ hasText: program }).filter({ hasText: "oplens.server.path" }).waitFor();
      await squiggle("detached");
      // Once the right server is back, the wrong one has had its whole say.
      useServer("");
      await squiggle("attached");
      assert.equal(await notices.count(), 1);
    }
  });

  it("restarts a server that never answers", async () => {
    await code.open("silent.yaml", specWithTypo);
    await squiggle("attached");
    const pidFile = code.write("server.pid", "");
    useServer(script(`echo $$ > ${pidFile}; exec sleep 1000`));
    await eventually(() => assert.match(readFileSync(pidFile, "utf8"), /\d\n/));
    await squiggle("detached");

    script(`exec ${process.env.OPLENS_BINARY} "$@"`);
    await code.command("oplens: Restart Server");
    await squiggle("attached");
    await eventually(() => assert.throws(() => process.kill(Number(readFileSync(pidFile, "utf8")), 0), /ESRCH/));
  });
}
