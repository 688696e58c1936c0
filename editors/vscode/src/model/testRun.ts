// The parts of running a lit test that need no editor.
import path from "node:path";
import type { Message, Position, Range } from "../protocol";

export type Mark = Required<Message>;

/** The program and its arguments. They go to no shell, so a file's name stays one word whatever it holds. */
export function testCommand(setting: unknown, places: { file: string; workspaceFolder: string; home: string }): [string, ...string[]] {
  const isWord = (word: unknown): word is string => typeof word === "string";
  if (!Array.isArray(setting) || !setting.every(isWord) || !setting[0]) {
    throw new Error('the setting must be a list of words, such as ["lit", "-v"]');
  }
  const words = setting.some((word) => word.includes("${file}")) ? setting : [...setting, "${file}"];
  const [program = "", ...rest] = words.map((word) =>
    word.replace(/^~(?=\/)|\$\{(file|workspaceFolder)\}/g, (_, name?: "file" | "workspaceFolder") => places[name ?? "home"]),
  );
  return [program.includes("/") ? path.resolve(places.workspaceFolder, program) : program, ...rest];
}

/** A mark goes when its line is edited, and otherwise moves with its line. */
export function marksAfterEdit(marks: Mark[], edited: Range, text: string): Mark[] {
  const added = text.split("\n").length - 1 - (edited.end.line - edited.start.line);
  const moved = ({ line, character }: Position): Position => ({ line: line + added, character });
  const replacesWholeLines = edited.end.character === 0 && (text === "" ? edited.start.character === 0 : text.endsWith("\n"));
  return marks.flatMap((mark) => {
    const { start, end } = mark.range;
    const isNewLineAfter = edited.start.line === end.line && edited.start.character >= end.character && /^\r?\n/.test(text);
    if (edited.start.line > end.line || isNewLineAfter) return [mark];
    const isAbove = edited.end.line < start.line || (edited.end.line === start.line && replacesWholeLines);
    return isAbove ? [{ ...mark, range: { start: moved(start), end: moved(end) } }] : [];
  });
}

/** `verdict` is lit's word, or "" from another program. */
export function summaryOf(hasPassed: boolean, verdict: string): string {
  const unusual: Partial<Record<string, string>> = {
    UNSUPPORTED: "was not run: lit calls it unsupported",
    XFAIL: "failed, as its XFAIL line expects",
    XPASS: "passed, although its XFAIL line expects it to fail",
    TIMEOUT: "timed out",
    UNRESOLVED: "could not be run",
  };
  return unusual[verdict] ?? (hasPassed ? "passed" : "failed");
}
