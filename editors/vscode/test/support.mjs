// What the tests of all editors share.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Only a failing test waits this long. */
export const patienceMs = 120_000;

/** Retries until `check` stops throwing, and fails with its last error. */
export async function eventually(check) {
  for (const deadline = Date.now() + patienceMs; ; await sleep(200)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** An empty home folder for one test, and an environment that has it and finds oplens. */
export function freshHome(test) {
  const home = mkdtempSync(path.join(tmpdir(), "oplens-"));
  test.after(() => rmSync(home, { recursive: true, maxRetries: 5 }));
  return { home, env: { HOME: home, TMPDIR: home, LANG: "C.UTF-8", PATH: `${path.dirname(process.env.OPLENS_BINARY)}:/usr/bin:/bin` } };
}
