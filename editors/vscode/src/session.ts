import path from "node:path";
import * as vscode from "vscode";
import { EditorBackend } from "./editorBackend";
import type { Edits } from "./model/edits";
import { PanelModel } from "./model/model";
import { isSameUri } from "./notices";
import type { Target } from "./protocol";
import type { Server } from "./server";

/** Long enough that typing a number does not run the op at each digit. */
const typingPauseMs = 200;

/** Calls back when a file changes on disk, comes or goes. */
function watch(pattern: vscode.GlobPattern, onChange: (uri: vscode.Uri) => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  for (const event of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) event(onChange);
  return watcher;
}

/** One target in the panel: its model, run again whenever something that it reads changes. */
export class Session implements vscode.Disposable {
  readonly model: PanelModel;
  readonly uri: vscode.Uri;
  private readonly backend: EditorBackend;
  private readonly subscriptions: vscode.Disposable;

  constructor(server: Server, target: Target, edits: Edits, onChange: () => void) {
    this.backend = new EditorBackend(server, target);
    this.model = new PanelModel(this.backend, target.name, edits, onChange);
    const uri = (this.uri = this.backend.uri);
    const rerun = (): void => void this.model.rerun(typingPauseMs);
    const isOpen = (): boolean => vscode.workspace.textDocuments.some((document) => isSameUri(document.uri, uri));
    this.subscriptions = vscode.Disposable.from(
      server.onDidChangeAnswers(rerun),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length === 0 || !isSameUri(document.uri, uri)) return;
        this.backend.followEdits(contentChanges);
        rerun();
      }),
      vscode.workspace.onDidCloseTextDocument((document) => {
        if (!isSameUri(document.uri, uri)) return;
        this.backend.loseTrack();
        if (this.backend.ranUnsavedText) rerun();
      }),
      watch(new vscode.RelativePattern(path.dirname(uri.fsPath), "*"), (changed) => {
        if (isSameUri(changed, uri) && !isOpen()) rerun();
      }),
      watch("**/*.npy", rerun),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.model.cancel();
  }
}
