// Our icons and colours. Paths are drawn in a 24 by 24 box, as SVG on the page and as Path2D on a canvas.

/** Outlines. @type {Record<string, string>} */
export const ICONS = {
  vanguard: "M6 21V3M6 4h13l-3.5 4.5L19 13H6",
  guard: "M20 4v4.5L11 17l-4-4 8.5-9zM5 11l8 8M8.5 15.5L4 20",
  defender: "M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM12 7v10",
  sniper: "M12 5a7 7 0 100 14 7 7 0 000-14zM12 2v6M12 16v6M2 12h6M16 12h6",
  caster: "M13 2L5 14h6l-1 8 9-13h-6z",
  medic: "M9 3h6v6h6v6h-6v6H9v-6H3V9h6z",
  supporter:
    "M12 10a2 2 0 100 4 2 2 0 000-4zM8 7.5a6 6 0 000 9M16 7.5a6 6 0 010 9M5 4.5a10.5 10.5 0 000 15M19 4.5a10.5 10.5 0 010 15",
  specialist: "M12 2l2.5 7.5L22 12l-7.5 2.5L12 22l-2.5-7.5L2 12l7.5-2.5z",
  summon: "M12 12c-3 0-6 4-6 6s3 2 6 1c3 1 6 1 6-1s-3-6-6-6zM4 9v2M9 4v3M15 4v3M20 9v2",
  equipment: "M7 4h10l4 6-9 11-9-11zM3 10h18M12 21L9 10l3-6 3 6z",
  consumable: "M9 3h6M10 3v6l-5 9a2 2 0 002 3h10a2 2 0 002-3l-5-9V3M7.5 15h9",
  art: "M7 3h12v14a4 4 0 01-4 4H5a2 2 0 01-2-2v-2h4zM11 8h4M11 12h4",
  heart: "M12 20S3 15 3 9a4.5 4.5 0 019-1.5A4.5 4.5 0 0121 9c0 6-9 11-9 11z",
  coin: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 8l3 4-3 4-3-4z",
  star: "M12 3l2.8 5.9 6.2.8-4.6 4.4 1.2 6.4-5.6-3.1-5.6 3.1 1.2-6.4L3 9.7l6.2-.8z",
  layers: "M12 4l9 5-9 5-9-5zM3 14.5l9 5 9-5",
  keep: "M5 4h3v3h2.5V4h3v3H16V4h3v9c0 4-3.5 6.5-7 8-3.5-1.5-7-4-7-8z",
  clock: "M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3 2",
  refresh: "M20 12a8 8 0 11-2.5-5.8L20 9M20 4v5h-5",
  freeze: "M12 2v20M3.5 7l17 10M20.5 7l-17 10M9 4l3 2 3-2M9 20l3-2 3 2",
  check: "M4 13l5 5L20 7",
  close: "M6 6l12 12M18 6L6 18",
  menu: "M4 6h16M4 12h16M4 18h16",
  chat: "M4 5h16v11h-9l-5 4v-4H4z",
  eye: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z",
  bot: "M5 8h14v11H5zM12 8V4M9 12.5v2M15 12.5v2",
  person: "M12 4a4 4 0 100 8 4 4 0 000-8zM4 21c1-7 15-7 16 0",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  up: "M5 15l7-7 7 7",
  down: "M5 9l7 7 7-7",
  left: "M15 5l-7 7 7 7",
  right: "M9 5l7 7-7 7",
};

/** @type {Record<string, string>} */
export const ROLE_COLOURS = {
  vanguard: "#ffd27a",
  guard: "#ff9d7a",
  defender: "#8fc2ff",
  sniper: "#b5e878",
  caster: "#d2a6ff",
  medic: "#7df0c8",
  supporter: "#ffa9d9",
  specialist: "#7fe3f5",
  summon: "#d9cdb4",
  equipment: "#b9c9ff",
  consumable: "#9fe8b0",
  art: "#ffc9a0",
};

const TIER_COLOURS = ["#8d9bb0", "#58c27d", "#4aa5f5", "#b27cf7", "#f5b942", "#ff6f5c"];
/** @param {number} tier */
export const tierColour = (tier) => TIER_COLOURS[Math.min(Math.max(tier, 1), TIER_COLOURS.length) - 1];

/** Filled bodies. @type {Record<Wire.EnemyType | "LEADER", { name: string, colour: string, body: string }>} */
export const ENEMY_LOOKS = {
  SPECIAL: { name: "Raiders", colour: "#f2695f", body: "M3 2l5 4h8l5-4v11c0 5-4 9-9 9s-9-4-9-9z" },
  FLY: { name: "Flyers", colour: "#ffab52", body: "M0 4l8 3 4-2 4 2 8-3-2 9-5 2-5 6-5-6-5-2z" },
  TIMES: { name: "Hit counters", colour: "#e6d36a", body: "M7 3h10l6 9-6 9H7l-6-9z" },
  ELEMENT: { name: "Elementals", colour: "#ff7fc0", body: "M12 0l4 6 3-3 2 10c0 6-4 9-9 9s-9-3-9-9L5 3l3 3z" },
  DOT: { name: "Poisoners", colour: "#a3d94f", body: "M12 1c4 5 9 8 9 13s-4 8-9 8-9-3-9-8 5-8 9-13z" },
  INVISIBLE: { name: "Stalkers", colour: "#b9a8f5", body: "M3 11a9 9 0 0118 0v12l-4.5-4-4.5 4-4.5-4L3 23z" },
  REFLECTION: { name: "Mirrors", colour: "#7fdbe8", body: "M12 0l11 12-11 12L1 12z" },
  LEADER: { name: "Leader", colour: "#ff4d6d", body: "M1 2l6 4 5-6 5 6 6-4-2 14-5 7H8l-5-7z" },
};
export const ENEMY_EYES = "M6.5 10l4.5 2.2v2.3l-4-1zM17.5 10L13 12.2v2.3l4-1z";

/** @param {Pick<Wire.Enemy, "type" | "rank"> | undefined} enemy */
export const enemyLook = (enemy) => ENEMY_LOOKS[enemy?.rank === "leader" ? "LEADER" : (enemy?.type ?? "SPECIAL")];
