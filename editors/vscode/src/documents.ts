// Which open documents are ours.
import * as vscode from "vscode";

export const specLanguage = "oplens-spec";
export const ownLanguages = ["mlir", specLanguage, "oplens-tc", "oplens-formula"];
/** The server also reads OpDSL, unsaved configurations and registered specs that have no tags. */
export const sharedLanguages = ["yaml", "python"];

export function startsSpec(text: string): boolean {
  return /^(--- +!\w+OpConfig|structured_op:)/m.test(text);
}

export function isServed(document: vscode.TextDocument): boolean {
  return [...ownLanguages, ...sharedLanguages].includes(document.languageId);
}

export function needsServer(document: vscode.TextDocument): boolean {
  if (document.languageId === "python") return document.getText().includes("@linalg_structured_op");
  // There the server offers to write a first op.
  if (document.languageId === "yaml" && document.getText().trim() === "") return true;
  return ownLanguages.includes(document.languageId) || document.fileName.endsWith(".oplens.yaml");
}

/**
 * Moves op YAML to a language of its own, where other YAML extensions do not flag its tags.
 * Once a document, so that a user who switches back is not overruled.
 */
export class SpecDetector {
  private readonly moved = new WeakSet<vscode.TextDocument>();

  async consider(document: vscode.TextDocument): Promise<void> {
    if (document.languageId !== "yaml" || this.moved.has(document)) return;
    if (!startsSpec(document.getText())) return;
    this.moved.add(document);
    await vscode.languages.setTextDocumentLanguage(document, specLanguage);
  }
}

/** The official extension's server reports the same files again, and fails on other dialects. */
export async function offerToQuietMlirServer(state: vscode.Memento): Promise<void> {
  const key = "offeredToQuietMlirServer";
  const settings = vscode.workspace.getConfiguration("mlir");
  if (!vscode.extensions.getExtension("llvm-vs-code-extensions.vscode-mlir")) return;
  if (state.get(key) === true || settings.get("enable") !== true) return;
  await state.update(key, true);
  const turnOff = "Turn it off in this workspace";
  const choice = await vscode.window.showInformationMessage(
    "The MLIR extension's server also checks .mlir files, so errors may show twice. Its bytecode viewer needs that server.",
    turnOff,
    "Keep both",
  );
  if (choice === turnOff) await settings.update("enable", false, vscode.ConfigurationTarget.Workspace);
}
