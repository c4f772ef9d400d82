// What all charts share.
import type { ReactElement } from 'react';
import { CartesianGrid } from 'recharts';
import { dollars } from '../../formats.js';

export const CHART = { responsive: true, width: '100%', margin: { top: 8, right: 4, bottom: 0, left: 0 } } as const;
export const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--muted)', fontSize: 12 } } as const;
export const TIP = { cursor: { stroke: 'var(--edge)', fill: 'var(--sunken)' }, isAnimationActive: false } as const;
export const GRID = <CartesianGrid vertical={false} stroke="var(--line)" />;

export const dollarTick = (usd: number): string => dollars(usd).replace(/\.00$/, '');

export type Key = readonly [name: string, colour: string, figure?: string];

export function Legend({ keys }: { readonly keys: readonly Key[] }): ReactElement {
  return (
    <ul className="legend">
      {keys.map(([name, background, figure]) => (
        <li key={name}>
          <span className="swatch" style={{ background }} /> {name} {figure && <strong>{figure}</strong>}
        </li>
      ))}
    </ul>
  );
}

export function Tip({ title, keys }: { readonly title: string; readonly keys: readonly Key[] }): ReactElement {
  return (
    <div className="tip" role="status">
      <strong>{title}</strong>
      <Legend keys={keys} />
    </div>
  );
}
