import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { ownLanguages, sharedLanguages } from "./documents";
import { Evaluator } from "./evaluator";
import type { Action } from "./messages";
import type { Target } from "./protocol";

/** Long enough that typing a number does not run the op at each digit. */
const typingPauseMs = 200;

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
<body><main></main><script src="${url("dist/panel.js")}"></script></body>
</html>`;
}

/** The one webview, which shows whichever target was evaluated last. */
export class ResultsPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private evaluator?: Evaluator;
  private pause?: NodeJS.Timeout;
  private readonly onEdit = vscode.workspace.onDidChangeTextDocument((event) => this.follow(event));

  constructor(private readonly root: vscode.Uri) {}

  async show(client: LanguageClient, target: Target): Promise<void> {
    const isNew = this.panel === undefined;
    const panel = (this.panel ??= this.create());
    panel.title = `Evaluate ${target.name}`;
    this.evaluator?.dispose();
    this.evaluator = new Evaluator(client, target, (update) => void panel.webview.postMessage(update));
    // A new page asks for its run once it has loaded.
    if (isNew) return;
    panel.reveal(undefined, true);
    await this.evaluator.evaluate();
  }

  close(): void {
    this.panel?.dispose();
  }

  dispose(): void {
    this.close();
    this.onEdit.dispose();
  }

  private create(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "oplens.results",
      "Evaluate",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: ["dist", "media"].map((name) => vscode.Uri.joinPath(this.root, name)) },
    );
    panel.webview.onDidReceiveMessage((action: Action) => this.evaluator?.perform(action));
    panel.onDidDispose(() => {
      clearTimeout(this.pause);
      this.evaluator?.dispose();
      this.evaluator = this.panel = undefined;
    });
    panel.webview.html = page(panel.webview, this.root);
    return panel;
  }

  /** Any spec or configuration may define an op that the target uses; other IR cannot. */
  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (!this.evaluator || contentChanges.length === 0) return;
    const isTarget = document.uri.toString() === this.evaluator.uri.toString();
    const mayDefineOps = document.languageId !== "mlir" && [...ownLanguages, ...sharedLanguages].includes(document.languageId);
    if (!isTarget && !mayDefineOps) return;
    clearTimeout(this.pause);
    this.pause = setTimeout(() => void this.evaluator?.evaluate(), typingPauseMs);
  }
}
