// Which open documents are ours.
import * as vscode from "vscode";

export const specLanguage = "oplens-spec";
export const ownLanguages = ["mlir", specLanguage, "oplens-tc", "oplens-formula"];
/** The server also reads OpDSL, unsaved configurations and registered specs that have no tags. */
export const sharedLanguages = ["yaml", "python"];

export function startsSpec(text: string): boolean {
  return /^(--- +!\w+OpConfig|structured_op:)/m.test(text);
}

/** As far down as a log's first dump is looked for, so that a long log of anything else costs little. */
const linesToFirstDump = 5000;

function isLogOfDumps(document: vscode.TextDocument): boolean {
  // The output channels are logs too.
  if (!["log", "plaintext"].includes(document.languageId) || !["file", "untitled"].includes(document.uri.scheme)) return false;
  return holdsDump(document.getText(new vscode.Range(0, 0, linesToFirstDump, 0)));
}

export function holdsDump(text: string): boolean {
  return /^\/\/ (-----\/\/|\*\*\*) IR Dump (Before|After) /m.test(text);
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
 * Moves op YAML to a language of its own, where other YAML extensions do not flag its tags, and a
 * log that holds dumps to MLIR. Once a document, so that a user who switches back is not overruled.
 */
export class LanguageDetector {
  private readonly moved = new WeakSet<vscode.TextDocument>();

  async consider(document: vscode.TextDocument): Promise<void> {
    if (this.moved.has(document)) return;
    const isSpec = document.languageId === "yaml" && startsSpec(document.getText());
    if (!isSpec && !isLogOfDumps(document)) return;
    this.moved.add(document);
    await vscode.languages.setTextDocumentLanguage(document, isSpec ? specLanguage : "mlir");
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
