import { type Attribute, type CellEdit, isSameIndex, type RunParams } from "../protocol";

/** What the user has changed about a run, as typed. Only the server judges it, so a typo stays to be mended. */
export class Edits {
  private readonly inputs = new Map<number, string>();
  private readonly picks = new Map<string, string>();
  private cells: CellEdit[] = [];

  get isEmpty(): boolean {
    return this.inputs.size + this.picks.size + this.cells.length === 0;
  }

  get params(): RunParams {
    const length = Math.max(-1, ...this.inputs.keys()) + 1;
    return {
      inputs: Array.from({ length }, (_, input) => this.inputs.get(input) ?? null),
      cells: [...this.cells],
      attributes: Object.fromEntries(this.picks),
    };
  }

  textOf(input: number): string {
    return this.inputs.get(input) ?? "";
  }

  cellsOf(input: number): CellEdit[] {
    return this.cells.filter((cell) => cell.input === input);
  }

  pickOf(attribute: string): string | undefined {
    return this.picks.get(attribute);
  }

  /** The new value also replaces the cells that were changed in the old one. */
  setInput(input: number, text: string): void {
    setUnlessBlank(this.inputs, input, text);
    this.cells = this.cells.filter((cell) => cell.input !== input);
  }

  setCell({ input, index, text }: CellEdit): void {
    this.cells = this.cells.filter((cell) => cell.input !== input || !isSameIndex(cell.index, index));
    if (text.trim() !== "") this.cells.push({ input, index, text });
  }

  setAttribute(name: string, text: string): void {
    setUnlessBlank(this.picks, name, text);
  }

  /** A pick that the source agrees with would otherwise hide the next change to the source. */
  dropNeedlessPicks(attributes: Attribute[]): void {
    for (const name of this.picks.keys()) {
      const attribute = attributes.find((each) => each.name === name);
      if (!attribute || attribute.value === attribute.original) this.picks.delete(name);
    }
  }

  clear(): void {
    this.inputs.clear();
    this.picks.clear();
    this.cells = [];
  }
}

function setUnlessBlank<Key>(texts: Map<Key, string>, key: Key, text: string): void {
  if (text.trim() === "") texts.delete(key);
  else texts.set(key, text);
}
