/** A step of `setup` that fetches what the manifests name, and reads none of the project's code. */
const INSTALL =
  /^(|(npm (ci|install|i)|(pnpm|yarn|bun) (install|i)|yarn|cargo fetch|go mod download|(uv sync|poetry install)|bundle install)( --?[\w=-]+)*|python3? -m venv \S+|(\S*pip3?|\S*python3? -m pip) install( -q)?( -r \S+)+|git submodule update( --\w+)*)$/;

/** A script that a package manager runs after it installs, unless all it does is set up git hooks. */
const LIFECYCLE_SCRIPT = /"(?:(?:pre|post)?install|prepare)"\s*:\s*"(?!(?:husky|lefthook)(?: install)?")/;

/** Whether `setup` comes to the same for any code with these manifests. `packages` are the package.json texts. */
export function onlyInstalls(setup: string, packages: readonly string[]): boolean {
  const steps = setup.split('&&').map((step) => step.trim());
  return (
    steps.every((step) => INSTALL.test(step)) &&
    (setup === '' || !packages.some((text) => LIFECYCLE_SCRIPT.test(text)))
  );
}
