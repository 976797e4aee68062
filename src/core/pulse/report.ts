import { oneLine } from '../words';

export type SectionName = 'board' | 'stuck' | 'checks' | 'audit' | 'pull-requests' | 'workflows';

/** `bad` marks what needs a person. */
export interface Line {
  text: string;
  bad?: boolean;
  url?: string;
  /** The id of the task that the line is about. */
  task?: string;
  /** A command to copy. */
  command?: string;
}

/** `ok` says that the section could be read, not that its news is good. */
export type Section = { name: SectionName; title: string; lines: Line[] } & (
  { status: 'ok' } | { status: 'UNREADABLE'; cause: string }
);

export interface Report {
  /** The repository's folder. */
  repository: string;
  /** An ISO time. */
  at: string;
  sections: Section[];
}

export function needsAttention({ sections }: Report): boolean {
  return sections.some(({ status, lines }) => status !== 'ok' || lines.some(({ bad }) => bad));
}

export function describeReport({ repository, at, sections }: Report): string {
  const line = ({ text, bad, url, command }: Line): string =>
    `  ${bad ? '✗ ' : ''}${oneLine(`${text} ${url ?? ''}`)}${command === undefined ? '' : `\n    ${command}`}`;
  const blocks = sections.map((section) =>
    [
      section.title,
      ...section.lines.map(line),
      section.status === 'ok' ? '  ok' : `  UNREADABLE: ${oneLine(section.cause)}`,
    ].join('\n'),
  );
  return [`Pulse of ${repository}, ${at.slice(0, 16).replace('T', ' ')} UTC`, ...blocks].join('\n\n');
}
