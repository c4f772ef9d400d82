import { Box, Text } from 'ink';
import { createElement, Fragment, type ReactElement } from 'react';
import { useShell } from './shell.js';
import { cut, type Line, lineWidth, muted, type Span, widthOf } from './text.js';

/** The terminal's own palette, which its user has made readable on a light or a dark ground. */
const COLOURS = { gain: 'green', loss: 'red', cost: 'yellow', accent: 'cyan', muted: undefined } as const;

export type Hint = readonly [key: string, effect: string];

function Row({ line }: { readonly line: Line }): ReactElement {
  const { hasColour, width } = useShell();
  let room = width;
  const spans = line.map(({ text, tone, bold, inverse }) => {
    const shown = cut(text, room);
    room -= widthOf(shown);
    const color = hasColour && tone ? COLOURS[tone] : undefined;
    return createElement(Text, { color, bold, inverse, dimColor: hasColour && tone === 'muted' }, shown);
  });
  return createElement(Text, { wrap: 'truncate' }, ...spans, room === width ? ' ' : '');
}

/** Exactly `height` rows. Rows are places on the screen, so they are passed by position and need no keys. */
export function Lines({
  lines,
  height = lines.length,
}: {
  readonly lines: readonly Line[];
  readonly height?: number;
}): ReactElement {
  return (
    <Box flexDirection="column" height={height} flexShrink={0}>
      {createElement(Fragment, null, ...lines.slice(0, height).map((line) => createElement(Row, { line })))}
    </Box>
  );
}

/** As many rows as the hints need, so that none is hidden on a narrow screen. */
export function hintLines(hints: readonly Hint[], width: number): Line[] {
  const lines: Span[][] = [];
  for (const [key, effect] of hints) {
    const spans: Span[] = [{ text: key, tone: 'accent', bold: true }, muted(` ${effect}`)];
    const last = lines.at(-1);
    if (last && lineWidth(last) + 2 + lineWidth(spans) <= width) last.push({ text: '  ' }, ...spans);
    else lines.push(spans);
  }
  return lines;
}

/** The rows that `hints` leave for content. */
export function useRoom(hints: readonly Hint[]): number {
  const { width, height } = useShell();
  return Math.max(1, height - hintLines(hints, width).length - 1);
}

export const rule = (width: number): Line => [muted('─'.repeat(width))];

/** Content at the top, and the keys that work on it at the bottom. */
export function Pane({
  lines,
  hints,
}: {
  readonly lines: readonly Line[];
  readonly hints: readonly Hint[];
}): ReactElement {
  const { width, isActive } = useShell();
  const footer = hintLines(hints, width);
  return (
    <>
      <Lines lines={lines} height={useRoom(hints)} />
      <Lines lines={[rule(width), ...(isActive ? footer : [])]} height={footer.length + 1} />
    </>
  );
}
