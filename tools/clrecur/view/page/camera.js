// Which cells are in view. A pixel here is one of the screen's own, with x along i and y upward along j.

const LARGEST_CELL = 64;
// A tile with fewer cells a side takes longer to ask for than to compute.
const QUICK_SPAN = 4096;

export class Camera {
  /**
   * At each level, a tile's pixel is a pixel of the screen or a block of whole ones, so none is resampled.
   */
  constructor(rows, columns, width, height) {
    Object.assign(this, {rows, columns, width, height, levels: [], level: 0});
    const pixels = Math.min(128 * Math.ceil(Math.min(width, height) / 1200), 512);
    const fitting = Math.max(rows / width, columns / height);
    for (let span = Math.ceil(fitting * pixels); span > pixels; span = Math.ceil(span / 2)) {
      this.levels.push({span: span < QUICK_SPAN ? 2 * span : span, cells: span / pixels});
    }
    let block = Math.max(1, Math.floor(1 / fitting));
    do {
      this.levels.push({span: 2 * pixels, cells: 1 / block});
      block *= 2;
    } while (block <= LARGEST_CELL * window.devicePixelRatio);
    this.moveTo(rows / 2, columns / 2, 0);
  }

  /** The cells along a side of a pixel. */
  get cells() {
    return this.levels[this.level].cells;
  }

  /** The cells along a side of a tile. */
  get span() {
    return this.levels[this.level].span;
  }

  moveTo(i, j, level = this.level) {
    this.level = Math.min(Math.max(level, 0), this.levels.length - 1);
    const origin = (centre, count, pixels) => {
      const spare = count / this.cells - pixels;
      const wanted = centre / this.cells - pixels / 2;
      return Math.round(spare <= 0 ? spare / 2 : Math.min(Math.max(wanted, 0), spare));
    };
    this.left = origin(i, this.rows, this.width);
    this.bottom = origin(j, this.columns, this.height);
  }

  /** The level whose pixels hold about so many cells. */
  levelFor(cells) {
    const errors = this.levels.map(level => Math.abs(Math.log(level.cells / cells)));
    return Math.max(errors.indexOf(Math.min(...errors)), 0);
  }

  show({i, rows, j, columns}) {
    const cells = Math.max(rows / this.width, columns / this.height);
    this.moveTo(i + rows / 2, j + columns / 2, this.levels.findLastIndex(level => level.cells >= cells));
  }

  pan(x, y) {
    this.moveTo(this.i(this.width / 2 + x), this.j(this.height / 2 + y));
  }

  /** The cell at (x, y) stays there. */
  zoom(steps, x = this.width / 2, y = this.height / 2) {
    const [i, j] = [this.i(x), this.j(y)];
    this.moveTo(i, j, this.level + steps);
    this.moveTo(i + (this.width / 2 - x) * this.cells, j + (this.height / 2 - y) * this.cells);
  }

  i(x) {
    return (this.left + x) * this.cells;
  }
  j(y) {
    return (this.bottom + y) * this.cells;
  }
  x(i) {
    return i / this.cells - this.left;
  }
  y(j) {
    return j / this.cells - this.bottom;
  }

  /** The cell at a pixel, or the nearest one. */
  cellAt(x, y) {
    const within = (place, count) => Math.min(Math.max(Math.floor(place), 0), count - 1);
    return {i: within(this.i(x), this.rows), j: within(this.j(y), this.columns)};
  }

  get region() {
    if (this.level === 0) return {i: 0, rows: this.rows, j: 0, columns: this.columns};
    return between(this.cellAt(0, 0), this.cellAt(this.width - 0.01, this.height - 0.01));
  }
}

/** The region with these two cells at its corners. */
export function between(one, other) {
  const [i, j] = [Math.min(one.i, other.i), Math.min(one.j, other.j)];
  return {i, rows: Math.abs(one.i - other.i) + 1, j, columns: Math.abs(one.j - other.j) + 1};
}
