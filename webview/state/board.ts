import type { Gate } from '../../src/core/gate/reason';
import type { Detail, FlowView, GraphView, Insight, Need, WorkspaceView } from '../../src/protocol';
import { NO_CARDS, type Cards, type Matches } from './cards';
import { createStore, useStore } from './store';

/** What the host has said. None of it is saved: the host says it again when the view comes back. */
export interface BoardData {
  workspace?: WorkspaceView;
  cards: Cards;
  complete: boolean;
  insights: ReadonlyMap<string, Insight>;
  needs: { items: Need[]; total: number };
  /** The gates of the card that is being dragged. */
  dragGates: Gate[];
  matches?: Matches;
  detail?: Detail;
  graph?: GraphView;
  flow?: FlowView;
}

export const board = createStore<BoardData>({
  cards: NO_CARDS,
  complete: false,
  insights: new Map(),
  needs: { items: [], total: 0 },
  dragGates: [],
});

export function useTrusted(): boolean {
  return useStore(board, (data) => data.workspace?.trusted ?? false);
}

/** Undefined while the board holds one repository, which then needs no naming. */
export function useRepositoryName(repo: string | undefined): string | undefined {
  return useStore(board, ({ workspace }) =>
    workspace && workspace.repos.length > 1 ? workspace.repos.find(({ id }) => id === repo)?.name : undefined,
  );
}
