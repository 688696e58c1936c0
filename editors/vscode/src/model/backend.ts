import type { Evaluation, RunParams, ValueWindow, WindowParams } from "../protocol";

/** The server and the editor, as the model of one target needs them. */
export interface Backend {
  evaluate(params: RunParams, signal: AbortSignal): Promise<Evaluation>;
  /** These two throw `RunGone` if the run must be repeated first. */
  window(params: WindowParams): Promise<ValueWindow>;
  save(run: number): Promise<void>;
}

/** The server no longer has the run: its file was changed or closed, or another run followed. */
export class RunGone extends Error {}
