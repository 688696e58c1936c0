// Runs `oplens learn` on a folder of the workspace, and offers once to do so.
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import { serverPath } from "./serverPath";

const tableGenFiles = "**/*.td";
const offeredKey = "offeredToLearnDialects";

function hasLearned(folder: vscode.WorkspaceFolder): boolean {
  const configuration = path.join(folder.uri.fsPath, ".oplens.yaml");
  return existsSync(configuration) && /\bdialects["']?\s*:/.test(readFileSync(configuration, "utf8"));
}

export class Learning implements vscode.Disposable {
  private readonly output = vscode.window.createOutputChannel("oplens learn");
  private watcher: vscode.FileSystemWatcher | undefined;

  constructor(private readonly context: vscode.ExtensionContext) {}

  dispose(): void {
    this.output.dispose();
    this.watcher?.dispose();
  }

  /** For when IR is open: looks for `.td` files, now and as they are made. */
  async lookOut(): Promise<void> {
    if (this.watcher || !vscode.workspace.isTrusted || this.context.workspaceState.get(offeredKey) === true) return;
    this.watcher = vscode.workspace.createFileSystemWatcher(tableGenFiles, false, true, true);
    this.watcher.onDidCreate((file) => this.offer(file));
    const [file] = await vscode.workspace.findFiles(tableGenFiles, undefined, 1);
    if (file) await this.offer(file);
  }

  async learnChosenFolder(): Promise<void> {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const folder = folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick();
    if (folder) this.learn(folder);
  }

  private async offer(file: vscode.Uri): Promise<void> {
    const folder = vscode.workspace.getWorkspaceFolder(file);
    if (!folder || this.context.workspaceState.get(offeredKey) === true || hasLearned(folder)) return;
    await this.context.workspaceState.update(offeredKey, true);
    const learn = "Learn dialects";
    const choice = await vscode.window.showInformationMessage(
      "oplens can check your IR against this workspace's .td files. That adds them to .oplens.yaml.",
      learn,
      "Not now",
    );
    if (choice === learn) this.learn(folder);
  }

  private learn(folder: vscode.WorkspaceFolder): void {
    execFile(serverPath(this.context), ["learn"], { cwd: folder.uri.fsPath }, (error, stdout, stderr) => {
      this.output.replace(stdout + stderr || (error?.message ?? ""));
      if (error) this.output.show(true);
      if (error) void vscode.window.showWarningMessage("oplens could not learn every dialect; its output says why.");
      else void vscode.window.showInformationMessage("oplens has learned the workspace's dialects.");
    });
  }
}
