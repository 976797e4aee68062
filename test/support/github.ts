import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Repo } from './repo';

/** Puts a fake gh first on a repository's PATH. Clones that sit beside each other share its state. */
export function fakeGh(repo: Repo, state?: object) {
  const [bin, file] = [join(repo.base, 'gh-bin'), join(repo.base, 'gh.json')];
  const set = (values: object) =>
    repo.write(file, JSON.stringify({ pulls: [], workflows: [], runs: [], ...values }));
  repo.write(
    join(bin, 'gh'),
    `#!/bin/sh\nexec '${process.execPath}' '${import.meta.dirname}/fake-gh.mjs' "$@"\n`,
  );
  chmodSync(join(bin, 'gh'), 0o755);
  if (state || !repo.exists(file)) set(state ?? {});
  Object.assign(repo.env, { PATH: bin + delimiter + repo.env.PATH, FAKE_GH: file });
  return { set, pulls: () => JSON.parse(repo.read(file)).pulls };
}

/** Publishes a repository on a local remote that from then on refuses pushes to main. */
export function protectedRemote(repo: Repo) {
  const path = join(repo.base, 'remote.git');
  repo.git('init', '-q', '--bare', '-b', 'main', path);
  repo.git('remote', 'add', 'origin', path);
  repo.git('push', '-q', '-u', 'origin', 'main');
  const hook = join(path, 'hooks/update');
  repo.write(hook, '#!/bin/sh\n[ "$1" != refs/heads/main ] || { echo "main is protected" >&2; exit 1; }\n');
  chmodSync(hook, 0o755);

  const forge = repo.clone('forge', path);
  return {
    path,
    tip: (branch: string) => repo.git('-C', path, 'rev-parse', branch),
    /** What the merge button does. */
    merge(branch: string, how: '--squash' | '--no-ff' = '--squash') {
      forge.git('fetch', '-q');
      forge.git('merge', '-q', '--no-commit', how, `origin/${branch}`);
      forge.git('commit', '-qm', `Merge ${branch}`);
      repo.git('-C', path, 'fetch', '-q', forge.root, 'main:main');
      repo.git('-C', path, 'branch', '-q', '-D', branch);
    },
  };
}
