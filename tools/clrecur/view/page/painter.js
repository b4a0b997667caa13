// Turns the pictures in view into the canvas' pixels.

const [EMPTY, COARSE, EXACT] = [0, 1, 2];

function colour(name) {
  const digits = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  return [1, 3, 5].map(place => parseInt(digits.slice(place, place + 2), 16));
}

const mixed = (one, other, share) => one.map((level, k) => level + (other[k] - level) * share);
const packed = ([red, green, blue]) =>
    255 << 24 | Math.round(blue) << 16 | Math.round(green) << 8 | Math.round(red);

/** For each pixel of the screen that a side of a picture covers, the picture's own. */
function placesOf(cellAt, from, to, screenPixels, first, cells, pixels) {
  const [begin, end] =
      [Math.max(Math.round(from), 0), Math.min(Math.max(Math.round(to), Math.round(from) + 1), screenPixels)];
  const place = pixel =>
      Math.min(Math.max(Math.floor((cellAt(pixel + 0.5) - first) / cells * pixels), 0), pixels - 1);
  return [begin, Int32Array.from({length: Math.max(end - begin, 0)}, (_, k) => place(begin + k))];
}

export class Painter {
  constructor(canvas, width, height) {
    Object.assign(canvas, {width, height});
    this.context = canvas.getContext('2d');
    this.image = this.context.createImageData(width, height);
    this.shares = new Float32Array(width * height);
    this.valid = new Float32Array(width * height);
    this.kinds = new Uint8Array(width * height);
  }

  /** Returns the share of recurrent cells that gets the full colour. */
  paint(camera, {coarse, exact}, givenTop) {
    this.kinds.fill(EMPTY);
    for (const picture of coarse) this.#lay(camera, picture, COARSE);
    for (const picture of exact) this.#lay(camera, picture, EXACT);
    const top = givenTop ?? (camera.cells > 1 ? this.#fullShare() : 1);
    const [paper, missing] = [colour('paper'), colour('missing')];
    const inks = [paper, colour('coarse'), colour('ink')];
    const tables =
        inks.map(ink => Int32Array.from({length: 256}, (_, level) => packed(mixed(paper, ink, level / 255))));
    const pixels = new Int32Array(this.image.data.buffer);
    const {shares, valid, kinds} = this;
    const allMissing = packed(missing);
    for (let k = 0; k < pixels.length; ++k) {
      const level = Math.min(shares[k] / top, 1);
      if (kinds[k] === EMPTY || valid[k] === 1) {
        pixels[k] = tables[kinds[k]][255 * level + 0.5 | 0];
      } else {
        pixels[k] = valid[k] === 0 ? allMissing :
                                     packed(mixed(missing, mixed(paper, inks[kinds[k]], level), valid[k]));
      }
    }
    this.context.putImageData(this.image, 0, 0);
    return top;
  }

  #lay(camera, picture, kind) {
    const {i, rows, j, columns, values, stepI, stepJ} = picture;
    const [left, across] =
        placesOf(x => camera.i(x), camera.x(i), camera.x(i + rows), camera.width, i, rows, picture.width);
    if (across.length === 0) return;
    const [bottom, upward] = placesOf(
        y => camera.j(y), camera.y(j), camera.y(j + columns), camera.height, j, columns, picture.height);
    const validAcross = Float32Array.from(across, place => picture.valid_rows[place] ?? 1);
    const {shares, valid, kinds} = this;
    const isWhole = picture.valid_rows.length + picture.valid_columns.length === 0;
    const offsets = across.map(place => place * stepI);
    const count = offsets.length;
    for (let y = 0; y < upward.length; ++y) {
      const start = (camera.height - 1 - bottom - y) * camera.width + left;
      const line = upward[y] * stepJ;
      kinds.fill(kind, start, start + count);
      valid.fill(1, start, start + count);
      for (let x = 0; x < count; ++x) shares[start + x] = values[line + offsets[x]];
      for (let x = 0; !isWhole && x < count; ++x) {
        const share = valid[start + x] = validAcross[x] * (picture.valid_columns[upward[y]] ?? 1);
        shares[start + x] = share > 0 ? shares[start + x] / share : 0;
      }
    }
  }

  // As in figures, a pale view is darkened, but on the whole to no more than a third of the full colour.
  #fullShare() {
    const drawn = [];
    for (let k = 0; k < this.kinds.length; k += 61) {
      if (this.kinds[k] !== EMPTY) drawn.push(this.shares[k]);
    }
    const positive = Float32Array.from(drawn.filter(share => share > 0)).sort();
    const mean = positive.reduce((sum, share) => sum + share, 0) / drawn.length;
    const share = Math.max(positive[Math.round(0.99 * (positive.length - 1))], 3 * mean);
    return share < 0.7 ? Number(share.toPrecision(2)) : 1;
  }
}
