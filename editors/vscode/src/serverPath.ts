import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import * as vscode from "vscode";

/** The setting's path, or nothing if it is empty or would let an untrusted workspace choose. */
function configuredPath(): string | undefined {
  // In an untrusted workspace VS Code gives only the user's own value, but that too may point inside.
  const setting = vscode.workspace.getConfiguration("oplens").get("server.path", "").trim();
  if (setting === "") return undefined;
  const expanded = setting.replace(/^~(?=\/)/, homedir);
  const variable = "${workspaceFolder}";
  const isInWorkspace = expanded.includes(variable) || (expanded.includes("/") && !path.isAbsolute(expanded));
  if (!isInWorkspace) return expanded;
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  if (folder === undefined || !vscode.workspace.isTrusted) return undefined;
  return path.resolve(folder, expanded.split(variable).join(folder));
}

/** The setting, else the binary inside the extension, else a name to look for on PATH. */
export function serverPath(context: vscode.ExtensionContext): string {
  const bundled = context.asAbsolutePath("server/oplens");
  return configuredPath() ?? (existsSync(bundled) ? bundled : "oplens");
}
