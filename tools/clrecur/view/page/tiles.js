// The pictures of one plot: a coarse one of the whole, and exact tiles that are fetched as they come into
// view.

import {ask} from './server.js';

const KEPT_PIXELS = 2 ** 24;
const FETCHED_AT_ONCE = 3;
// Painting after each tile would take longer than the tiles do.
const PAINTING_PAUSE_MS = 250;

function pictureOf(answer) {
  const values = new Float32Array(new Float64Array(answer.bytes));
  return {...answer, bytes: null, values, stepI: answer.height, stepJ: 1};
}

function mirrored(tile) {
  return {
    i: tile.j,
    rows: tile.columns,
    width: tile.height,
    valid_rows: tile.valid_columns,
    stepI: tile.stepJ,
    j: tile.i,
    columns: tile.rows,
    height: tile.width,
    valid_columns: tile.valid_rows,
    stepJ: tile.stepI,
    values: tile.values,
  };
}

export class Tiles {
  hasFailed = false;
  #kept = new Map();  // those used longest ago come first
  #fetching = new Map();
  #wanted = [];
  #preview = null;
  #changedAt = 0;

  /** `changed` hears of new pictures, and `failed` of an error. */
  constructor(plot, controls, changed, failed) {
    Object.assign(this, {plot, controls, changed, failed});
  }

  async fetchPreview(signal) {
    const answer = await ask('preview', this.controls, signal);
    if (answer.width > 0) this.#preview = pictureOf(answer);
    this.changed();
  }

  /** Fetches what the camera sees, from the middle outward, and drops all other work. */
  follow(camera) {
    const {span, region} = camera;
    const pixels = cells => Math.max(1, Math.round(cells / Math.max(camera.cells, 1)));
    this.#changedAt = performance.now();
    this.hasFailed = false;
    const wanted = new Map();
    for (let x = region.i - region.i % span; x < region.i + region.rows; x += span) {
      for (let y = region.j - region.j % span; y < region.j + region.columns; y += span) {
        const [i, j] = this.plot.is_symmetric && x > y ? [y, x] : [x, y];
        const [rows, columns] = [Math.min(span, camera.rows - i), Math.min(span, camera.columns - j)];
        const query = {i, rows, j, columns, width: pixels(rows), height: pixels(columns)};
        const away =
            Math.hypot(camera.x(x + span / 2) - camera.width / 2, camera.y(y + span / 2) - camera.height / 2);
        wanted.set(Object.values(query).join(), {query, away});
      }
    }
    this.#wanted = [...wanted].sort((one, other) => one[1].away - other[1].away);
    for (const key of wanted.keys()) {
      const tile = this.#kept.get(key);
      if (this.#kept.delete(key)) this.#kept.set(key, tile);
    }
    this.#abortAllBut(wanted);
    this.#fetchMore();
  }

  stop() {
    this.#wanted = [];
    this.#abortAllBut(new Map());
  }

  /** The share of the view's tiles that have come. */
  get progress() {
    return this.#wanted.filter(([key]) => this.#kept.has(key)).length / Math.max(this.#wanted.length, 1);
  }

  /** What to draw, from the bottom up. Tiles of other levels stand in for those that have not come. */
  get layers() {
    const both = tiles =>
        tiles.flatMap(tile => this.plot.is_symmetric && tile.i !== tile.j ? [tile, mirrored(tile)] : [tile]);
    const exact = this.#wanted.map(([key]) => this.#kept.get(key)).filter(Boolean);
    if (this.progress === 1) return {coarse: [], exact: both(exact)};
    const others = [...this.#kept.values()].filter(tile => !exact.includes(tile));
    others.sort((one, other) => other.rows / other.width - one.rows / one.width);
    return {coarse: [this.#preview ?? [], both(others)].flat(), exact: both(exact)};
  }

  #abortAllBut(wanted) {
    for (const [key, controller] of this.#fetching) {
      if (wanted.has(key)) continue;
      controller.abort();
      this.#fetching.delete(key);
    }
  }

  #fetchMore() {
    for (const [key, {query}] of this.#wanted) {
      if (this.#fetching.size >= FETCHED_AT_ONCE) return;
      if (!this.#kept.has(key) && !this.#fetching.has(key)) this.#fetch(key, query);
    }
  }

  async #fetch(key, query) {
    const controller = new AbortController();
    this.#fetching.set(key, controller);
    try {
      this.#keep(key, pictureOf(await ask('tile', {...this.controls, ...query}, controller.signal)));
    } catch (error) {
      if (controller.signal.aborted) return;
      this.#fetching.delete(key);
      this.hasFailed = true;
      this.failed(error);
      return this.changed();
    }
    this.#fetching.delete(key);
    this.#fetchMore();
    if (this.progress < 1 && performance.now() < this.#changedAt + PAINTING_PAUSE_MS) return;
    this.#changedAt = performance.now();
    this.changed();
  }

  #keep(key, tile) {
    this.#kept.set(key, tile);
    let pixels = [...this.#kept.values()].reduce((sum, kept) => sum + kept.values.length, 0);
    for (const [oldest, {values}] of this.#kept) {
      if (pixels <= KEPT_PIXELS || this.#wanted.some(([wanted]) => wanted === oldest)) return;
      this.#kept.delete(oldest);
      pixels -= values.length;
    }
  }
}
