import * as vscode from "vscode";
import { type LanguageClient, LSPErrorCodes, ResponseError, type WorkspaceEdit } from "vscode-languageclient/node";
import { type Backend, RunGone } from "./model/backend";
import type { EvaluateParams, Evaluation, RunParams, Target, ValueWindow, WindowParams } from "./protocol";
import type { Server } from "./server";

/** Serves the model of one target from the language server and the editor's documents. */
export class EditorBackend implements Backend {
  readonly uri: vscode.Uri;
  /** Whether the last run read text that is not on disk. */
  ranUnsavedText = false;
  /** The offset of the target's name. It tells the target from others of that name that are added above it. */
  private anchor?: number;

  constructor(
    private readonly server: Server,
    private target: Target,
  ) {
    this.uri = vscode.Uri.parse(target.uri);
  }

  followEdits(changes: readonly vscode.TextDocumentContentChangeEvent[]): void {
    for (const { rangeOffset, rangeLength, text } of changes) {
      if (this.anchor === undefined || this.anchor < rangeOffset) continue;
      this.anchor = this.anchor < rangeOffset + rangeLength ? undefined : this.anchor + text.length - rangeLength;
    }
  }

  /** A closed file may change with no word of the edits. */
  loseTrack(): void {
    this.anchor = undefined;
  }

  async evaluate(run: RunParams, signal: AbortSignal): Promise<Evaluation> {
    const token = tokenOf(signal);
    const client = await this.server.client();
    // The server knows only open documents. If the tab was closed, this opens the file without one.
    const document = await vscode.workspace.openTextDocument(this.uri);
    const { version } = document;
    this.ranUnsavedText = document.isDirty;
    const position = this.anchor === undefined ? undefined : client.code2ProtocolConverter.asPosition(document.positionAt(this.anchor));
    const params: EvaluateParams = { ...run, target: this.target, position };
    const evaluation = await client.sendRequest<Evaluation>("oplens/evaluate", params, token);
    if (document.version === version) {
      this.target = evaluation.target;
      this.anchor = document.offsetAt(client.protocol2CodeConverter.asPosition(evaluation.range.start));
    }
    return evaluation;
  }

  async window(params: WindowParams): Promise<ValueWindow> {
    return askAboutRun(await this.server.client(), "oplens/window", params);
  }

  async save(run: number): Promise<void> {
    const client = await this.server.client();
    const document = await vscode.workspace.openTextDocument(this.uri);
    const { version } = document;
    const written = await askAboutRun<WorkspaceEdit>(client, "oplens/saveRun", { run });
    const edit = await client.protocol2CodeConverter.asWorkspaceEdit(written);
    if (document.version !== version) throw new RunGone("the text has changed since this run");
    if (!(await vscode.workspace.applyEdit(edit))) throw new Error("the comment could not be written");
    vscode.window.setStatusBarMessage("oplens: wrote the run as a comment, which 'oplens test' checks", 5000);
  }
}

export function tokenOf(signal?: AbortSignal): vscode.CancellationToken {
  const cancellation = new vscode.CancellationTokenSource();
  signal?.addEventListener("abort", () => cancellation.cancel());
  return cancellation.token;
}

export async function askAboutRun<Answer>(client: LanguageClient, method: string, params: { run: number }, signal?: AbortSignal): Promise<Answer> {
  try {
    return await client.sendRequest<Answer>(method, params, tokenOf(signal));
  } catch (error) {
    throw error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified ? new RunGone(error.message) : error;
  }
}
