import * as vscode from "vscode";
import { Edits } from "./model/edits";
import type { PageMessage, Update } from "./model/view";
import type { Target } from "./protocol";
import type { Server } from "./server";
import { Session } from "./session";

/** The page holds no text of the user's: its script adds all of that as text nodes. */
function page(webview: vscode.Webview, root: vscode.Uri): string {
  const url = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(root, file)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="UTF-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>oplens results</title>
<link rel="stylesheet" href="${url("media/panel.css")}">
</head>
<body><script src="${url("dist/panel.js")}"></script></body>
</html>`;
}

/** The one webview, which shows whichever target was evaluated last. */
export class ResultsPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private session?: Session;
  private sessionCount = 0;
  /** By target, so that a look at another one loses nothing. They last until the panel is closed. */
  private readonly edits = new Map<string, Edits>();

  constructor(
    private readonly root: vscode.Uri,
    private readonly server: Server,
  ) {}

  show(target: Target): void {
    this.panel?.reveal(undefined, true);
    this.panel ??= this.create();
    const key = JSON.stringify([target.uri, target.kind, target.name, target.occurrence]);
    const edits = this.edits.get(key) ?? new Edits();
    this.edits.set(key, edits);
    this.endSession();
    this.sessionCount++;
    this.session = new Session(this.server, target, edits, () => this.draw());
    void this.session.model.rerun();
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private endSession(): void {
    const ended = this.session;
    this.session = undefined;
    ended?.dispose();
  }

  private create(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "oplens.results",
      "Evaluate",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: ["dist", "media"].map((name) => vscode.Uri.joinPath(this.root, name)) },
    );
    panel.webview.onDidReceiveMessage(async (message: PageMessage) => {
      if (message.kind === "ready") this.draw();
      else if (message.kind === "reveal") await this.session?.reveal(message.range);
      else await this.session?.model.perform(message);
    });
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.endSession();
      this.edits.clear();
    });
    panel.webview.html = page(panel.webview, this.root);
    return panel;
  }

  private draw(): void {
    if (!this.panel || !this.session) return;
    const update: Update = { session: this.sessionCount, view: this.session.model.view };
    this.panel.title = `Evaluate ${update.view.title}`;
    void this.panel.webview.postMessage(update);
  }
}
