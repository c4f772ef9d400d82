import { folderName } from '../formats.js';
import { PERIOD_NAMES, type Period } from '../periods.js';
import { KILL_SWITCH_ON, TABS } from '../wording.js';
import { cut, type Line, lineWidth, muted, padded, type Span } from './text.js';

export function tabLine(current: number, width: number): Line {
  const tabsAs = (label: (name: string, at: number) => string): Span[] =>
    TABS.map((name, at) =>
      at === current ? { text: `[${at + 1} ${name}]`, bold: true, tone: 'accent' } : muted(label(name, at)),
    );
  const spaced = (tabs: Span[]): Line => tabs.flatMap((tab) => [{ text: ' ' }, tab]).slice(1);
  const brand: Span = { text: 'Thrift  ', bold: true, tone: 'gain' };
  const fuller = [
    [brand, ...tabsAs((name, at) => ` ${at + 1} ${name} `)],
    spaced(tabsAs((name, at) => `${at + 1} ${name}`)),
  ];
  return fuller.find((line) => lineWidth(line) <= width) ?? [brand, ...spaced(tabsAs((_, at) => `${at + 1}`))];
}

export function killBanner(width: number): Line {
  const text = width < 70 ? 'KILL SWITCH IS ON' : `${KILL_SWITCH_ON.toUpperCase()}. K turns it off.`;
  return [{ text: padded(` ${text}`, width), tone: 'loss', inverse: true, bold: true }];
}

/** A setting beside the key that changes it. */
export const settingSpans = (key: string, chosen: string | undefined, usual: string): Line => [
  { text: key, tone: 'accent', bold: true },
  chosen ? { text: ` ${cut(chosen, 20)}  `, bold: true } : muted(` ${usual}  `),
];

/** The rule below the tabs, which also says what every view is narrowed to. */
export function narrowingRule(project: string | undefined, period: Period, width: number): Line {
  const settings = [
    ...settingSpans('r', project && folderName(project), 'all projects'),
    ...settingSpans('t', period === 'all' ? undefined : PERIOD_NAMES[period].toLowerCase(), 'all time'),
  ];
  const room = width - lineWidth(settings);
  return room > 4 ? [muted(`${'─'.repeat(room - 4)}  `), ...settings, muted('──')] : settings;
}
