import * as vscode from "vscode";
import { holdsDump, isServed, LanguageDetector, needsServer, offerToQuietMlirServer, startsSpec } from "./documents";
import { Learning } from "./learning";
import { LitTests } from "./litTests";
import type { DumpTarget, Target } from "./protocol";
import { ResultsPanel } from "./resultsPanel";
import { Server } from "./server";

class Extension {
  readonly server: Server;
  private readonly languages = new LanguageDetector();
  private readonly panel: ResultsPanel;
  private readonly learning: Learning;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.server = new Server(context);
    this.panel = new ResultsPanel(context.extensionUri, this.server);
    this.learning = new Learning(context);
    const tests = new LitTests(this.server);
    context.subscriptions.push(
      tests,
      this.learning,
      this.panel,
      this.server,
      vscode.workspace.onDidOpenTextDocument((document) => this.consider(document)),
      vscode.workspace.onDidSaveTextDocument((document) => this.consider(document)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.some(({ text }) => startsSpec(text) || holdsDump(text))) void this.consider(document);
      }),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.server.isWanted && this.server.restart()),
      vscode.workspace.onDidChangeConfiguration(async (change) => {
        if (this.server.isWanted && change.affectsConfiguration("oplens.server.path")) await this.server.restart();
      }),
      vscode.commands.registerCommand("oplens.restartServer", () => this.server.restart()),
      vscode.commands.registerCommand("oplens.learnDialects", () => this.learning.learnChosenFolder()),
      vscode.commands.registerCommand("oplens.showEvaluation", (target: Target) => this.panel.show(target)),
      vscode.commands.registerCommand("oplens.showComparison", (target: DumpTarget) => this.panel.compare(target)),
      vscode.commands.registerCommand("oplens.runTest", (uri?: string) => tests.run(uri)),
      vscode.commands.registerCommand("oplens.evaluateAtCursor", () => this.evaluateAtCursor()),
    );
    for (const document of vscode.workspace.textDocuments) void this.consider(document);
  }

  private async consider(document: vscode.TextDocument): Promise<void> {
    await this.languages.consider(document);
    if (needsServer(document) && !this.server.isWanted) void this.server.restart();
    if (document.languageId !== "mlir") return;
    await Promise.all([offerToQuietMlirServer(this.context.workspaceState), this.learning.lookOut()]);
  }

  private async evaluateAtCursor(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const target = editor && this.server.isWanted && isServed(editor.document) ? await this.targetAt(editor) : null;
    if (target) this.panel.show(target);
    else void vscode.window.showInformationMessage("Put the cursor in a function, a structured op or an op's definition.");
  }

  private async targetAt({ document, selection }: vscode.TextEditor): Promise<Target | null> {
    const client = await this.server.client();
    return client.sendRequest("oplens/targetAt", client.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active));
  }
}

let extension: Extension | undefined;

export function activate(context: vscode.ExtensionContext): void {
  extension = new Extension(context);
}

export async function deactivate(): Promise<void> {
  await extension?.server.stop();
}
