import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { projectRoot } from '../../../scripts/tools/programs.mjs';

export const THEMES = { light: 'Light Modern', dark: 'Dark Modern', contrast: 'Dark High Contrast' };
export type Theme = keyof typeof THEMES;

const THEME_CLASSES = { light: 'vs', dark: 'vs-dark', contrast: 'hc-black' };

/** A VS Code window, as its user sees it. */
export class Workbench {
  constructor(
    readonly page: Page,
    /** Holds this editor's settings, logs and home folder. */
    readonly profile: string,
    readonly close: () => Promise<void>,
  ) {
    page.setDefaultTimeout(45_000);
  }

  async loaded() {
    await this.page.locator('.monaco-workbench .part.statusbar .statusbar-item').first().waitFor();
  }

  /** The gate indicator. It shows once the extension has read a board. */
  get status(): Locator {
    return this.page.locator('[id="workgate.workgate.gate"]');
  }

  /** The content of the visible webview. */
  get webview(): FrameLocator {
    return this.page.frameLocator('iframe.webview.ready:visible').frameLocator('iframe#active-frame');
  }

  get quickInput(): Locator {
    return this.page.locator('.quick-input-widget');
  }

  get dialog(): Locator {
    return this.page.locator('.monaco-dialog-box');
  }

  /** The rows of the terminal in front. */
  get terminal(): Locator {
    return this.page.locator('.terminal-wrapper.active .xterm-rows');
  }

  /** The lines of the text editor in front. */
  get editor(): Locator {
    return this.page.locator('.editor-group-container.active .monaco-editor .view-lines').first();
  }

  tab(name: string | RegExp): Locator {
    return this.page.locator('.tabs-container .tab', { hasText: name });
  }

  toast(text: string | RegExp): Locator {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  row(text: string | RegExp): Locator {
    return this.quickInput.locator('.monaco-list-row', { hasText: text }).first();
  }

  card(id: string, state?: string): Locator {
    return this.webview.locator(`${state ? `[data-state="${state}"] ` : ''}[data-task-id="${id}"]`);
  }

  column(state: string): Locator {
    return this.webview.locator(`[data-state="${state}"]`);
  }

  /** Runs a command from the palette by its whole title, such as `Workgate: Open Board`. */
  async command(title: string) {
    const whole = new RegExp(`^${title.replace(/[^\w ]/g, '\\$&')}$`);
    await this.quickOpen(`>${title}`, this.page.locator('.label-name', { hasText: whole }));
  }

  /** Opens a file of the workspace by its name. */
  async openFile(name: string) {
    await this.quickOpen(name, this.page.locator('.label-name', { hasText: name.split('/').at(-1) }));
    await this.editor.waitFor();
  }

  /** Commands and files appear while the window starts, and an open palette does not notice. */
  private async quickOpen(query: string, label: Locator) {
    const row = this.quickInput.locator('.monaco-list-row', { has: label }).first();
    await this.persistently(async () => {
      await this.page.keyboard.press('F1');
      await this.quickInput.locator('input[type="text"]').fill(query, { timeout: 3000 });
      await row.waitFor({ timeout: 3000 });
      await row.click({ timeout: 5000 });
    });
  }

  /** Opens a palette or a menu, and closes and reopens it until it holds what is wanted. */
  async persistently(open: () => Promise<void>) {
    for (const deadline = Date.now() + 45_000; ; await this.page.keyboard.press('Escape')) {
      try {
        return await open();
      } catch (error) {
        if (Date.now() > deadline) throw error;
      }
    }
  }

  async openBoard(): Promise<FrameLocator> {
    await this.command('Workgate: Open Board');
    await this.webview.locator('body > div > *').first().waitFor();
    return this.webview;
  }

  /** Chooses the row of the open quick pick that holds `text`. */
  async pick(text: string | RegExp) {
    // A row under a resting mouse opens its tooltip over the next.
    await this.page.mouse.move(0, 0);
    await this.row(text).click();
  }

  /** Answers the input box whose title or prompt holds `prompt`. */
  async input(prompt: string | RegExp, text: string) {
    await this.quickInput
      .locator('.quick-input-message, .quick-input-title')
      .getByText(prompt)
      .first()
      .waitFor();
    const field = this.quickInput.locator('input[type="text"]');
    await field.fill(text);
    await field.press('Enter');
  }

  async answerDialog(button: string | RegExp) {
    await this.dialog.getByRole('button', { name: button }).click();
  }

  /** Chooses from the native context menu of `target`. */
  async contextMenu(target: Locator, item: string) {
    const entry = this.page.locator('.monaco-menu .action-item', { hasText: item }).first();
    // A terminal that opens or closes takes the focus, and that shuts the menu.
    await this.persistently(async () => {
      await target.click({ button: 'right' });
      await entry.hover({ timeout: 3000 });
    });
    // The menu ignores the mouse for its first moments, but never the keyboard.
    await this.page.keyboard.press('Enter');
  }

  /** Presses the mouse on a card, and moves it far enough to start a drag. */
  async tug(card: Locator) {
    await card.hover({ position: { x: 30, y: 12 } });
    const { x, y } = (await card.boundingBox())!;
    await this.page.mouse.down();
    await this.page.mouse.move(x + 42, y + 17, { steps: 3 });
  }

  /** Picks up `source` and carries it over `target`. `drop` or Escape ends the drag. */
  async dragOver(source: Locator, target: Locator) {
    const { mouse } = this.page;
    // The card may shift between the aim and the press, as another grows or a panel opens.
    await this.persistently(async () => {
      await mouse.up();
      await this.tug(source);
      await source.and(this.webview.locator('[data-lifted="true"]')).waitFor({ timeout: 3000 });
      const to = (await target.boundingBox())!;
      await mouse.move(to.x + to.width / 2, to.y + to.height / 2, { steps: 8 });
      await target.locator('[data-over="true"]').waitFor({ timeout: 3000 });
    });
  }

  async drop() {
    await this.page.mouse.up();
  }

  async drag(source: Locator, target: Locator) {
    await this.dragOver(source, target);
    await this.drop();
  }

  async typeInTerminal(line: string) {
    await this.page.locator('.terminal-wrapper.active .xterm').click();
    await this.page.keyboard.type(`${line}\n`);
  }

  async setTheme(theme: Theme) {
    // A page that is still opening takes the focus, and that shuts the picker.
    await this.persistently(async () => {
      await this.command('Preferences: Color Theme');
      await this.row(THEMES.dark).waitFor({ timeout: 5000 });
      await this.quickInput.locator('input[type="text"]').fill(THEMES[theme], { timeout: 3000 });
      await this.row(THEMES[theme]).click({ timeout: 3000 });
      await this.page.locator(`.monaco-workbench.${THEME_CLASSES[theme]}`).waitFor({ timeout: 8000 });
    });
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.loaded();
  }

  /** Saves test-results/`name`.png, and returns its path. */
  async screenshot(name: string) {
    mkdirSync(join(projectRoot, 'test-results'), { recursive: true });
    const path = join(projectRoot, 'test-results', `${name.replace(/[^\w-]+/g, '-')}.png`);
    await this.page.screenshot({ path });
    return path;
  }
}
