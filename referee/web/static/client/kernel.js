// Runs battles on a served kernel, by its layout alone. See docs/kernel-module.md.
import { bytesToHex, sha256 } from "./vendor/noble.js";
import { createXXHash3 } from "./vendor/xxhash.js";

export const TICKS_PER_SECOND = 30;
const AT_CHECKPOINT = 1;
const WORD = 8;

/** @typedef {object} Kernel
 * @property {WebAssembly.Module} module
 * @property {Wire.Layout} layout
 * @property {[module: string, layout: string]} files the SHA-256 of each
 * @property {(bytes: Uint8Array) => string} hash */

/** @param {Uint8Array<ArrayBuffer>} module @param {Uint8Array} layout the two files @returns {Promise<Kernel>} */
export async function kernelFrom(module, layout) {
  const hasher = await createXXHash3();
  return {
    module: await WebAssembly.compile(module),
    layout: JSON.parse(new TextDecoder().decode(layout)),
    files: [bytesToHex(sha256(module)), bytesToHex(sha256(layout))],
    hash: (bytes) => hasher.init().update(bytes).digest("hex"),
  };
}

/** @param {import("./http.js").Api} api @param {string} modulePath @param {string} layoutPath @param {string} [token] */
export const loadKernel = async (api, modulePath, layoutPath, token) =>
  kernelFrom(...(await Promise.all([api.bytes(modulePath, token), api.bytes(layoutPath, token)])));

/** The server's own kernels, each fetched once. A failed fetch is tried again. */
export class ServedKernels {
  /** @type {Map<string, Promise<Kernel>>} */
  #loading = new Map();
  /** @type {Map<string, Promise<Kernel>>} */
  #loaded = new Map();
  #api;

  /** @param {import("./http.js").Api} api */
  constructor(api) {
    this.#api = api;
  }

  /** @param {string} simId */
  get(simId) {
    const kernel = this.#loading.get(simId) ?? loadKernel(this.#api, `/sim/${simId}.wasm`, `/sim/${simId}.json`);
    this.#loading.set(simId, kernel);
    kernel.then(() => this.#loaded.set(simId, kernel), () => this.#loading.delete(simId));
    return kernel;
  }

  /** After a lost connection, since a fetch that went the same way may never be answered. */
  forgetUnfinished() {
    this.#loading = new Map(this.#loaded);
  }
}

/** @param {Uint8Array<ArrayBuffer>} bytes @param {CompressionStream | DecompressionStream} stream */
const through = async (bytes, stream) =>
  new Uint8Array(await new Response(new Blob([bytes]).stream().pipeThrough(stream)).arrayBuffer());

/** Bytes travel so in JSON. @param {string} text */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/** From base64 of a zlib stream. @param {string} state */
export const expand = (state) => through(fromBase64(state), new DecompressionStream("deflate"));

/** To base64 of a zlib stream. @param {Uint8Array<ArrayBuffer>} bytes */
export const compress = async (bytes) =>
  btoa(
    Array.from(await through(bytes, new CompressionStream("deflate")), (byte) => String.fromCharCode(byte)).join(""),
  );

export class Battle {
  #kernel;
  #record;
  #exports;
  #view;
  #buffer;
  #eventsRead = 0;

  /** @param {Kernel} kernel @param {Uint8Array} record the starting record, expanded */
  constructor(kernel, record) {
    const { memoryPages, stateAddress, stateSize } = kernel.layout;
    const memory = new WebAssembly.Memory({ initial: memoryPages });
    const stack = new WebAssembly.Global({ value: "i32", mutable: true }, stateAddress);
    const instance = new WebAssembly.Instance(kernel.module, {
      env: { __linear_memory: memory, __stack_pointer: stack },
    });
    this.#exports = /** @type {Record<string, (state: number, argument: number) => number>} */ (instance.exports);
    this.#kernel = kernel;
    this.#record = record;
    this.#view = new DataView(memory.buffer);
    this.#buffer = new Uint8Array(memory.buffer, stateAddress + stateSize);
    this.layout = kernel.layout;
    /** The latest checkpoint. */
    this.checkpoint = this.#begin();
  }

  /** @returns {number} */
  get tick() {
    return this.#field("Report", "tick", this.#address("report"));
  }

