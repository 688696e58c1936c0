import * as vscode from "vscode";
import { CompareSession } from "./compareSession";
import { Edits } from "./model/edits";
import type { PageMessage, Update } from "./model/view";
import { reveal } from "./notices";
import type { DumpTarget, Target } from "./protocol";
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

/** The one webview, which shows whichever target was evaluated or compared last. */
export class ResultsPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private session?: Session | CompareSession;
  private sessionCount = 0;
  /** By target, so that a look at another one loses nothing. They last until the panel is closed. */
  private readonly edits = new Map<string, Edits>();

  constructor(
    private readonly root: vscode.Uri,
    private readonly server: Server,
  ) {}

  /** `inputs` replace what the user has changed about the target. */
  show(target: Target, inputs?: string[]): void {
    const key = JSON.stringify([target.uri, target.kind, target.name, target.occurrence]);
    const edits = this.edits.get(key) ?? new Edits();
    this.edits.set(key, edits);
    if (inputs) edits.clear();
    inputs?.forEach((text, input) => edits.setInput(input, text));
    this.begin(new Session(this.server, target, edits, () => this.draw()));
  }

  compare(target: DumpTarget): void {
    this.begin(new CompareSession(this.server, target, () => this.draw()));
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private begin(session: Session | CompareSession): void {
    this.panel?.reveal(undefined, true);
    this.panel ??= this.create();
    this.endSession();
    this.sessionCount++;
    this.session = session;
    void session.model.rerun();
  }

  /** A message for the other kind of page was sent just before that page was replaced. */
  private async receive(message: PageMessage): Promise<void> {
    const { session } = this;
    if (!session) return;
    switch (message.kind) {
      case "ready":
        this.draw();
        return;
      case "reveal":
        return reveal(session.uri, message.range);
      case "evaluate": {
        const side = session instanceof CompareSession ? session.model.shown?.sides[message.side] : undefined;
        if (side) this.show(side.target, side.inputs);
        return;
      }
      case "choose":
        return session instanceof CompareSession ? session.model.perform(message) : undefined;
      case "reset":
      case "save":
      case "setInput":
      case "setCell":
      case "setAttribute":
        return session instanceof Session ? session.model.perform(message) : undefined;
      default:
        return session.model.perform(message);
    }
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
    panel.webview.onDidReceiveMessage((message: PageMessage) => this.receive(message));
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
    const session = this.sessionCount;
    const update: Update =
      this.session instanceof Session ? { session, page: "evaluate", view: this.session.model.view } : { session, page: "compare", view: this.session.model.view };
    this.panel.title = `${update.page === "evaluate" ? "Evaluate" : "Compare"} ${update.view.title}`;
    void this.panel.webview.postMessage(update);
  }
}
