import type { Action } from "../messages";

declare function acquireVsCodeApi(): { postMessage(action: Action): void };
const host = acquireVsCodeApi();

export function send(action: Action): void {
  host.postMessage(action);
}

/** Strings become text nodes, so nothing that a user wrote is ever read as markup. */
export type Child = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/** The id lets the focus find the button again after the page is redrawn. */
export function button(id: string, label: string, action: Action, properties: Partial<HTMLButtonElement> = {}): HTMLElement {
  return element("button", { id, onclick: () => send(action), ...properties }, label);
}

export function subscript(index: number[]): string {
  return `[${index.join(", ")}]`;
}
