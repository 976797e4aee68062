/** Names the spec and the code that a review form shows, so that its verdict cannot approve what came later. */
export function revisionOf({ spec, code = '' }: { spec: string; code?: string }): string {
  return `${spec} ${code}`;
}

export function parseRevision(revision: string): { spec: string; code: string } {
  const [spec = '', code = ''] = revision.split(' ');
  return { spec, code };
}
