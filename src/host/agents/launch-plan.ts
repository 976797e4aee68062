/** A process to start, with the wrapper round the agent. It holds no prompt, so nothing needs quoting. */
export interface LaunchPlan {
  /** Absent for the planner. */
  task?: string;
  /** For the terminal's tab. */
  name: string;
  command: string;
  args: string[];
  cwd: string;
  /** Added to the launcher's own environment. */
  env: Record<string, string>;
}

/** Starts a plan: the editor in a new terminal, the CLI in its own or headless. Need not wait for the end. */
export type Launcher = (plan: LaunchPlan) => void | Promise<void>;
