import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { marksAfterEdit, summaryOf, testCommand } from "../src/model/testRun";
import type { Range } from "../src/protocol";

const places = { file: "/w/a $& ${workspaceFolder};.mlir", workspaceFolder: "/w", home: "/h" };

function span(line: number, character: number, endLine = line, endCharacter = character): Range {
  return { start: { line, character }, end: { line: endLine, character: endCharacter } };
}

describe("running a lit test", () => {
  it("gives the file as one word, wherever the setting puts it", () => {
    assert.deepEqual(testCommand(["lit", "-v"], places), ["lit", "-v", places.file]);
    assert.deepEqual(testCommand(["build/lit", "${file}", "~/x"], places), ["/w/build/lit", places.file, "/h/x"]);
    for (const bad of ["lit -v", [], [""], [1]]) assert.throws(() => testCommand(bad, places), /list of words/);
  });

  it("moves a mark with its line, and drops it when that is edited", () => {
    const lineAfter = (edited: Range, text: string): number | undefined => marksAfterEdit([{ range: span(5, 3, 5, 9), message: "" }], edited, text)[0]?.range.start.line;
    assert.equal(lineAfter(span(1, 4), "a\nb\n"), 7);
    assert.equal(lineAfter(span(3, 0, 5, 0), ""), 3);
    assert.equal(lineAfter(span(5, 0), "a\n"), 6);
    assert.equal(lineAfter(span(5, 9), "\n"), 5);
    assert.equal(lineAfter(span(6, 0, 8, 0), ""), 5);
    assert.equal(lineAfter(span(5, 4), "x"), undefined);
    assert.equal(lineAfter(span(4, 2, 6, 0), ""), undefined);
  });

  it("does not call a skipped test passed", () => {
    assert.match(summaryOf(true, "UNSUPPORTED"), /not run/);
    assert.equal(summaryOf(false, ""), "failed");
  });
});
