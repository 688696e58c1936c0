// Showing the user a message or a place.
import * as vscode from "vscode";
import type { Range } from "./protocol";

/** A notice would turn `[text](command:...)` in a path into a link. */
function plain(message: string): string {
  return message.replaceAll("](", "] (");
}

export function inform(message: string): void {
  void vscode.window.showInformationMessage(plain(message));
}

/** Each remedy is a button. */
export async function complain(message: string, remedies: Record<string, () => unknown> = {}): Promise<void> {
  const choice = await vscode.window.showErrorMessage(plain(message), ...Object.keys(remedies));
  if (choice !== undefined) await remedies[choice]?.();
}

export function isSameUri(a: vscode.Uri, b: vscode.Uri): boolean {
  return a.toString() === b.toString();
}

export function toEditorRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** In the editor that already shows the file, if one does. */
export async function reveal(uri: vscode.Uri, range?: Range): Promise<void> {
  const editor = vscode.window.visibleTextEditors.find(({ document }) => isSameUri(document.uri, uri));
  await vscode.window.showTextDocument(uri, {
    viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One,
    selection: range && toEditorRange(range),
  });
}
