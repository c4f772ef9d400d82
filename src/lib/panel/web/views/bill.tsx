import type { ReactElement } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import { billed, billSpan, CAUSE_NAMES } from '../../bill-wording.js';
import { compact, dayName, dollars, percent } from '../../formats.js';
import type { Bill } from '../../views.js';
import { AXIS } from './flow-chart.js';

const colourOf = (id: string): string => `var(--cause-${id})`;

function DayTip({ bill, day }: { readonly bill: Bill; readonly day: unknown }): ReactElement {
  const at = bill.days.indexOf(`${day}`);
  return (
    <div className="tip" role="status">
      <strong>{dayName(`${day}`)}</strong>
      {bill.causes.map(({ id, byDay }) => (
        <p key={id}>
          <span className="swatch" style={{ background: colourOf(id) }} /> {CAUSE_NAMES[id]}{' '}
          <span>{billed(bill, byDay[at] ?? 0)}</span>
        </p>
      ))}
    </div>
  );
}

export function BillCard({ bill }: { readonly bill: Bill }): ReactElement {
  const { unit, total, days, causes } = bill;
  const data = days.map((day, at) => ({ day, ...Object.fromEntries(causes.map(({ id, byDay }) => [id, byDay[at]])) }));
  const tick = (amount: number): string => (unit === 'usd' ? dollars(amount).replace(/\.00$/, '') : compact(amount));
  return (
    <section className="card flow bill">
      <h2>Where the money went</h2>
      <p className="aside">
        <strong className="figure">{billed(bill, total)}</strong> for {billSpan(bill)}
      </p>
      <BarChart
        responsive
        width="100%"
        height={190}
        data={data}
        margin={{ top: 8, right: 4, bottom: 0, left: 0 }}
        aria-label="The bill of each day, by cause. The arrow keys move between days."
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis dataKey="day" tickFormatter={dayName} minTickGap={28} {...AXIS} />
        <YAxis tickFormatter={tick} width={52} {...AXIS} />
        <Tooltip
          cursor={{ fill: 'var(--sunken)' }}
          isAnimationActive={false}
          content={({ label }) => label && <DayTip bill={bill} day={label} />}
        />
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
      <ul className="legend">
        {causes.map(({ id, amount }) => (
          <li key={id}>
            <span className="swatch" style={{ background: colourOf(id) }} /> {CAUSE_NAMES[id]}{' '}
            <strong>{percent(amount / total)}</strong>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function AdviceCard({ bill: { advice, notes } }: { readonly bill: Bill }): ReactElement {
  return (
    <section className="card changes">
      <h2>What would save most</h2>
      <ol>
        {advice.map(({ message, monthlyUsd, command }) => (
          <li key={message}>
            <strong className="gain">{dollars(monthlyUsd)} a month</strong> <span>{message}</span>{' '}
            {command.startsWith('/') && 'In the client: '}
            <code>{command}</code>
          </li>
        ))}
      </ol>
      <p className="aside">{notes.join(' ')}</p>
    </section>
  );
}
