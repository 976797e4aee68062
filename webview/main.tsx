import '@vscode/codicons/dist/codicon.css';
import './theme.css';
import { createRoot } from 'react-dom/client';
import { holdThroughResize } from './board/drag';
import { connect } from './channel';
import { App } from './shell/app';
import { onShortcut } from './shell/shortcuts';
import { receive } from './state/receive';

const root = document.getElementById('root');
if (!root) throw new Error('The page has no #root to draw the board in.');

connect(receive);
document.addEventListener('keydown', onShortcut);
window.addEventListener('resize', holdThroughResize);
createRoot(root).render(<App />);
