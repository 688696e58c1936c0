// One target under evaluation, with what the user has changed about it.
import * as vscode from "vscode";
import type { LanguageClient, WorkspaceEdit } from "vscode-languageclient/node";
import type { Action, Update, View } from "./messages";
import { type EvaluateParams, type Evaluation, type Side, type Target, type ValueWindow, windowSize } from "./protocol";

export class Evaluator implements vscode.Disposable {
  private params: EvaluateParams;
  private evaluation?: Evaluation;
  private running?: vscode.CancellationTokenSource;
  /** Where the user has scrolled each value to, so that a new run shows the same part. */
  private readonly origins: Record<Side, Map<number, number[]>> = { inputs: new Map(), results: new Map() };

  constructor(
    private readonly client: LanguageClient,
    readonly target: Target,
    private readonly post: (update: Update) => void,
  ) {
    this.params = { target, inputs: [], attributes: {} };
  }

  get uri(): vscode.Uri {
    return this.client.protocol2CodeConverter.asUri(this.target.uri);
  }

  dispose(): void {
    this.running?.cancel();
    this.running = undefined;
  }

  async perform(action: Action): Promise<void> {
    try {
      await this.apply(action);
    } catch (error) {
      this.showFailure(error);
    }
  }

  /** Runs the target again, in the place of any run that is still going. */
  async evaluate(): Promise<void> {
    this.running?.cancel();
    const running = (this.running = new vscode.CancellationTokenSource());
    this.post({ kind: "busy" });
    try {
      const evaluation = await this.client.sendRequest<Evaluation>("oplens/evaluate", this.params, running.token);
      await this.restoreWindows(evaluation);
      if (this.running !== running) return;
      this.evaluation = evaluation;
      this.show();
    } catch (error) {
      if (this.running === running) this.showFailure(error);
    }
  }

  private async apply(action: Action): Promise<void> {
    const run = this.evaluation?.run;
    switch (action.kind) {
      case "ready":
        if (this.evaluation) this.show();
        else await this.evaluate();
        return;
      case "cancel":
        this.dispose();
        this.show({ text: "Cancelled.", isError: false });
        return;
      case "reveal":
        return this.reveal();
      case "save":
        return this.save();
      case "move":
        this.origins[action.side].set(action.value, action.origin);
        if (this.evaluation) await this.fetchWindow(this.evaluation, action.side, action.value, action.origin);
        this.show();
        return;
      case "reset":
        this.params = { target: this.target, inputs: [], attributes: {} };
        break;
      case "setAttribute":
        this.params.attributes[action.name] = action.value;
        break;
      case "setInput":
        this.setInput(action.input, action.text.trim() || null);
        break;
      case "setCell": {
        const { input, index, text } = action;
        this.setInput(input, await this.client.sendRequest<string>("oplens/setCell", { run, input, index, text }));
        break;
      }
      case "trace":
        this.params.trace = action.cell;
        break;
    }
    await this.evaluate();
  }

  private setInput(input: number, text: string | null): void {
    while (this.params.inputs.length < input) this.params.inputs.push(null);
    this.params.inputs[input] = text;
    // The shape may have changed, and the traced cell with it.
    if (text?.split("=")[0] !== this.typeOfInput(input)) this.params.trace = undefined;
  }

  private typeOfInput(input: number): string | undefined {
    const value = this.evaluation?.inputs[input];
    return value && [...value.shape, value.element].join("x");
  }

  private async fetchWindow(evaluation: Evaluation, side: Side, value: number, origin: number[]): Promise<void> {
    const shown = evaluation[side][value];
    if (shown?.shape.length !== origin.length || origin.every((at, dim) => at === shown.window.origin[dim])) return;
    const params = { run: evaluation.run, side, value, origin };
    shown.window = await this.client.sendRequest<ValueWindow>("oplens/window", params);
  }

  private async restoreWindows(evaluation: Evaluation): Promise<void> {
    // A trace turns each input to the first cell that it read.
    for (const { input, index } of evaluation.trace?.steps[0]?.reads ?? []) {
      const aligned = index.map((at, dim) => (dim < index.length - 2 ? at : at - (at % windowSize)));
      if (input !== undefined) this.origins.inputs.set(input, aligned);
    }
    for (const side of ["inputs", "results"] as const) {
      for (const [value, origin] of this.origins[side]) await this.fetchWindow(evaluation, side, value, origin);
    }
  }

  private async save(): Promise<void> {
    const edit = await this.client.sendRequest<WorkspaceEdit>("oplens/saveRun", { run: this.evaluation?.run });
    const applied = await vscode.workspace.applyEdit(await this.client.protocol2CodeConverter.asWorkspaceEdit(edit));
    if (!applied) throw new Error("The comment could not be written.");
    vscode.window.setStatusBarMessage("oplens: added the run as a comment, which 'oplens test' checks", 5000);
  }

  private async reveal(): Promise<void> {
    const range = this.evaluation?.error?.range ?? this.evaluation?.range;
    const editor = vscode.window.visibleTextEditors.find((each) => each.document.uri.toString() === this.uri.toString());
    await vscode.window.showTextDocument(this.uri, {
      viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One,
      selection: range && this.client.protocol2CodeConverter.asRange(range),
    });
  }

  private showFailure(error: unknown): void {
    this.show({ text: error instanceof Error ? error.message : String(error), isError: true });
  }

  private show(notice?: View["notice"]): void {
    const { inputs, attributes, trace } = this.params;
    const isEdited = inputs.some((input) => input !== null) || Object.keys(attributes).length > 0;
    this.post({ kind: "view", view: { evaluation: this.evaluation, traced: trace, givenInputs: inputs, isEdited, notice } });
  }
}
