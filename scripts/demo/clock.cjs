// Loaded into the commands that write the demo's history, so that it spans weeks instead of seconds.
const RealDate = Date;
const now = () => RealDate.now() - Number(process.env.DEMO_MS_AGO);

globalThis.Date = new Proxy(RealDate, {
  construct: (target, args) => new target(...(args.length === 0 ? [now()] : args)),
  get: (target, name) => (name === 'now' ? now : target[name]),
});
