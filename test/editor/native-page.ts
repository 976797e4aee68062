import type { Locator } from 'playwright-core';
import type { Workbench } from './support/workbench.ts';

/** By default the editor folds a thread once it is answered, and opens a panel over the diff. */
export const COMMENTS_STAY = { 'comments.collapseOnResolve': false, 'comments.openView': 'never' };

/** Workgate's views in the editor's own chrome. */
export class NativePage {
  constructor(readonly window: Workbench) {}

  private find(selector: string, hasText?: string | RegExp) {
    return this.window.page.locator(selector, { hasText });
  }

  get icon() {
    return this.find('.activitybar .action-item:has(a[aria-label^="Workgate"])');
  }

  get badge() {
    return this.icon.locator('.badge-content');
  }

  get needs() {
    return this.find('.sidebar .monaco-list-row .label-name');
  }

  need(id: string) {
    return this.find('.sidebar .monaco-list-row', id);
  }

  get activeTab() {
    return this.find('.editor-group-container.active .tab.active');
  }

  get lenses() {
    return this.find('.editor-group-container.active .codelens-decoration a');
  }

  get problems() {
    return this.find('.markers-panel .marker-message-line');
  }

  get changedFiles() {
    return this.find('.multiDiffEntry .header .title.modified .label-name:visible');
  }

  get notifications() {
    return this.find('.notifications-center .notification-list-item-message');
  }

  line(text: string | RegExp) {
    return this.find('.editor-group-container.active .view-line:visible', text).last();
  }

  thread(text: string | RegExp) {
    return this.find('.review-widget:visible', text);
  }

  titleButton(name: string) {
    return this.find(`.editor-group-container.active .editor-actions [aria-label^="${name}"]`);
  }

  async showNeeds() {
    await this.icon.click();
  }

  async next() {
    await this.window.page.keyboard.press('ControlOrMeta+Alt+n');
  }

  async openChange(id: string, command = 'Open Change') {
    await this.window.command('View: Close All Editors');
    await this.window.command(`Workgate: ${command}`);
    await this.window.pick(id);
    await this.changedFiles.first().waitFor();
  }

  /** Presses the + in the margin of a line, and makes a finding of the text. */
  async comment(line: string, text: string) {
    const { page } = this.window;
    await this.line(line).hover({ position: { x: 4, y: 6 } });
    const { y, height } = (await this.line(line).boundingBox())!;
    const glyph = this.find('.comment-range-glyph.line-hover');
    await page.mouse.click((await glyph.boundingBox())!.x + 3, y + height / 2);
    await this.submit(this.thread('Start discussion'), text, 'Add Finding');
  }

  async answer(finding: string | RegExp, text: string, button: string) {
    await this.thread(finding).locator('.comment-form').click();
    await this.submit(this.thread(finding), text, button);
  }

  private async submit(thread: Locator, text: string, button: string) {
    await thread.locator('.comment-form .monaco-editor').click();
    await this.window.page.keyboard.insertText(text);
    const wanted = thread.getByRole('button', { name: button });
    await wanted.click();
  }

  /** The editor drops a request for fixes that comes as it makes one of its own, just after the cursor moves. */
  async showFixes(line: string | RegExp, title: string) {
    await this.window.persistently(async () => {
      await this.line(line).click({ position: { x: 4, y: 6 } });
      await this.window.page.waitForTimeout(500);
      await this.window.page.keyboard.press('ControlOrMeta+.');
      await this.find('.action-widget .monaco-list-row', title).waitFor({ timeout: 3000 });
    });
  }

  async quickFix(line: string | RegExp, title: string) {
    await this.showFixes(line, title);
    // A layer over the list ignores the mouse until it has moved, so the keyboard is the surer way.
    const focused = this.find('.action-widget .monaco-list-row.focused');
    while (!(await focused.innerText()).includes(title)) await this.window.page.keyboard.press('ArrowDown');
    await this.window.page.keyboard.press('Enter');
  }
}
