import * as vscode from 'vscode';
import type { Reason } from '../../core/gate/reason';
import { reasonOf } from '../../core/outcome';
import { parseToHost, type ToHost, type ToView } from '../../protocol';
import type { Place } from '../api';
import type { Entry } from '../model/repository';
import { boardPage } from './page';
import { type Services, Session } from './session';

const VIEW_TYPE = 'workgate.board';

/** The board's one tab. Its page exists only while it is visible, and asks for everything each time. */
export class BoardPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private session?: Session;
  /** Counts the pages that came and went, so that a slow start can tell that its page is gone. */
  private pages = 0;
  private resumeReading?: () => void;
  /** For the next page. */
  private readonly outbox: ToView[] = [];
  private readonly restorer = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: (panel) => {
      if (this.panel) panel.dispose();
      else this.adopt(panel);
      return Promise.resolve();
    },
  });

  constructor(
    private readonly extension: vscode.Uri,
    /** Late, because the board and the things that it serves each need the other. */
    private readonly services: () => Services,
  ) {}

  open(): void {
    if (this.panel) {
      this.panel.reveal();
      return;
    }
    this.adopt(
      vscode.window.createWebviewPanel(VIEW_TYPE, 'Workgate', vscode.ViewColumn.Active, this.options),
    );
  }

  show(view: Extract<ToView, { type: 'show' }>['view']): void {
    this.open();
    this.post({ type: 'show', view });
  }

  reveal({ key }: Entry, at: Place): void {
    this.open();
    this.post({ type: 'reveal', key, at });
  }

  /** No reasons means nothing to show. */
  showRefusal({ key }: Entry, heading: string, reasons: Reason[]): void {
    if (reasons.length === 0) return;
    this.open();
    this.post({ type: 'refused', key, heading, reasons });
  }

  /** Delivered now, or when the board is next visible. */
  post(message: ToView): void {
    if (this.session) this.session.post(message);
    else this.outbox.push(message);
  }

  dispose(): void {
    this.endSession();
    this.restorer.dispose();
  }

  private get dist(): vscode.Uri {
    return vscode.Uri.joinPath(this.extension, 'dist');
  }

  private get options(): vscode.WebviewOptions {
    return { enableScripts: true, enableForms: true, localResourceRoots: [this.dist] };
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    this.resumeReading = this.services().boards.pause();
    panel.iconPath = vscode.Uri.joinPath(this.extension, 'media', 'icon.png');
    panel.webview.options = this.options;
    panel.webview.onDidReceiveMessage(async (message: unknown) => {
      try {
        await this.receive(panel, parseToHost(message));
      } catch (error) {
        this.services().log.error(`The board: ${reasonOf(error).message}`);
      }
    });
    panel.onDidChangeViewState(() => {
      if (!panel.visible) this.endSession();
    });
    panel.onDidDispose(() => {
      this.endSession();
      this.panel = undefined;
      this.outbox.length = 0;
    });
    panel.webview.html = boardPage(panel.webview, this.dist);
  }

  private async receive(panel: vscode.WebviewPanel, message: ToHost): Promise<void> {
    if (message.type === 'ready') this.endSession();
    if (message.type === 'painted') this.resumeReading?.();
    const page = this.pages;
    const services = this.services();
    await services.boards.opened();
    if (page !== this.pages) return;
    if (message.type !== 'ready') {
      // A page can outlive a very short spell out of sight, and then does not say `ready` again.
      if (panel.visible) await (this.session ??= new Session(panel.webview, services, this)).receive(message);
      return;
    }
    this.session = new Session(panel.webview, services, this);
    await services.boards.read();
    for (const waiting of this.outbox.splice(0)) this.post(waiting);
  }

  private endSession(): void {
    this.pages++;
    this.session?.dispose();
    this.session = undefined;
  }
}
