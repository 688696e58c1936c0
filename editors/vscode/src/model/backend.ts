import type { ComparedPart, Comparison, Evaluation, RunParams, SideTrace, ValueWindow, WindowParams } from "../protocol";

/** The server and the editor, as the model of one target needs them. */
export interface Backend {
  evaluate(params: RunParams, signal: AbortSignal): Promise<Evaluation>;
  /** These two throw `RunGone` if the run must be repeated first. */
  window(params: WindowParams): Promise<ValueWindow>;
  save(run: number): Promise<void>;
}

/** The same for one dump of a log. All but `compare` throw `RunGone` if that must be repeated first. */
export interface CompareBackend {
  compare(signal: AbortSignal): Promise<Comparison>;
  window(params: ComparedPart & WindowParams): Promise<ValueWindow>;
  trace(params: ComparedPart & { index: number[] }, signal: AbortSignal): Promise<SideTrace[]>;
}

/** The server no longer has the run: its file was changed or closed, or another run followed. */
export class RunGone extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
