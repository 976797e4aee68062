import type { Command } from 'commander';
import type { Caller, Context } from '../actions/context';
import { forAgent, publicReason, type Reason } from '../core/gate/reason';
import type { Outcome } from '../core/outcome';
import { Tail } from '../core/tail';
import { printable } from '../core/words';
import { agentIn } from '../host/environment';
import { openWorkspace } from '../host/workspace';

/** What a file in commands/ exports as `define`: it describes its subcommand and sets its action. */
export type Define = (command: Command, cli: Cli) => void;

/** Subcommands under one heading of the help. Only the one that runs is loaded. */
export interface Group {
  heading: string;
  commands: Record<string, () => Promise<{ define: Define }>>;
}

const STREAM_LIMIT = 16_000;

async function confirm(question: string): Promise<boolean> {
  const { createInterface } = await import('node:readline');
  const lines = createInterface({ input: process.stdin, terminal: false });
  process.stderr.write(`${printable(question)} [y/N] `);
  const answer = await new Promise<string>((resolve) =>
    lines.once('line', resolve).once('close', () => resolve('')),
  );
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}

function callerOfProcess(): Caller {
  const name = agentIn(process.env);
  if (name !== undefined) return { kind: 'agent', name };
  return process.stdin.isTTY ? { kind: 'person', confirm } : { kind: 'script' };
}

export function describeReasons(reasons: readonly Reason[]): string {
  return reasons.map(({ message, fix }) => `✗ ${message}\n  ${fix}`).join('\n');
}

/** One run of the command line: where it is, who runs it, what it prints and how it ends. */
export class Cli {
  /** 0 is success, 1 a refusal or a failed gate, 2 bad usage or a fault. */
  exitCode = 0;
  json = false;
  private opened?: Context;
  private streamed = 0;
  private unstreamed = new Tail(STREAM_LIMIT / 2);

  /** Progress and the output of checks go to stderr, which leaves stdout to the result. */
  get context(): Context {
    return (this.opened ??= {
      ws: openWorkspace(process.cwd()),
      caller: callerOfProcess(),
      progress: (step) => {
        if (process.stderr.isTTY) process.stderr.write(`${printable(step)}…\n`);
      },
      output: (text) => this.stream(text),
    });
  }

  /** A terminal gets all of it. An agent or a CI log gets the start as it comes, and the end with the result. */
  private stream(text: string): void {
    const room = process.stderr.isTTY ? text.length : Math.max(0, STREAM_LIMIT - this.streamed);
    this.streamed += text.length;
    if (room > 0) process.stderr.write(text.slice(0, room));
    this.unstreamed.add(text.slice(room));
  }

  private endStream(): void {
    const { cut, text } = this.unstreamed;
    if (text !== '') process.stderr.write(cut > 0 ? `\n[${cut} characters left out]\n${text}` : text);
    this.unstreamed = new Tail(STREAM_LIMIT / 2);
  }

  /** A context for long work, which Ctrl-C cancels cleanly. A second Ctrl-C ends the process. */
  get cancellable(): Context {
    const controller = new AbortController();
    for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
    return { ...this.context, signal: controller.signal };
  }

  /** Prints `data` under --json, and otherwise the text, with nothing in it that a terminal would act on. */
  print(data: unknown, text: () => string): void {
    this.endStream();
    const output = this.json ? JSON.stringify(data) : printable(text());
    if (output !== '') process.stdout.write(`${output}\n`);
  }

  /** Prints reasons: on stdout under --json, with `extra`, and otherwise on stderr. */
  refuse(given: readonly Reason[], extra: object = {}, exitCode = 1): void {
    const reasons = agentIn(process.env) === undefined ? given : given.map(forAgent);
    this.exitCode = exitCode;
    this.endStream();
    if (this.json) this.print({ ok: false, reasons: reasons.map(publicReason), ...extra }, String);
    else process.stderr.write(`${printable(describeReasons(reasons))}\n`);
  }

  /** Prints an action's outcome, and sets the exit code. */
  report<T extends object>(
    outcome: Outcome<T>,
    text: (value: T) => string,
    data: (value: T) => object = (value) => value,
  ): void {
    if (outcome.ok) this.print({ ok: true, ...data(outcome) }, () => text(outcome));
    else this.refuse(outcome.reasons);
  }
}
