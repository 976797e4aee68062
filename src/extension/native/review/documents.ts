import * as v from 'valibot';
import * as vscode from 'vscode';

export const SCHEME = 'workgate';

const key = v.string();
const commit = v.pipe(v.string(), v.regex(/^[0-9a-f]{40,64}$/));

const viewSchema = v.variant('of', [
  /** A file as a commit holds it. `reviewed` is the side that carries findings and takes comments. */
  v.object({ of: v.picklist(['file', 'reviewed']), key, commit, path: v.optional(v.string()) }),
  /** The findings that have no line among a change's files. */
  v.object({ of: v.literal('findings'), key, sinceLastRound: v.boolean() }),
  v.object({ of: v.picklist(['approved-spec', 'spec']), key }),
]);
const querySchema = v.pipe(v.string(), v.parseJson(), viewSchema);

/** What a read-only document shows. It is all in the URI, so that the document survives a window reload. */
export type View = v.InferOutput<typeof viewSchema>;

export function uriOf(path: string, view: View): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query: JSON.stringify(view) });
}

/** Undefined for any other document than these. */
export function viewOf({ scheme, query }: vscode.Uri): View | undefined {
  const parsed = scheme === SCHEME ? v.safeParse(querySchema, query) : undefined;
  return parsed?.success ? parsed.output : undefined;
}

/** For the left of a file on disk. The editor takes two sides with different paths for a rename. */
export function uriBeside(file: vscode.Uri, view: View & { path: string }): vscode.Uri {
  return file.with({ scheme: SCHEME, query: JSON.stringify(view) });
}

/** The path in the repository. */
export function pathOf(uri: vscode.Uri): string {
  const view = viewOf(uri);
  return (view && 'path' in view ? view.path : undefined) ?? uri.path.slice(1);
}

export function openDocuments(): { document: vscode.TextDocument; view: View }[] {
  return vscode.workspace.textDocuments.flatMap((document) => {
    const view = viewOf(document.uri);
    return view ? [{ document, view }] : [];
  });
}
