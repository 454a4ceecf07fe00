// Makes whole views from `m.delta` frames. See "Delta views" in docs/protocol.md.

/** A copy with the value at that path. What is unchanged is shared. @param {any} whole @param {readonly (string | number)[]} path @param {unknown} value @returns {any} */
function withValue(whole, [key, ...rest], value) {
  if (key === undefined) return value;
  const copy = Array.isArray(whole) ? [...whole] : { ...whole };
  copy[key] = withValue(whole[key], rest, value);
  return copy;
}

export class WholeViews {
  /** @type {Record<string, Wire.ServerMessage>} */
  #last = {};

  /** The view that a delta stands for; any other frame as it is. @param {Wire.ServerMessage} frame @returns {Wire.ServerMessage} */
  take(frame) {
    let whole = frame;
    if (frame.t === "m.delta") {
      whole = this.#last[frame.of];
      for (const [path, value] of frame.changes) whole = withValue(whole, path, value);
    }
    if (whole.t === "m.public" || whole.t === "m.private") this.#last[whole.t] = whole;
    return whole;
  }
}
