// One VS Code serves all of these, since it is slow to start.
import { after, afterEach, before, describe } from "node:test";
import { editingTests } from "./vscode/editing.mjs";
import { learningTests } from "./vscode/learning.mjs";
import { litTests } from "./vscode/litTests.mjs";
import { logTests } from "./vscode/logs.mjs";
import { panelTests } from "./vscode/panel.mjs";
import { startingTests } from "./vscode/starting.mjs";
import { Workbench } from "./vscode/workbench.mjs";

describe("VS Code", () => {
  const code = new Workbench();
  before(() => code.start());
  afterEach(() => code.closeEditors());
  after(() => code.stop());

  editingTests(code);
  panelTests(code);
  logTests(code);
  litTests(code);
  learningTests(code);
  startingTests(code);
});
