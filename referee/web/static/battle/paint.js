// Brushes for a context whose unit is one tile.

/** @type {Map<string, Path2D>} */
const paths = new Map(); // bounded by the art that we ship

/** @param {string} data */
export function pathOf(data) {
  const path = paths.get(data) ?? new Path2D(data);
  paths.set(data, path);
  return path;
}

/** @param {CanvasRenderingContext2D} context @param {number} x @param {number} y @param {number} width
 * @param {number} height @param {number} radius @param {string} fill */
export function roundBox(context, x, y, width, height, radius, fill) {
  context.beginPath();
  context.roundRect(x, y, width, height, radius);
  context.fillStyle = fill;
  context.fill();
}

/** Outlines the current path. @param {CanvasRenderingContext2D} context @param {string} colour @param {number} width */
export function outline(context, colour, width) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke();
}

/** Makes a circle the current path.
 * @param {CanvasRenderingContext2D} context @param {number} x @param {number} y @param {number} radius */
export function circle(context, x, y, radius, fill = "") {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  if (!fill) return;
  context.fillStyle = fill;
  context.fill();
}

/** Calls `paint` with the 24 by 24 box of our art centred on (x, y).
 * @param {CanvasRenderingContext2D} context @param {number} x @param {number} y @param {number} size
 * @param {number} angle @param {() => void} paint */
export function inBox(context, x, y, size, angle, paint) {
  context.save();
  context.translate(x, y);
  context.rotate(angle);
  context.scale(size / 24, size / 24);
  context.translate(-12, -12);
  paint();
  context.restore();
}

/** @param {CanvasRenderingContext2D} context @param {string} data @param {number} x @param {number} y
 * @param {number} size @param {string} colour */
export function paintIcon(context, data, x, y, size, colour, angle = 0) {
  inBox(context, x, y, size, angle, () => {
    context.strokeStyle = colour;
    context.lineWidth = 2;
    context.stroke(pathOf(data));
  });
}

/** @param {CanvasRenderingContext2D} context @param {number} x its middle @param {number} y @param {number} width
 * @param {number} share @param {string} colour */
export function paintBar(context, x, y, width, share, colour, height = 0.065) {
  roundBox(context, x - width / 2 - 0.012, y - 0.012, width + 0.024, height + 0.024, 0.03, "#05080dd0");
  if (share > 0) roundBox(context, x - width / 2, y, width * Math.min(share, 1), height, 0.02, colour);
}

/** Never smaller than can be read. @param {CanvasRenderingContext2D} context @param {string} text
 * @param {number} x @param {number} y @param {number} size @param {string} colour */
export function paintText(context, text, x, y, size, colour) {
  const transform = context.getTransform();
  const pixels = Math.round(Math.max(size * transform.a, 9 * Math.min(devicePixelRatio, 2)));
  const point = transform.transformPoint({ x, y });
  context.resetTransform();
  Object.assign(context, {
    textAlign: "center",
    textBaseline: "middle",
    font: `700 ${pixels}px system-ui, sans-serif`,
  });
  Object.assign(context, { strokeStyle: "#05080d", lineWidth: pixels / 4, fillStyle: colour });
  context.strokeText(text, point.x, point.y);
  context.fillText(text, point.x, point.y);
  context.setTransform(transform);
}
