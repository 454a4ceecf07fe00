// A small line chart. It is drawn in pixels, so that its labels keep their size on any screen.
import { compact } from "../shared/format.js";
import { html, useLayoutEffect, useRef, useState } from "../vendor/preact.js";

/** @typedef {[x: number, y: number]} Point */
/** @typedef {{ name: string, colour: string, points: Point[], style?: "dots" | "rings" | "steps" }} Series */
/** @typedef {{ x: number, tone: string, label?: string }} Rule */

const EDGE = { left: 40, right: 16, top: 18, bottom: 22 };
const PIXELS_PER_MARK = { x: 48, y: 36 };

/** Round numbers from 0 that reach `top`, in about `count` steps. @param {number} top @param {number} count */
function marks(top, count) {
  const rough = Math.max(top / Math.max(count, 1), 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return Array.from({ length: Math.ceil(top / step) + 1 }, (_, index) => index * step);
}

/** @param {{ series: Series, at: (point: Point) => Point }} props */
function Line({ series: { name, colour, points, style }, at }) {
  const spots = points.map(at);
  const path = spots.map(([x, y], index) => (!index ? `M${x} ${y}` : style === "steps" ? `H${x}V${y}` : `L${x} ${y}`));
  return html`<g class="series ${style}" style=${{ color: colour }} data-series=${name}>
    ${style !== "rings" && html`<path d=${path.join("")} />`}
    ${style !== "steps" && spots.map(([x, y], index) =>
      html`<circle cx=${x} cy=${y} r=${style === "rings" ? 6 : 3}><title>${name}: ${points[index][1]}</title></circle>`)}
  </g>`;
}

/** @param {{ label: string, unit: string, series: Series[], rules?: Rule[], onPick?: (x: number) => void }} props */
export function Chart({ label, unit, series, rules = [], onPick }) {
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  const [[width, height], setSize] = useState([300, 100]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setSize([contentRect.width, contentRect.height]));
    observer.observe(/** @type {HTMLElement} */ (frame.current));
    return () => observer.disconnect();
  }, []);

  const points = series.flatMap((each) => each.points);
  const [across, up] = [width - EDGE.left - EDGE.right, height - EDGE.top - EDGE.bottom];
  const right = Math.max(1, ...points.map(([x]) => x), ...rules.map(({ x }) => x));
  const levels = marks(Math.max(1, ...points.map(([, y]) => y)), up / PIXELS_PER_MARK.y);
  const toX = (/** @type {number} */ x) => EDGE.left + (across * x) / right;
  const toY = (/** @type {number} */ y) => EDGE.top + up * (1 - Math.max(y, 0) / levels[levels.length - 1]);

  /** @param {MouseEvent} click */
  function pick({ clientX }) {
    const left = (frame.current?.getBoundingClientRect().left ?? 0) + EDGE.left;
    onPick?.(Math.round(right * Math.min(Math.max((clientX - left) / across, 0), 1)));
  }

  return html`<div class="chart ${onPick && "picks"}" ref=${frame}>
      <svg role="img" aria-label=${label} onClick=${pick}>
        ${levels.map((y) => html`<path class="level" d="M${EDGE.left} ${toY(y)}h${across}" />
          <text x=${EDGE.left - 8} y=${toY(y) + 4} text-anchor="end">${compact(y)}</text>`)}
        ${marks(right, across / PIXELS_PER_MARK.x).filter((x) => x <= right).map((x) =>
          html`<text x=${toX(x)} y=${height - 4} text-anchor="middle">${x || unit}</text>`)}
        ${rules.map(({ x, tone, label }) => html`<g class="rule ${tone}">
          <path d="M${toX(x)} ${label ? 2 : EDGE.top}V${EDGE.top + up}" />
          <text x=${toX(x) + (x > right / 2 ? -6 : 6)} y="11" text-anchor=${x > right / 2 ? "end" : "start"}>${label}</text>
        </g>`)}
        ${series.map((each) => html`<${Line} series=${each} at=${(/** @type {Point} */ [x, y]) => [toX(x), toY(y)]} />`)}
      </svg>
    </div>
    <ul class="row wrap chart-legend small">
      ${series.map(({ name, colour, style }) => html`<li><i class=${style} style=${{ color: colour }} /><bdi>${name}</bdi></li>`)}
    </ul>`;
}
