// An agent waits for its hook on every tool call, so that path loads nothing else.
async function run(args: string[]): Promise<number> {
  if (args.length === 2 && args.join(' ') === 'hook agent')
    return (await import('../hooks/agent')).runAgentHook();
  return (await import('./main')).main(args);
}

void run(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
