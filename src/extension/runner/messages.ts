import type { QueueReport } from '../../actions/run';
import type { LaunchPlan } from '../../host/agents/launch-plan';

/** What a running action tells whoever started it. */
export interface JobListener {
  progress(label: string): void;
  output(text: string): void;
  launch(plan: LaunchPlan): void;
  report(report: QueueReport): void;
}

export type JobEvent = {
  [Name in keyof JobListener]: [Name, ...Parameters<JobListener[Name]>];
}[keyof JobListener];

/** What the runner may call in the extension host. */
export interface Listener {
  job(job: number, event: JobEvent): void;
}
