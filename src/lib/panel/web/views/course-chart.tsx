import type { ReactElement } from 'react';
import { Area, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { formatCount } from '../../../text/display.js';
import { compact, dayAndTime, dollars } from '../../formats.js';
import type { Course, CoursePoint, Mark } from '../../views.js';
import { AXIS, CHART, dollarTick, GRID, type Key, Legend, TIP, Tip } from '../parts/chart.js';

const CAPTION = 'Context and cost, request by request';

const MARK_COLOURS: Readonly<Record<Mark['kind'], string>> = {
  compaction: 'var(--cause-skills)',
  pause: 'var(--cost-fill)',
  handoff: 'var(--gain-fill)',
};

const keysAt = (point?: CoursePoint): Key[] => [
  ['Tokens in the context', 'var(--neutral-fill)', point && formatCount(point.contextTokens)],
  ['Cost so far', 'var(--text)', point && dollars(point.usd || null)],
];

/** Requests stand evenly spaced, since a night's pause would squeeze all the work to the edges. */
export function CourseChart({ points, marks }: Course): ReactElement {
  const pointAt = (number: unknown): CoursePoint | undefined => points.find((point) => point.number >= Number(number));
  const timeAt = (number: number): string => dayAndTime(pointAt(number)?.at ?? 0);
  const isUnpriced = points.every(({ usd }) => usd === 0);
  const kinds = [...new Set(marks.map(({ kind }) => kind))];
  return (
    <section className="card flow course">
      <h2>{CAPTION}</h2>
      <ComposedChart
        {...CHART}
        height={260}
        data={points}
        aria-label={`${CAPTION}. The arrow keys move between requests.`}
      >
        {GRID}
        <XAxis
          dataKey="number"
          type="number"
          domain={['dataMin', 'dataMax']}
          allowDecimals={false}
          tickFormatter={timeAt}
          minTickGap={24}
          {...AXIS}
        />
        <YAxis tickFormatter={compact} width={42} {...AXIS} />
        <YAxis yAxisId="usd" orientation="right" hide={isUnpriced} tickFormatter={dollarTick} width={52} {...AXIS} />
        <Tooltip
          {...TIP}
          content={({ label }) => label && <Tip title={timeAt(Number(label))} keys={keysAt(pointAt(label))} />}
        />
        <Area
          dataKey="contextTokens"
          stroke="var(--neutral-fill)"
          fill="var(--neutral-fill)"
          isAnimationActive={false}
        />
        <Line
          yAxisId="usd"
          dataKey="usd"
          hide={isUnpriced}
          stroke="var(--text)"
          dot={false}
          isAnimationActive={false}
        />
        {marks.map(({ number, kind }) => (
          <ReferenceLine
            key={number}
            x={number}
            stroke={MARK_COLOURS[kind]}
            strokeWidth={2}
            strokeDasharray={kind === 'pause' ? '3 3' : undefined}
          />
        ))}
      </ComposedChart>
      <Legend keys={[...keysAt(), ...kinds.map((kind): Key => [`A ${kind}`, MARK_COLOURS[kind]])]} />
    </section>
  );
}
