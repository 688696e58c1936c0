import * as vscode from "vscode";
import { askAboutRun, tokenOf } from "./editorBackend";
import type { CompareBackend } from "./model/backend";
import { CompareModel } from "./model/compareModel";
import { isSameUri } from "./notices";
import type { Comparison, DumpTarget } from "./protocol";
import type { Server } from "./server";

/** A comparison takes longer than a run, so it waits for a longer pause in the typing. */
const typingPauseMs = 500;

function backendFor(server: Server, target: DumpTarget): CompareBackend {
  return {
    async compare(signal) {
      const token = tokenOf(signal);
      const client = await server.client();
      // The server knows only open documents. If the tab was closed, this opens the file without one.
      await vscode.workspace.openTextDocument(vscode.Uri.parse(target.uri));
      return client.sendRequest<Comparison>("oplens/compare", { target }, token);
    },
    window: async (params) => askAboutRun(await server.client(), "oplens/comparedWindow", params),
    trace: async (params, signal) => askAboutRun(await server.client(), "oplens/comparedTrace", params, signal),
  };
}

/** One dump in the panel: its model, compared again whenever the log changes. */
export class CompareSession implements vscode.Disposable {
  readonly model: CompareModel;
  readonly uri: vscode.Uri;
  private readonly subscriptions: vscode.Disposable;

  constructor(server: Server, target: DumpTarget, onChange: () => void) {
    this.uri = vscode.Uri.parse(target.uri);
    this.model = new CompareModel(backendFor(server, target), `dump ${target.dump}`, onChange);
    const rerun = (): void => void this.model.rerun(typingPauseMs);
    this.subscriptions = vscode.Disposable.from(
      server.onDidChangeAnswers(rerun),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0 && isSameUri(document.uri, this.uri)) rerun();
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.model.cancel();
  }
}
