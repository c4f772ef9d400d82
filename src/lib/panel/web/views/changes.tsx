import type { ReactElement } from 'react';
import { Area, AreaChart, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import type { Curve } from '../../../bill/tune/report.js';
import { fromTo } from '../../../text/figures.js';
import { changeSaving, curveCaption, NO_CHANGES } from '../../bill/wording.js';
import { compact, dollars } from '../../formats.js';
import type { Bill } from '../../views.js';
import { AXIS, CHART, dollarTick, GRID, TIP } from '../parts/chart.js';

function CurveChart({ curve }: { readonly curve: Curve }): ReactElement {
  const { points, inForceTokens, proposedTokens } = curve;
  const tip = (atTokens: unknown): ReactElement[] =>
    points
      .filter((point) => point.atTokens === atTokens)
      .map((point) => (
        <p className="tip" key={point.atTokens}>
          At {compact(point.atTokens)} tokens: {fromTo(point.costUsd, dollars)}
        </p>
      ));
  const data = points.map(({ atTokens, costUsd: { low, high } }) => ({ atTokens, cost: [low, high] }));
  return (
    <figure className="flow">
      <figcaption className="aside">{curveCaption(curve)}</figcaption>
      <AreaChart
        {...CHART}
        margin={{ ...CHART.margin, top: 22, right: 28 }}
        height={190}
        data={data}
        aria-label={curveCaption(curve)}
      >
        {GRID}
        <XAxis dataKey="atTokens" tickFormatter={compact} {...AXIS} />
        <YAxis tickFormatter={dollarTick} width={56} domain={['auto', 'auto']} {...AXIS} />
        <Tooltip {...TIP} content={({ label }) => tip(label)} />
        <Area dataKey="cost" stroke="var(--neutral-fill)" fill="var(--neutral-fill)" isAnimationActive={false} />
        {Object.entries({ now: inForceTokens, new: proposedTokens }).map(
          ([value, x]) =>
            x !== null && (
              <ReferenceLine key={value} x={x} stroke="var(--text)" label={{ value, position: 'top', ...AXIS.tick }} />
            ),
        )}
      </AreaChart>
    </figure>
  );
}

export function ChangesCard({ bill: { changes, curves, changeNotes } }: { readonly bill: Bill }): ReactElement {
  return (
    <section className="card changes">
      <h2>What would have saved most</h2>
      <div className="columns">
        <ol>
          {changes.length === 0 && <li>{NO_CHANGES}</li>}
          {changes.map((change) => (
            <li key={change.message}>
              <strong className="gain">{changeSaving(change)}</strong>
              <span>
                {change.message} <span className="aside">{change.remarks.join(' ')}</span>
              </span>
              <code>{change.command}</code>
            </li>
          ))}
        </ol>
        <div>
          {curves.map((curve) => (
            <CurveChart key={curve.client} curve={curve} />
          ))}
        </div>
      </div>
      <p className="aside">{changeNotes.join(' ')}</p>
    </section>
  );
}
