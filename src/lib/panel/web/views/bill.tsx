import type { ReactElement } from 'react';
import { Bar, BarChart, Tooltip, XAxis, YAxis } from 'recharts';
import { billed, billSpan, CAUSE_NAMES } from '../../bill/wording.js';
import { compact, dayName, percent } from '../../formats.js';
import type { Bill } from '../../views.js';
import { AXIS, CHART, dollarTick, GRID, type Key, Legend, TIP, Tip } from '../parts/chart.js';

const colourOf = (id: string): string => `var(--cause-${id})`;

export function BillCard({ bill }: { readonly bill: Bill }): ReactElement {
  const { unit, total, days, causes, notes } = bill;
  const data = days.map((day, at) => ({ day, ...Object.fromEntries(causes.map(({ id, byDay }) => [id, byDay[at]])) }));
  const keysBy = (figureOf: (cause: Bill['causes'][number]) => string): Key[] =>
    causes.map((cause) => [CAUSE_NAMES[cause.id], colourOf(cause.id), figureOf(cause)]);
  const tip = (day: string): ReactElement => (
    <Tip title={dayName(day)} keys={keysBy(({ byDay }) => billed(bill, byDay[days.indexOf(day)] ?? 0))} />
  );
  return (
    <section className="card flow bill">
      <h2>Where the money went</h2>
      <p className="aside">
        <strong className="figure">{billed(bill, total)}</strong> for {billSpan(bill)}
      </p>
      <BarChart
        {...CHART}
        height={190}
        data={data}
        aria-label="The bill of each day, by cause. The arrow keys move between days."
      >
        {GRID}
        <XAxis dataKey="day" tickFormatter={dayName} minTickGap={28} {...AXIS} />
        <YAxis tickFormatter={unit === 'usd' ? dollarTick : compact} width={56} {...AXIS} />
        <Tooltip {...TIP} content={({ label }) => label && tip(`${label}`)} />
        {causes.map(({ id }) => (
          <Bar
            key={id}
            dataKey={id}
            name={CAUSE_NAMES[id]}
            fill={colourOf(id)}
            stackId="day"
            maxBarSize={36}
            isAnimationActive={false}
          />
        ))}
      </BarChart>
      <Legend keys={keysBy(({ amount }) => `${billed(bill, amount)} (${percent(amount / total)})`)} />
      <p className="aside">{notes.join(' ')}</p>
    </section>
  );
}
