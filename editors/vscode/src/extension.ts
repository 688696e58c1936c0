import * as vscode from "vscode";
import { OplensClient } from "./client";
import { needsServer, offerToQuietMlirServer, SpecDetector } from "./documents";
import type { Target } from "./protocol";
import { ResultsPanel } from "./resultsPanel";

class Extension {
  private readonly output = vscode.window.createOutputChannel("oplens");
  private readonly specs = new SpecDetector();
  private readonly panel: ResultsPanel;
  /** Unset until a document needs the server; it gives nothing if the server did not start. */
  private client?: Promise<OplensClient | undefined>;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.panel = new ResultsPanel(context.extensionUri);
    context.subscriptions.push(
      this.output,
      this.panel,
      vscode.workspace.onDidOpenTextDocument((document) => this.consider(document)),
      vscode.workspace.onDidSaveTextDocument((document) => this.consider(document)),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.client && this.restart()),
      vscode.workspace.onDidChangeConfiguration(async (change) => {
        if (this.client && change.affectsConfiguration("oplens.server.path")) await this.restart();
      }),
      vscode.commands.registerCommand("oplens.restartServer", () => this.restart()),
      vscode.commands.registerCommand("oplens.showEvaluation", (target: Target) => this.evaluate(target)),
      vscode.commands.registerCommand("oplens.evaluateAtCursor", () => this.evaluateAtCursor()),
    );
    for (const document of vscode.workspace.textDocuments) void this.consider(document);
  }

  async stop(): Promise<void> {
    this.panel.close();
    await (await this.client)?.dispose();
  }

  private async consider(document: vscode.TextDocument): Promise<void> {
    await this.specs.consider(document);
    if (needsServer(document)) this.client ??= this.start();
    if (document.languageId === "mlir") await offerToQuietMlirServer(this.context.workspaceState);
  }

  private async start(): Promise<OplensClient | undefined> {
    const client = new OplensClient(this.context, this.output);
    try {
      await client.start();
      return client;
    } catch {
      void vscode.window.showErrorMessage(`oplens could not start ${client.command}. Check the setting oplens.server.path.`);
      return undefined;
    }
  }

  private async restart(): Promise<void> {
    const start = (): Promise<OplensClient | undefined> => this.start();
    this.client = this.stop().then(start, start);
    await this.client;
  }

  private async evaluate(target: Target): Promise<void> {
    const client = await this.client;
    if (client) await this.panel.show(client, target);
  }

  private async evaluateAtCursor(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const client = await this.client;
    const position = editor && client?.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
    const target = position && (await client?.sendRequest<Target | null>("oplens/targetAt", position));
    if (target) await this.evaluate(target);
    else void vscode.window.showInformationMessage("Put the cursor in a function, a structured op or an op's definition.");
  }
}

let extension: Extension | undefined;

export function activate(context: vscode.ExtensionContext): void {
  extension = new Extension(context);
}

export async function deactivate(): Promise<void> {
  await extension?.stop();
}
