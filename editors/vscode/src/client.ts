import * as vscode from "vscode";
import {
  DocumentFormattingRequest,
  DocumentRangeFormattingRequest,
  type InitializeParams,
  LanguageClient,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { ownLanguages, sharedLanguages, specLanguage } from "./documents";
import { serverPath } from "./serverPath";

function selector(languages: string[]): { language: string; scheme: string }[] {
  return languages.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));
}

export class OplensClient extends LanguageClient {
  readonly command: string;

  constructor(context: vscode.ExtensionContext, outputChannel: vscode.OutputChannel) {
    const command = serverPath(context);
    super(
      "oplens",
      "oplens",
      // Not the workspace, where a "." on PATH would let it choose the binary.
      { command, args: ["lsp"], options: { cwd: context.extensionPath } },
      {
        documentSelector: selector([...ownLanguages, ...sharedLanguages]),
        outputChannel,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    this.command = command;
    this.formatOnlyOwnLanguages();
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { oplensPanel: true };
  }

  /** Otherwise VS Code would ask, for every YAML and Python file, which formatter to use. */
  private formatOnlyOwnLanguages(): void {
    for (const feature of [
      this.getFeature(DocumentFormattingRequest.method),
      this.getFeature(DocumentRangeFormattingRequest.method),
    ]) {
      const initialize = feature.initialize.bind(feature);
      feature.initialize = (capabilities): void => initialize(capabilities, selector(["mlir", specLanguage]));
    }
  }
}
