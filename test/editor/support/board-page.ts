import axe from 'axe-core';
import type { Frame, Locator } from 'playwright-core';
import type { Workbench } from './workbench.ts';

/** The board's webview, as its user sees it. */
export class BoardPage {
  constructor(readonly editor: Workbench) {}

  static async open(editor: Workbench) {
    await editor.openBoard();
    return new BoardPage(editor);
  }

  get view() {
    return this.editor.webview;
  }

  get pane() {
    return this.view.locator('aside');
  }

  get dialog() {
    return this.view.getByRole('dialog');
  }

  get search() {
    return this.view.getByRole('textbox', { name: 'Search tasks' });
  }

  get needs() {
    return this.view.getByRole('region', { name: 'Needs me' });
  }

  get notices() {
    return this.view.getByRole('region', { name: 'Notices' });
  }

  card(id: string, state?: string) {
    return this.editor.card(id, state);
  }

  section(name: string) {
    return this.pane.locator(`[data-section="${name}"]`);
  }

  button(name: string, within: Locator = this.view.locator('body')) {
    return within.getByRole('button', { name, exact: true }).first();
  }

  /** The ids on show, from the top down. */
  ids(state?: string) {
    const cards = (state ? this.editor.column(state) : this.view).locator('[data-task-id]');
    return cards.evaluateAll((all) => all.map((card) => card.getAttribute('data-task-id')));
  }

  focusedCard() {
    return this.view.locator('body').evaluate(() => document.activeElement?.getAttribute('data-task-id'));
  }

  /** What a screen reader was last told. */
  announced() {
    return this.view.getByRole('log').textContent();
  }

  /** What each column says of the card in hand. */
  welcomes() {
    const hints = this.view.locator('[data-welcome]');
    return hints.evaluateAll((all) => all.map((hint) => hint.getAttribute('data-welcome')));
  }

  async move(id: string, to: string) {
    await this.editor.drag(this.card(id), this.editor.column(to));
  }

  async openDetail(id: string) {
    await this.card(id).locator('.card-title').click();
    await this.view.locator(`aside[aria-label="Details of ${id}"][aria-busy="false"]`).waitFor();
  }

  async judge(criterion: number, choice: 'Met' | 'Unmet') {
    const row = this.pane.locator(`[data-criterion="${criterion}"]`);
    await row.getByRole('radio', { name: choice, exact: true }).check();
  }

  async choose(menu: string, label: string) {
    await this.view.getByRole('combobox', { name: menu }).last().selectOption({ label });
  }

  async press(...keys: string[]) {
    for (const key of keys) await this.editor.page.keyboard.press(key);
  }

  async frame(): Promise<Frame> {
    const body = await this.view.locator('body').elementHandle();
    return (await body!.ownerFrame())!;
  }

  /** Every fault that axe finds in the view as it stands, whatever its impact. */
  async accessibilityFaults() {
    const frame = await this.frame();
    await frame.evaluate(axe.source);
    const { violations } = await frame.evaluate<axe.AxeResults>('axe.run(document)');
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
  }
}
