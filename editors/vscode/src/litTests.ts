// Runs a lit test with the configured command, and marks where it failed.
import { spawn } from "node:child_process";
import { homedir } from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import { messageOf } from "./model/backend";
import { type Mark, marksAfterEdit, summaryOf, testCommand } from "./model/testRun";
import { complain, inform, reveal, toEditorRange } from "./notices";
import type { TestOutput } from "./protocol";
import type { Server } from "./server";

const setting = "oplens.test.command";
/** A test may print without end. What failed comes last, so the end is kept. */
const maxOutputLength = 4 << 20;

interface Finished {
  hasPassed: boolean;
  output: string;
}

/** Throws if the program cannot be started. */
function runToEnd([program, ...words]: [string, ...string[]], folder: string, signal: AbortSignal): Promise<Finished> {
  return new Promise((resolve, reject) => {
    // In a group of its own, so that cancelling also ends the tools that lit started.
    const child = spawn(program, words, { cwd: folder, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    const kill = (): void => {
      try {
        if (child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
      } catch {
        // It has just ended by itself.
      }
    };
    signal.addEventListener("abort", kill);
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        output += text;
        if (output.length > 2 * maxOutputLength) output = output.slice(-maxOutputLength);
      });
    }
    child.on("error", ({ code, message }: NodeJS.ErrnoException) => {
      reject(new Error(code === "ENOENT" ? `there is no program ${program}` : code === "EACCES" ? `${program} is not executable` : message));
    });
    child.on("close", (status) => {
      signal.removeEventListener("abort", kill);
      resolve({ hasPassed: status === 0, output });
    });
  });
}

export class LitTests implements vscode.Disposable {
  private readonly output = vscode.window.createOutputChannel("oplens test");
  private readonly diagnostics = vscode.languages.createDiagnosticCollection("oplens test");
  private readonly marks = new WeakMap<vscode.TextDocument, Mark[]>();
  private readonly running = new Map<vscode.TextDocument, AbortController>();
  private readonly subscriptions = vscode.Disposable.from(
    this.output,
    this.diagnostics,
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const marks = this.marks.get(document);
      if (marks) this.mark(document, contentChanges.reduce((left, { range, text }) => marksAfterEdit(left, range, text), marks));
    }),
    vscode.workspace.onDidCloseTextDocument((document) => this.mark(document, [])),
  );

  constructor(private readonly server: Server) {}

  dispose(): void {
    for (const run of this.running.values()) run.abort();
    this.subscriptions.dispose();
  }

  /** Without a URI, the file in the active editor. A second run of a file replaces the first. */
  async run(uri?: string): Promise<void> {
    // A RUN line is any shell command.
    if (!vscode.workspace.isTrusted) return complain("Tests run only in a trusted workspace.");
    const document = uri === undefined ? vscode.window.activeTextEditor?.document : await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    if (document?.languageId !== "mlir" || document.uri.scheme !== "file") return complain("Open a saved .mlir test first.");
    if (document.isDirty && !(await document.save())) return;

    const run = new AbortController();
    this.running.get(document)?.abort();
    this.running.set(document, run);
    try {
      await this.runAndReport(document, run);
    } catch (error) {
      void complain(`The test was not run: ${messageOf(error)}. Check the setting ${setting}.`, {
        "Open Setting": () => vscode.commands.executeCommand("workbench.action.openSettings", setting),
      });
    }
    if (this.running.get(document) === run) this.running.delete(document);
  }

  private async runAndReport(document: vscode.TextDocument, run: AbortController): Promise<void> {
    const { uri, version } = document;
    const name = path.basename(uri.fsPath);
    const workspaceFolder = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? path.dirname(uri.fsPath);
    const words: unknown = vscode.workspace.getConfiguration(undefined, uri).get(setting);
    const command = testCommand(words, { file: uri.fsPath, workspaceFolder, home: homedir() });
    this.mark(document, []);
    const progress = { location: vscode.ProgressLocation.Notification, title: "Running the test", cancellable: true };
    const { hasPassed, output } = await vscode.window.withProgress(progress, (_, cancellation) => {
      cancellation.onCancellationRequested(() => run.abort());
      return runToEnd(command, workspaceFolder, run.signal);
    });
    if (run.signal.aborted) return;
    this.output.replace(`$ ${command.join(" ")}\n${output}`);

    const { verdict, failures } = await this.read(uri, output);
    const summary = `${name} ${summaryOf(hasPassed, verdict)}`;
    if (hasPassed) {
      inform(`${summary}.`);
      return;
    }
    // After an edit, the output's lines are no longer the document's.
    const marks = document.version === version && verdict !== "XPASS" ? failures : [];
    this.mark(document, marks);
    const [first] = marks;
    if (!first) this.output.show(true);
    const remedies = first ? { "Go to Line": () => reveal(uri, first.range) } : undefined;
    void complain(first ? `${summary} on line ${first.range.start.line + 1}.` : `${summary}.`, { ...remedies, "Show Output": () => this.output.show() });
  }

  /** With no server, or if the file was closed, there is only the exit status to go by. */
  private async read(uri: vscode.Uri, output: string): Promise<TestOutput> {
    try {
      const client = await this.server.client();
      return await client.sendRequest<TestOutput>("oplens/testOutput", { textDocument: { uri: client.code2ProtocolConverter.asUri(uri) }, output });
    } catch {
      return { verdict: "", failures: [] };
    }
  }

  private mark(document: vscode.TextDocument, marks: Mark[]): void {
    if (marks.length > 0) this.marks.set(document, marks);
    else if (!this.marks.delete(document)) return;
    this.diagnostics.set(
      document.uri,
      marks.map(({ range, message }) => Object.assign(new vscode.Diagnostic(toEditorRange(range), message), { source: "lit" })),
    );
  }
}
