// Turns what tmux captured into HTML. It knows only the few styles that the panel uses.
const COLOURS = { 31: '#ff8f85', 32: '#52d6a0', 33: '#f0b85c', 36: '#7cc7e8' };
const [INK, PAPER] = ['#e7ede9', '#121714'];
const CHANGES = {
  0: { bold: false, dim: false, inverse: false, colour: INK },
  1: { bold: true },
  2: { dim: true },
  7: { inverse: true },
  22: { bold: false, dim: false },
  27: { inverse: false },
  39: { colour: INK },
};

export function terminalPage(captured, columns) {
  const style = { ...CHANGES[0] };
  const spans = `m${captured.replace(/\n$/, '')}`.split('\x1b[').map((part) => {
    const end = part.indexOf('m');
    for (const code of part.slice(0, end).split(';'))
      Object.assign(style, CHANGES[code], COLOURS[code] && { colour: COLOURS[code] });
    const colours = style.inverse ? `color:${PAPER};background:${style.colour}` : `color:${style.colour}`;
    const text = part
      .slice(end + 1)
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;');
    return `<span style="${colours};font-weight:${style.bold ? 700 : 400};opacity:${style.dim ? 0.6 : 1}">${text}</span>`;
  });
  const look = `width:${columns}ch;margin:0;padding:14px 10px;background:${PAPER};font:15px/18px 'DejaVu Sans Mono',monospace`;
  return `<meta charset="utf-8"><pre style="${look}">${spans.join('')}</pre>`;
}
