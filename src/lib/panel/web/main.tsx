import { createRoot } from 'react-dom/client';
import { App } from './app.js';
import { LiveProvider } from './live.js';

// The server has made a cookie of any token in the address, where it should not stay.
history.replaceState(null, '', `${location.pathname}${location.hash}`);

createRoot(document.getElementById('root') as HTMLElement).render(
  <LiveProvider>
    <App />
  </LiveProvider>,
);
