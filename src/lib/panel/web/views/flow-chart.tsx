import { type ReactElement, useState } from 'react';
import { Bar, CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { formatCount, plural } from '../../../text/display.js';
import { compact, dayName } from '../../formats.js';
import type { TrendPoint } from '../../views.js';
import { AGAINST_EVERYTHING, hasNetFigures } from '../../wording.js';

interface Series {
  name: string;
  colour: string;
  isLine?: boolean;
  amountOn(point: TrendPoint): number;
}

const CHARTS: Record<'Net' | 'Receipts', Series[]> = {
  Net: [
    { name: 'Kept out', colour: 'var(--gain-fill)', amountOn: (point) => point.creditedTokens },
    { name: 'Put in', colour: 'var(--cost-fill)', amountOn: (point) => -point.chargedTokens },
    { name: 'Net', colour: 'var(--text)', isLine: true, amountOn: (point) => point.netSavedTokens },
  ],
  Receipts: [
    { name: 'Injected', colour: 'var(--cost-fill)', amountOn: (point) => point.injectedTokens },
    { name: 'Saved', colour: 'var(--neutral-fill)', amountOn: (point) => point.savedTokens },
  ],
};

export const AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--muted)', fontSize: 12 } } as const;

const Swatch = ({ colour, isLine }: Series): ReactElement => (
  <span className={isLine ? 'swatch line' : 'swatch'} style={{ background: colour }} />
);

function DayTip({ point, series }: { readonly point?: TrendPoint; readonly series: Series[] }): ReactElement | null {
  if (!point) return null;
  return (
    <div className="tip" role="status">
      <p>
        <strong>{dayName(point.day)}</strong> <span>{plural(point.runs, 'run')}</span>
      </p>
      {series.map((each) => (
        <p key={each.name}>
          <Swatch {...each} /> {each.name} <span>{formatCount(each.amountOn(point))}</span>
        </p>
      ))}
    </div>
  );
}

export function FlowChart({ trend }: { readonly trend: TrendPoint[] }): ReactElement {
  const [chosen, setChosen] = useState<keyof typeof CHARTS>();
  const shown = chosen ?? (trend.some(hasNetFigures) ? 'Net' : 'Receipts');
  const series = CHARTS[shown];
  const caption = `Tokens on the last ${plural(trend.length, 'active day')}${shown === 'Net' ? '' : `, ${AGAINST_EVERYTHING}`}`;

  return (
    <section className="card flow">
      <header>
        <div>
          <h2>Daily flow</h2>
          <p className="aside">{caption}</p>
        </div>
        <ul className="legend">
          {series.map((each) => (
            <li key={each.name}>
              <Swatch {...each} /> {each.name}
            </li>
          ))}
        </ul>
        <div className="segments">
          {(['Net', 'Receipts'] as const).map((name) => (
            <button type="button" key={name} aria-pressed={name === shown} onClick={() => setChosen(name)}>
              {name}
            </button>
          ))}
        </div>
      </header>
      <ComposedChart
        key={shown}
        responsive
        width="100%"
        height={250}
        data={trend}
        stackOffset="sign"
        margin={{ top: 8, right: 4, bottom: 0, left: 0 }}
        aria-label={`${caption}. The arrow keys move between days.`}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis dataKey="day" tickFormatter={dayName} minTickGap={28} {...AXIS} />
        <YAxis tickFormatter={compact} width={46} allowDecimals={false} {...AXIS} />
        <ReferenceLine y={0} stroke="var(--muted)" />
        <Tooltip
          cursor={{ stroke: 'var(--muted)', strokeDasharray: '3 3' }}
          isAnimationActive={false}
          content={({ label }) => <DayTip point={trend.find(({ day }) => day === label)} series={series} />}
        />
        {series.map(({ name, colour, isLine, amountOn }) =>
          isLine ? (
            <Line
              key={name}
              name={name}
              dataKey={amountOn}
              stroke={colour}
              strokeWidth={1.5}
              dot={{ r: 2.5, fill: colour }}
              isAnimationActive={false}
            />
          ) : (
            <Bar
              key={name}
              name={name}
              dataKey={amountOn}
              fill={colour}
              stackId="day"
              maxBarSize={36}
              isAnimationActive={false}
            />
          ),
        )}
      </ComposedChart>
    </section>
  );
}
