// Real VS Code (code-server) with the packaged extension, in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";
import { eventually, patienceMs } from "../support.mjs";

const briefMs = 5_000;

/** Acts again until the element shows: a key is lost while the focus moves, and late hints shift the text. */
export function until(element, act) {
  return eventually(async () => {
    await act();
    await element.waitFor({ timeout: briefMs });
  });
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  server.close();
  return port;
}

const settings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  // An editor that opens or closes late takes the focus, and would close the palette with it.
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.editor.revealIfOpen": true,
  "window.autoDetectColorScheme": true,
  "editor.minimap.enabled": false,
  // A list that opens by itself, late, would take the next Tab.
  "editor.quickSuggestions": { other: "off", comments: "off", strings: "off" },
  "editor.suggestOnTriggerCharacters": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "json.schemaDownload.enable": false,
};

export class Workbench {
  root = mkdtempSync(path.join(tmpdir(), "oplens-"));
  folder = path.join(this.root, "ops");

  async start() {
    this.write("README", "");
    mkdirSync(path.join(this.root, "user/User"), { recursive: true });
    writeFileSync(path.join(this.root, "user/User/settings.json"), JSON.stringify(settings));

    // No oplens is on this PATH, so the server can only be the one inside the extension.
    const bin = path.join(process.env.OPLENS_EDITORS, "code-server/bin");
    const env = { HOME: this.root, PATH: `${bin}:/bin`, EXTENSIONS_GALLERY: "{}" };
    const common = ["--user-data-dir", `${this.root}/user`, "--extensions-dir", `${this.root}/extensions`];
    execFileSync(`${bin}/code-server`, [...common, "--install-extension", process.env.OPLENS_VSIX], { env });

    const host = `127.0.0.1:${await freePort()}`;
    const quiet = ["telemetry", "update-check", "workspace-trust", "proxy"].map((name) => `--disable-${name}`);
    // In a group of its own, since it leaves extension hosts behind.
    this.server = spawn(`${bin}/code-server`, [...common, "--bind-addr", host, "--auth", "none", ...quiet], {
      env,
      detached: true,
      stdio: "ignore",
    });
    await eventually(() => fetch(`http://${host}/healthz`));
    await this.#openBrowser();
    await this.page.goto(`http://${host}/?folder=${this.folder}`);
    await this.page.locator(".explorer-item").first().waitFor();
  }

  async #openBrowser() {
    this.browser = await chromium.launch({
      executablePath: execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
      args: [
        ...["gpu", "quic", "background-networking", "component-update", "sync"].map((name) => `--disable-${name}`),
        "--no-first-run",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    });
    this.page = await this.browser.newPage({ viewport: { width: 1440, height: 820 }, colorScheme: "light" });
    this.page.setDefaultTimeout(patienceMs);
    await this.page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
  }

  async stop() {
    await this.browser?.close();
    if (this.server) process.kill(-this.server.pid, "SIGKILL");
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Writes a file of the workspace on disk, and gives its path. */
  write(name, text, options) {
    const file = path.join(this.folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text, options);
    return file;
  }

  read(name) {
    return readFileSync(path.join(this.folder, name), "utf8");
  }

  get panel() {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  async #pick(query, text) {
    const input = this.page.locator(".quick-input-box input");
    const row = this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();
    await until(row, async () => {
      if (!(await input.isVisible())) await this.page.keyboard.press("F1");
      await input.fill("", { timeout: briefMs });
      await input.fill(query, { timeout: briefMs });
    });
    await row.click();
    await input.waitFor({ state: "hidden" });
  }

  async saveAll() {
    await this.command("File: Save All");
    await this.page.locator(".tab.dirty").first().waitFor({ state: "detached" });
  }

  /** A late edit makes VS Code ask whether to save, and keep its tabs; Escape then ends that dialog. */
  async closeEditors() {
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.saveAll();
      await this.command("View: Close All Editors");
      const tab = this.page.locator(".tabs-container .tab").first();
      await tab.waitFor({ state: "detached", timeout: briefMs });
    });
  }

  async command(title) {
    await this.#pick(`>${title}`, title);
  }

  async open(name, text) {
    if (text !== undefined) this.write(name, text);
    await this.#pick(name, name);
    await this.page.locator(`.monaco-editor[data-uri$="${name}"] .view-line`).first().waitFor();
  }

  /** The first token on screen that holds this text. */
  token(text) {
    return this.page.locator(".view-line > span > span", { hasText: text }).first();
  }

  /** The lines on screen, with any inlay hints. */
  async text() {
    const lines = await this.page
      .locator(".editor-instance .view-line")
      .evaluateAll((all) => all.sort((a, b) => a.offsetTop - b.offsetTop).map((line) => line.textContent));
    return lines.join("\n").replaceAll("\u00a0", " ");
  }

  holds(pattern) {
    return eventually(async () => assert.match(await this.text(), pattern));
  }

  lens(position = 0, hasText = "Evaluate") {
    return this.page.locator(".codelens-decoration a", { hasText }).nth(position);
  }

  /** Types over the first such text of a line, counted from 1, in the open file. */
  async replace(name, line, old, text) {
    const column = this.read(name).split("\n")[line - 1].indexOf(old) + 1;
    await this.#pick(`${name}:${line}:${column}`, name);
    await this.page.locator(".statusbar-item", { hasText: `Ln ${line}, Col ${column}` }).waitFor();
    await this.page.locator(".monaco-editor.focused").waitFor();
    for (let count = 0; count < old.length; count++) await this.page.keyboard.press("Shift+ArrowRight");
    await this.page.keyboard.insertText(text);
  }

  /** One picture in a light theme and one in a dark, if they were asked for. */
  async screenshots(name) {
    if (!process.env.OPLENS_SCREENSHOTS) return;
    for (const colorScheme of ["dark", "light"]) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.locator(`.monaco-workbench.${colorScheme === "dark" ? "vs-dark" : "vs"}`).waitFor();
      if (await this.page.locator("iframe.webview").isVisible()) await this.panel.locator(`body.vscode-${colorScheme}`).waitFor();
      await this.page.screenshot({ path: path.join(process.env.OPLENS_SCREENSHOTS, `${name}-${colorScheme}.png`), animations: "disabled" });
    }
  }
}
