// The results as SVG: a small bar chart for each scene.
import { capitalise, contests, roundMs } from './contests.js';

const COLUMNS = 3;
const MARGIN = 16;
const HEADER_HEIGHT = 52;
const PANEL_WIDTH = 290;
const PANEL_HEIGHT = 112;
const PANEL_GAP = 24;
const NAME_WIDTH = 46;
const LONGEST_BAR = 170;
const BAR_HEIGHT = 13;
const BAR_PITCH = 18;

const CAIRN_COLOUR = '#0b62c4';
const PEER_COLOUR = '#9aa3ad';
const NOTE_COLOUR = '#59636e';

/** @type {(x: number, y: number, words: string, attributes?: string) => string} */
function text(x, y, words, attributes = '') {
  return `<text x="${x}" y="${y}"${attributes && ` ${attributes}`}>${words}</text>`;
}

/** @type {(contest: import('./contests.js').Contest, index: number) => string[]} */
function drawPanel({ title, cairn, rows }, index) {
  const slowest = Math.max(...rows.map((row) => row.ms));
  const bars = rows.flatMap(({ engine, ms, quality }, i) => {
    const y = 8 + i * BAR_PITCH;
    const baseline = y + BAR_HEIGHT - 2;
    const width = Math.max(1, Math.round((LONGEST_BAR * ms) / slowest));
    const colour = engine === 'cairn' ? CAIRN_COLOUR : PEER_COLOUR;
    const paint = quality.collapsed ? `fill="none" stroke="${colour}"` : `fill="${colour}"`;
    return [
      text(0, baseline, capitalise(engine)),
      `<rect x="${NAME_WIDTH}" y="${y}" width="${width}" height="${BAR_HEIGHT}" ${paint}/>`,
      text(NAME_WIDTH + width + 5, baseline, roundMs(ms), `fill="${NOTE_COLOUR}"`),
    ];
  });
  const ratio = cairn.toBestPeer ? `${cairn.toBestPeer.toFixed(2)} ×` : '';
  const x = MARGIN + (index % COLUMNS) * PANEL_WIDTH;
  const y = MARGIN + HEADER_HEIGHT + Math.floor(index / COLUMNS) * PANEL_HEIGHT + 12;
  return [
    `<g transform="translate(${x} ${y})">`,
    text(0, 0, title, 'font-weight="bold"'),
    text(PANEL_WIDTH - PANEL_GAP, 0, ratio, `text-anchor="end" font-weight="bold" fill="${CAIRN_COLOUR}"`),
    ...bars,
    '</g>',
  ];
}

/** @param {import('../results.js').Results} results */
export function drawChart(results) {
  const panels = contests(results);
  const width = 2 * MARGIN + COLUMNS * PANEL_WIDTH - PANEL_GAP;
  const height = MARGIN + HEADER_HEIGHT + Math.ceil(panels.length / COLUMNS) * PANEL_HEIGHT;
  const title = 'Milliseconds on one thread: shorter is faster';
  const note =
    "Each scene has its own scale. The ratio is Cairn's time over the best peer's. A hollow bar is a scene that collapsed.";
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1f2328">`,
    `<title>${title}</title>`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    text(MARGIN, MARGIN + 14, title, 'font-size="16" font-weight="bold"'),
    text(MARGIN, MARGIN + 33, note, `fill="${NOTE_COLOUR}"`),
    ...panels.flatMap(drawPanel),
    '</svg>\n',
  ].join('\n');
}
