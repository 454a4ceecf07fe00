// A toy battle under V8: 9 operators, 40 enemies, no digests.
// A fixed yardstick; do not tune it.
import fs from "fs";
const W = 11;
const H = 4;
const NOP = 9;
const NEN = 40;
const NBUF = 4;
const FP = 4096;
function isqrt(n) {
  var r = 0;
  var b = 1 << 30;
  while (b > n) {
    b >>= 2;
  }
  while (b !== 0) {
    if (n >= r + b) {
      n -= r + b;
      var r = (r >> 1) + b;
    } else {
      r >>= 1;
    }
    b >>= 2;
  }
  return r;
}
function damage(atk, dfn, res, arts) {
  if (arts !== 0) {
    var d = Math.floor((atk * (100 - res)) / 100) | 0;
  } else {
    var d = atk - dfn;
  }
  return Math.max(d, Math.floor((atk * 5) / 100) | 0);
}
function add_buff(s, i, kind, value, left) {
  for (var k = 0; k < NBUF; k++) {
    var b = s.buf[i * NBUF + k];
    if (b.left === 0 || b.kind === kind) {
      b.kind = kind;
      b.value = value;
      b.left = left;
      return;
    }
  }
}
function tick_buffs(s, i) {
  var o = s.ops[i];
  var atk = 1000;
  var aspd = 100;
  for (var k = 0; k < NBUF; k++) {
    var b = s.buf[i * NBUF + k];
    if (b.left > 0) {
      b.left -= 1;
      if (b.kind === 1) {
        atk += b.value;
      } else {
        if (b.kind === 2) {
          aspd += b.value;
        }
      }
    }
  }
  o.eatk = Math.floor((o.atk * atk) / 1000) | 0;
  o.easpd = aspd;
}
function release(s, j) {
  var e = s.en[j];
  if (e.blocker >= 0) {
    s.ops[e.blocker].blocked -= 1;
    e.blocker = -1;
  }
}
function hit_enemy(s, i, j, scale) {
  var o = s.ops[i];
  var e = s.en[j];
  var atk = Math.floor((o.eatk * scale) / 100) | 0;
  if (rand(s, 100) < 15) {
    var atk = Math.floor((atk * 3) / 2) | 0;
  }
  var d = damage(atk, e.dfn, e.res, o.arts);
  e.hp -= d;
  s.g[0].dealt += d;
  if (e.hp <= 0) {
    e.phase = 2;
    s.g[0].kills += 1;
    release(s, j);
  }
}
function hit_op(s, j, i) {
  var o = s.ops[i];
  var e = s.en[j];
  o.hp -= damage(e.atk, o.dfn, o.res, e.arts);
  if (o.hp <= 0) {
    o.alive = 0;
    o.redeploy = 450;
    for (var k = 0; k < NEN; k++) {
      if (s.en[k].blocker === i) {
        release(s, k);
      }
    }
  }
}
function pick_target(s, i) {
  var best = -1;
  var bd = 1 << 30;
  for (var j = 0; j < NEN; j++) {
    if (in_range(s, i, j)) {
      var e = s.en[j];
      var d = e.dist;
      if (e.blocker === i) {
        d -= 1 << 20;
      }
      if (d < bd) {
        var bd = d;
        var best = j;
      }
    }
  }
  return best;
}
function cast_skill(s, i) {
  var o = s.ops[i];
  o.sp = 0;
  if (o.skill === 0) {
    add_buff(s, i, 1, 600, 240);
    o.hp = Math.min(o.maxhp, o.hp + (Math.floor(o.maxhp / 4) | 0));
  } else {
    if (o.skill === 1) {
      for (var k = 0; k < NOP; k++) {
        add_buff(s, k, 2, 30, 150);
      }
    } else {
      for (var j = 0; j < NEN; j++) {
        if (in_range(s, i, j)) {
          s.en[j].slow = 90;
          hit_enemy(s, i, j, 180);
        }
      }
    }
  }
}
function tick_op(s, i) {
  var o = s.ops[i];
  if (o.alive === 0) {
    o.redeploy -= 1;
    if (o.redeploy === 0) {
      o.alive = 1;
      o.hp = o.maxhp;
    }
    return;
  }
  tick_buffs(s, i);
  if (o.sp < o.spcost) {
    o.sp += 1;
  }
  if (o.cd > 0) {
    o.cd -= o.easpd;
  }
  var j = pick_target(s, i);
  if (j >= 0) {
    if (o.sp >= o.spcost) {
      cast_skill(s, i);
    } else {
      if (o.cd <= 0) {
        hit_enemy(s, i, j, 100);
        o.cd += o.interval;
      }
    }
  }
}
function move(s, j) {
  var e = s.en[j];
  var n = s.tiles[(Math.floor(e.y / FP) | 0) * W + (Math.floor(e.x / FP) | 0)].nxt;
  if (n < 0) {
    e.phase = 3;
    s.g[0].leaks += 1;
    return;
  }
  var dx = (n % W) * FP + (Math.floor(FP / 2) | 0) - e.x;
  var dy = (Math.floor(n / W) | 0) * FP + (Math.floor(FP / 2) | 0) - e.y;
  var d = isqrt(dx * dx + dy * dy);
  var v = e.speed;
  if (e.slow > 0) {
    var v = Math.floor((v * 2) / 5) | 0;
  }
  if (d > 0) {
    e.x += Math.floor((dx * v) / d) | 0;
    e.y += Math.floor((dy * v) / d) | 0;
  }
  e.tile = (Math.floor(e.y / FP) | 0) * W + (Math.floor(e.x / FP) | 0);
  e.dist = s.tiles[n].dist + d;
}
function tick_enemy(s, j) {
  var e = s.en[j];
  if (e.phase === 0 && s.g[0].tick >= e.spawn) {
    e.phase = 1;
    e.x += rand(s, 1024) - 512;
  }
  if (e.phase !== 1) {
    return;
  }
  if (e.slow > 0) {
    e.slow -= 1;
  }
  if (e.cd > 0) {
    e.cd -= 1;
  }
  if (e.blocker < 0) {
    move(s, j);
    var i = s.tiles[e.tile].op;
    if (e.phase === 1 && i >= 0) {
      var o = s.ops[i];
      if (o.alive !== 0 && o.blocked < o.block) {
        o.blocked += 1;
        e.blocker = i;
      }
    }
  } else {
    if (e.cd === 0) {
      e.cd = e.interval;
      hit_op(s, j, e.blocker);
    }
  }
}
function tick(s) {
  for (var j = 0; j < NEN; j++) {
    tick_enemy(s, j);
  }
  for (var i = 0; i < NOP; i++) {
    tick_op(s, i);
  }
  s.g[0].tick += 1;
}
function rand(s, n) {
  const g = s.g[0];
  let x = g.rng | 0;
  x ^= x << 13;
  x ^= x >>> 17;
  x ^= x << 5;
  g.rng = x >>> 0;
  return ((x >>> 0) % n) | 0;
}
function in_range(s, i, j) {
  const e = s.en[j];
  if (e.phase !== 1) return false;
  const o = s.ops[i];
  return ((e.tile < 32 ? o.lo >> e.tile : o.hi >> (e.tile - 32)) & 1) === 1;
}
const d = JSON.parse(fs.readFileSync(new URL("./state.json", import.meta.url)));
const mk = () => ({
  g: d.g.map((v) => ({ rng: v[0], tick: v[1] | 0, kills: v[2] | 0, leaks: v[3] | 0, dealt: v[4] | 0 })),
  ops: d.ops.map((v) => ({
    mask: v[0],
    alive: v[1] | 0,
    tile: v[2] | 0,
    hp: v[3] | 0,
    maxhp: v[4] | 0,
    atk: v[5] | 0,
    dfn: v[6] | 0,
    res: v[7] | 0,
    arts: v[8] | 0,
    block: v[9] | 0,
    blocked: v[10] | 0,
    cd: v[11] | 0,
    interval: v[12] | 0,
    sp: v[13] | 0,
    spcost: v[14] | 0,
    skill: v[15] | 0,
    redeploy: v[16] | 0,
    eatk: v[17] | 0,
    easpd: v[18] | 0,
    lo: v[0] | 0,
    hi: (v[0] / 2 ** 32) | 0,
  })),
  en: d.en.map((v) => ({
    phase: v[0] | 0,
    spawn: v[1] | 0,
    x: v[2] | 0,
    y: v[3] | 0,
    hp: v[4] | 0,
    atk: v[5] | 0,
    dfn: v[6] | 0,
    res: v[7] | 0,
    arts: v[8] | 0,
    speed: v[9] | 0,
    cd: v[10] | 0,
    interval: v[11] | 0,
    blocker: v[12] | 0,
    dist: v[13] | 0,
    tile: v[14] | 0,
    slow: v[15] | 0,
  })),
  buf: d.buf.map((v) => ({ kind: v[0] | 0, value: v[1] | 0, left: v[2] | 0 })),
  tiles: d.tiles.map((v) => ({ nxt: v[0] | 0, dist: v[1] | 0, op: v[2] | 0 })),
});
const r = [];
let s;
for (let k = 0; k < 100; k++) {
  s = mk();
  const t = performance.now();
  for (let i = 0; i < 2700; i++) tick(s);
  r.push(performance.now() - t);
}
console.log(
  JSON.stringify({
    baseline: "light-sim",
    node: process.version,
    kills: s.g[0].kills,
    usPerTick: +((r.sort((a, b) => a - b)[50] * 1000) / 2700).toFixed(3),
  }),
);
