import { createRoot } from 'react-dom/client';
import { App } from './app.js';
import { LiveProvider } from './live.js';

// The server has made a cookie of any token in the address, where it should not stay.
history.replaceState(null, '', `${location.pathname}${location.hash}`);

// The second click of a double click would undo the first, or land on whatever the first has uncovered.
document.addEventListener(
  'click',
  (event) => {
    if (event.detail < 2 || !(event.target as Element).closest('button:not(.pager *)')) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

createRoot(document.getElementById('root') as HTMLElement).render(
  <LiveProvider>
    <App />
  </LiveProvider>,
);
