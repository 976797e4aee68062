import type { Group } from '../cli';

export const board: Group = {
  heading: 'The board',
  commands: {
    new: () => import('../commands/new'),
    list: () => import('../commands/list'),
    show: () => import('../commands/show'),
    queue: () => import('../commands/queue'),
    graph: () => import('../commands/graph'),
    gate: () => import('../commands/gate'),
    move: () => import('../commands/move'),
    approve: () => import('../commands/approve'),
    promote: () => import('../commands/promote'),
    check: () => import('../commands/check'),
    submit: () => import('../commands/submit'),
    log: () => import('../commands/log'),
    todo: () => import('../commands/todo'),
    answer: () => import('../commands/answer'),
  },
};

export const judgments: Group = {
  heading: "A person's judgments (each asks on the terminal)",
  commands: {
    verdict: () => import('../commands/verdict'),
    attest: () => import('../commands/attest'),
    accept: () => import('../commands/accept'),
    override: () => import('../commands/override'),
  },
};
