// The language server's life. No step waits for the program without a limit, since it may be any program.
import { spawn } from "node:child_process";
import * as vscode from "vscode";
import { OplensClient } from "./client";
import { complain } from "./notices";
import { serverPath } from "./serverPath";

const answerLimitSeconds = 20;
/** A server that keeps crashing is left stopped. */
const maxCrashes = 4;
const crashWindowMs = 3 * 60_000;

/** One process, and the client that speaks to it. */
class Launch {
  readonly client: OplensClient;
  /** Resolves, with the reason, once the process is gone or could not be made. */
  readonly ended: Promise<string>;
  private readonly child;

  constructor(command: string, folder: string, output: vscode.OutputChannel) {
    this.child = spawn(command, ["lsp"], { cwd: folder });
    this.ended = new Promise((resolve) => {
      this.child.on("error", ({ code, message }: NodeJS.ErrnoException) => {
        resolve(code === "ENOENT" ? "there is no such program" : code === "EACCES" ? "it is not executable" : message);
      });
      this.child.on("exit", (status, signal) => resolve(`it ended with ${signal ?? `status ${status ?? 0}`}`));
    });
    this.client = new OplensClient(this.child, output);
  }

  /** Gives the reason if the server did not come up. */
  async start(): Promise<string | undefined> {
    let limit: NodeJS.Timeout | undefined;
    const silence = new Promise<string>((resolve) => {
      limit = setTimeout(resolve, answerLimitSeconds * 1000, `it did not answer within ${answerLimitSeconds} seconds`);
    });
    const handshake = this.client.start().then(
      () => undefined,
      () => undefined,
    );
    const failure = await Promise.race([handshake, this.ended, silence]);
    clearTimeout(limit);
    if (failure !== undefined || this.client.isRunning()) return failure;
    return this.child.pid === undefined ? this.ended : "it does not answer as a language server";
  }

  async stop(): Promise<void> {
    // This waits two seconds at most, and fails unless the server is up and obeys.
    await this.client.dispose().catch(() => undefined);
    this.child.kill("SIGKILL");
    this.child.stdout.destroy();
  }
}

export class Server implements vscode.Disposable {
  private readonly output = vscode.window.createOutputChannel("oplens");
  private readonly answersChanged = new vscode.EventEmitter<void>();
  /** The same request may now get another answer: the server is new, or a spec or a configuration changed. */
  readonly onDidChangeAnswers = this.answersChanged.event;

  private launch?: Launch;
  /** Unset until the server is first needed. It gives nothing if that start failed or was overtaken. */
  private started?: Promise<OplensClient | undefined>;
  private crashTimes: number[] = [];

  constructor(private readonly context: vscode.ExtensionContext) {}

  get isWanted(): boolean {
    return this.started !== undefined;
  }

  /** Waits for a start that is under way. Throws if there is no server. */
  async client(): Promise<OplensClient> {
    const started = this.started;
    const client = await started;
    if (started !== this.started) return this.client();
    if (!client?.isRunning()) throw new Error("The oplens server is not running. Try 'oplens: Restart Server'.");
    return client;
  }

  /** Takes the place of the present server, whatever state that is in. */
  async restart(): Promise<void> {
    const started: Promise<OplensClient | undefined> = this.stop().then(() => (this.started === started ? this.start() : undefined));
    this.started = started;
    this.answersChanged.fire();
    await started;
  }

  async stop(): Promise<void> {
    const launch = this.launch;
    this.launch = undefined;
    await launch?.stop();
  }

  dispose(): void {
    this.answersChanged.dispose();
    this.output.dispose();
  }

  private async start(): Promise<OplensClient | undefined> {
    const command = serverPath(this.context);
    // Not in the workspace, where a "." on PATH would let it choose the binary.
    const launch = (this.launch = new Launch(command, this.context.extensionPath, this.output));
    launch.client.onRequest("oplens/refresh", () => this.answersChanged.fire());
    const failure = await launch.start();
    if (this.launch !== launch) return undefined;
    if (failure !== undefined) {
      await this.stop();
      void this.complain(`oplens could not start ${command}: ${failure}. Check the setting oplens.server.path.`);
      return undefined;
    }
    void launch.ended.then((reason) => (this.launch === launch ? this.recover(reason) : undefined));
    return launch.client;
  }

  private async recover(reason: string): Promise<void> {
    this.output.appendLine(`The server stopped: ${reason}.`);
    this.crashTimes = [...this.crashTimes.filter((time) => time > Date.now() - crashWindowMs), Date.now()];
    if (this.crashTimes.length <= maxCrashes) return this.restart();
    await this.stop();
    await this.complain(`The oplens server keeps stopping: ${reason}. It stays off until you restart it.`);
  }

  private async complain(message: string): Promise<void> {
    await complain(message, {
      "Open Setting": () => vscode.commands.executeCommand("workbench.action.openSettings", "oplens.server.path"),
      "Show Output": () => this.output.show(),
      "Restart Server": () => this.restart(),
    });
  }
}