  get finished() {
    return this.#field("Report", "ending", this.#address("report")) !== 0;
  }

  restart() {
    this.checkpoint = this.#begin();
  }

  /** Pauses at `tick`, or at the end if that comes first. It never goes back. @param {number} tick */
  runTo(tick) {
    while (tick > this.tick && this.#call("step", tick) & AT_CHECKPOINT) this.#chain();
  }

  /** Ends the battle at `tick`, unless it ends sooner by itself. @param {number} tick */
  cutAt(tick) {
    if (this.tick > tick) this.restart();
    this.runTo(tick);
    if (this.tick !== this.checkpoint.report.tick) this.#chain();
    this.#call("cut");
    this.checkpoint = { digest: this.checkpoint.digest, report: this.report() };
  }

  /** @returns {Wire.BattleResult} */
  report() {
    return this.#read("Report", this.#address("report"));
  }

  /** @returns {Wire.Scene} */
  scene() {
    this.#call("draw");
    return this.#read("Scene", this.#address("scene"));
  }

  /** One part of the starting record, such as its tiles. @param {string} name */
  fixed(name) {
    return this.#field("Fixed", name, this.#address("fixed"));
  }

  /** The newest of those that came since the last call. @param {number} most @returns {Wire.Event[]} */
  events(most) {
    const view = this.#address("view");
    const written = this.#field("View", "eventsWritten", view);
    const { offset, type, capacity = 1 } = this.#describe("View", "events");
    const first = Math.max(this.#eventsRead, written - Math.min(most, capacity));
    this.#eventsRead = written;
    const row = (/** @type {number} */ number) => view + offset + WORD + (number % capacity) * this.#sizeOf(type);
    return Array.from({ length: written - first }, (_, index) => this.#read(type, row(first + index)));
  }

  liveState() {
    return this.#buffer.slice(WORD, this.#call("capture"));
  }

  #begin() {
    this.#buffer.set(this.#record);
    this.#call("begin", this.#record.length);
    this.#eventsRead = 0;
    return { digest: this.#kernel.hash(this.#record), report: this.report() };
  }

  #chain() {
    const frame = this.#buffer.subarray(0, this.#call("capture"));
    this.#view.setBigUint64(frame.byteOffset, BigInt(`0x${this.checkpoint.digest}`), true);
    this.checkpoint = { digest: this.#kernel.hash(frame), report: this.report() };
  }

  /** @param {string} name */
  #call(name, argument = 0) {
    const answer = this.#exports[name](this.layout.stateAddress, argument);
    if (answer < 0) throw new Error(`the kernel failed in ${name}`);
    return answer;
  }

  /** @param {string} part */
  #address(part) {
    return this.layout.stateAddress + this.layout.offsets[part];
  }

  /** @param {string} type */
  #sizeOf(type) {
    return type === "int" ? WORD : this.layout.records[type].size;
  }

  /** @param {string} record @param {string} name */
  #describe(record, name) {
    const field = this.layout.records[record].fields.find((each) => each.name === name);
    if (!field) throw new Error(`the kernel's ${record} has no field ${name}`);
    return field;
  }

  /** @param {string} record @param {string} name @param {number} at */
  #field(record, name, at) {
    return this.#readField(this.#describe(record, name), at);
  }

  /** @param {string} type @param {number} at @returns {any} */
  #read(type, at) {
    if (type === "int") return this.#view.getInt32(at + 4, true) * 2 ** 32 + this.#view.getUint32(at, true);
    /** @type {Record<string, unknown>} */
    const record = {};
    for (const field of this.layout.records[type].fields) record[field.name] = this.#readField(field, at);
    return record;
  }

  /** @param {Wire.Field} field @param {number} at where its record starts @returns {any} */
  #readField({ type, offset, sequence, capacity = 1 }, at) {
    if (!sequence) return this.#read(type, at + offset);
    const isTable = sequence === "table";
    const length = isTable ? Math.min(this.#read("int", at + offset), capacity) : capacity;
    const [first, size] = [at + offset + (isTable ? WORD : 0), this.#sizeOf(type)];
    return Array.from({ length }, (_, index) => this.#read(type, first + index * size));
  }
}
