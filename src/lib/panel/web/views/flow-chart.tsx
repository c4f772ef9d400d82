import type { ReactElement } from 'react';
import { Bar, BarChart, Tooltip, XAxis, YAxis } from 'recharts';
import { formatCount } from '../../../text/display.js';
import { compact, dayName } from '../../formats.js';
import type { TrendPoint } from '../../views.js';
import { TREND_CAPTION } from '../../wording.js';
import { AXIS, CHART, GRID, Legend, TIP, Tip } from '../parts/chart.js';

const SERIES: readonly [name: string, colour: string, amountOn: (point: TrendPoint) => number][] = [
  ['Kept out', 'var(--gain-fill)', (point) => point.creditedTokens],
  ['Added', 'var(--cost-fill)', (point) => -point.chargedTokens],
];

export function FlowChart({ trend }: { readonly trend: TrendPoint[] }): ReactElement {
  const tip = (point: TrendPoint | undefined): ReactElement | undefined =>
    point && (
      <Tip
        title={dayName(point.day)}
        keys={SERIES.map(([name, colour, amountOn]) => [name, colour, formatCount(amountOn(point))])}
      />
    );
  return (
    <section className="card flow">
      <h2>{TREND_CAPTION}</h2>
      <BarChart
        {...CHART}
        height={200}
        data={trend}
        stackOffset="sign"
        aria-label={`${TREND_CAPTION}. The arrow keys move between days.`}
      >
        {GRID}
        <XAxis dataKey="day" tickFormatter={dayName} minTickGap={28} {...AXIS} />
        <YAxis tickFormatter={compact} width={46} allowDecimals={false} {...AXIS} />
        <Tooltip {...TIP} content={({ label }) => tip(trend.find(({ day }) => day === label))} />
        {SERIES.map(([name, colour, amountOn]) => (
          <Bar
            key={name}
            name={name}
            dataKey={amountOn}
            fill={colour}
            stackId="day"
            maxBarSize={36}
            isAnimationActive={false}
          />
        ))}
      </BarChart>
      <Legend keys={SERIES.map(([name, colour]) => [name, colour])} />
    </section>
  );
}
