import { join } from 'node:path';
import { readText } from '../files';
import { checkoutAt } from '../place';
import type { Workspace } from '../workspace';

/** The last known tips of a branch on other repositories: on each remote, its upstream, and what `git pull URL` fetched. */
export async function publishedTips(ws: Workspace, branch: string): Promise<(string | undefined)[]> {
  const [tracking, upstream] = await Promise.all([
    ws.git.text(['for-each-ref', '--format=%(refname)', `refs/remotes/*/${branch}`]),
    ws.git.text(['for-each-ref', '--format=%(upstream)', `refs/heads/${branch}`]),
  ]);
  const refs = `${tracking}\n${upstream}`.split('\n').filter((ref) => ref.startsWith('refs/remotes/'));

  const { gitDir } = checkoutAt(ws.here) ?? ws.repository;
  const fetched = [
    ...(readText(join(gitDir, 'FETCH_HEAD')) ?? '').matchAll(/^(\w+)\t\tbranch '(.+)' of (?!\.$)/gm),
  ];
  return ws.git.commits([...refs, ...fetched.flatMap(([, id = '', name]) => (name === branch ? id : []))]);
}
