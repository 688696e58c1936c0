import type { ChildProcess } from "node:child_process";
import * as vscode from "vscode";
import {
  CloseAction,
  DocumentFormattingRequest,
  DocumentRangeFormattingRequest,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import { ownLanguages, sharedLanguages, specLanguage } from "./documents";

function selector(languages: string[]): { language: string; scheme: string }[] {
  return languages.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));
}

/** Speaks to one server process. Starting it, ending it and telling the user are up to `Server`. */
export class OplensClient extends LanguageClient {
  constructor(child: ChildProcess, outputChannel: vscode.OutputChannel) {
    super("oplens", "oplens", () => Promise.resolve(child), {
      documentSelector: selector([...ownLanguages, ...sharedLanguages]),
      outputChannel,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => ({ action: CloseAction.DoNotRestart }),
      },
    });
    this.formatOnlyOwnLanguages();
  }

  /** Only logs. The library would show up to three notices for one failure, and none names its cause. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { oplensPanel: true, oplensComparePanel: true, oplensRefresh: true, oplensRunsTests: vscode.workspace.isTrusted };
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
