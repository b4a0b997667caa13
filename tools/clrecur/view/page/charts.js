// What is drawn in SVG: axes, signals, the strip of windows and histograms. Lengths are CSS pixels.

/** The room around the cells. */
export const MARGIN = {
  left: 44,
  right: 60,
  top: 56,
  bottom: 38
};

/** A number with the digits that are worth reading. */
export function shown(value) {
  if (value === null || value === undefined) return 'undefined';
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(5)));
}

function element(tag, attributes, ...children) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const label = (x, y, text, anchor = 'middle', more = {}) =>
    element('text', {x, y, 'text-anchor': anchor, ...more}, text);

function rangeOf(values) {
  const range = [Infinity, -Infinity];
  for (const value of values) {
    if (value !== null) range.splice(0, 2, Math.min(range[0], value), Math.max(range[1], value));
  }
  return range;
}

/** Maps a range onto the stretch from `from` to `to`. */
function scale([low, high], from, to) {
  return value => from + (to - from) * (high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5);
}

/** A line through each part's lowest and highest value, which breaks where they are missing. */
function trace({low, high}, xOf, yOf, name) {
  const steps = low.map((value, k) => {
    if (value === null) return '';
    const x = xOf(k).toFixed(1);
    return `${(low[k - 1] ?? null) === null ? 'M' : 'L'}${x} ${yOf(value).toFixed(1)}V${
        yOf(high[k]).toFixed(1)}`;
  });
  return element('path', {d: steps.join(''), class: name});
}

/** Each channel of some signals in a lane of its own. */
function lanes(signals, xOf, depth, names) {
  return signals[0].lanes.flatMap((_, lane, {length}) => {
    const range = rangeOf(signals.flatMap(({lanes}) => [...lanes[lane].low, ...lanes[lane].high]));
    const yOf = scale(range, (lane + 1) * depth / length - 2, lane * depth / length + 2);
    return signals.map((signal, k) => {
      const cells = signal.count / signal.lanes[lane].low.length;
      return trace(signal.lanes[lane], part => xOf((part + 0.5) * cells, signal), yOf, names[k]);
    });
  });
}

/** The axes, the signals, the selection and the mark of the keyboard, around the cells. */
export function drawFrame(svg, camera, signals, selection, mark) {
  const ratio = window.devicePixelRatio;
  const [width, height] = [camera.width / ratio, camera.height / ratio];
  const xOf = i => camera.x(i) / ratio;
  const upward = j => camera.y(j) / ratio;
  const [left, right] = [Math.max(xOf(0), 0), Math.min(xOf(camera.rows), width)];
  const [low, high] = [Math.max(upward(0), 0), Math.min(upward(camera.columns), height)];
  const parts = [element(
      'rect', {x: left - 0.5, y: height - high - 0.5, width: right - left + 1, height: high - low + 1})];

  // Each axis is drawn as if it ran to the right, and the second is then turned.
  const side = (signal, placeOf, from, to, {edge, outward, signalAt, transform, name}) => {
    const ticks = signal.ticks.map((sample, k) => [placeOf(sample + 0.5), signal.labels[k]])
                      .filter(([x]) => x >= from && x <= to);
    const depth = MARGIN.top - 8;
    return element(
        'g', {transform}, element('path', {d: ticks.map(([x]) => `M${x} ${edge}v${4 * outward}`).join('')}),
        // Where the axes meet, there is room for one label.
        ...ticks.filter(([x, text]) => outward > 0 || x - from > 3 * text.length)
            .map(([x, text]) => label(x, edge + 4 + 12 * outward, text)),
        label((from + to) / 2, edge + 4 + 28 * outward, signal.title),
        element(
            'svg', {x: from, y: signalAt, width: to - from, height: depth},
            ...lanes([signal], sample => placeOf(signal.first + sample) - from, depth, [name])));
  };
  if (signals) {
    parts.push(side(signals.i, xOf, left, right, {
      edge: height - low,
      outward: 1,
      signalAt: height - high - MARGIN.top + 4,
      transform: '',
      name: 'first'
    }));
    parts.push(side(signals.j, upward, low, high, {
      edge: left,
      outward: -1,
      signalAt: right + 4,
      transform: `translate(0 ${height}) rotate(-90)`,
      name: 'second'
    }));
  }

  const marks = [];
  if (selection) {
    const {i, rows, j, columns} = selection;
    const within = place => Math.min(Math.max(place, -9), Math.max(width, height) + 9);
    const [x, y] = [within(xOf(i)), within(height - upward(j + columns))];
    marks.push(element(
        'rect',
        {x, y, width: within(xOf(i + rows)) - x, height: within(height - upward(j)) - y, class: 'chosen'}));
  }
  if (mark)
    marks.push(element(
        'path',
        {d: `M${xOf(mark.i + 0.5) - 9} ${height - upward(mark.j + 0.5)}h18m-9 -9v18`, class: 'second'}));
  parts.push(element('svg', {width, height}, ...marks));
  svg.replaceChildren(element('g', {transform: `translate(${MARGIN.left} ${MARGIN.top})`}, ...parts));
}

/** The signal from the pointer's two times on, with a frame around a vector's samples. */
export function drawStretches(svg, cell, reach) {
  const xOf = scale([0, Math.max(cell.i.count, cell.j.count)], 2, svg.clientWidth - 2);
  svg.replaceChildren(
      element('rect', {x: xOf(0), width: xOf(reach + 1) - xOf(0), height: svg.clientHeight, class: 'shown'}),
      ...lanes([cell.i, cell.j], xOf, svg.clientHeight, ['first', 'second']));
}

/** A measure in the windows of the whole series, with the part that is in view and the chosen window. */
export function drawStrip(svg, rows, region, windows, name, chosen) {
  const [xOf, height] = [scale([0, rows], 0, svg.clientWidth), svg.clientHeight];
  const band = (i, count, kind) =>
      element('rect', {x: xOf(i), width: Math.max(xOf(count), 2), height, class: kind});
  svg.replaceChildren(band(region.i, region.rows, 'shown'));
  const values = windows?.measures[name];
  if (!values) return;
  const range = rangeOf(values);
  svg.append(trace(
      {low: values, high: values}, k => xOf(k * windows.step + windows.vectors / 2),
      scale(range, height - 5, 5), ''));
  if (chosen !== null) svg.append(band(chosen * windows.step, windows.vectors, 'chosen'));
  if (range[0] <= range[1])
    svg.append(label(3, 11, shown(range[1]), 'start'), label(3, height - 3, shown(range[0]), 'start'));
}

/** The number of lines against their length, on logarithmic axes. */
export function drawHistograms(svg, histograms) {
  const [width, height] = [svg.clientWidth, svg.clientHeight];
  const kinds = [['diagonal', 'first'], ['vertical', 'second']].map(
      ([name, colour]) => ({name, colour, lines: Object.entries(histograms[name] ?? {})}));
  const [longest, most] =
      [0, 1].map(k => rangeOf([1, ...kinds.flatMap(({lines}) => lines.map(line => Number(line[k])))])[1]);
  const xOf = scale([0, Math.log(longest)], 8, width - 8);
  const yOf = scale([0, Math.log(most)], height - 20, 20);
  svg.replaceChildren(
      label(4, 12, `${most} lines`, 'start'), label(4, height - 4, '1', 'start'),
      label(width / 2, height - 4, 'length (log scales)'),
      label(width - 4, height - 4, String(longest), 'end'));
  kinds.forEach(({name, colour, lines}, k) => {
    const dots = lines.map(([length, count]) => `M${xOf(Math.log(length))} ${yOf(Math.log(count))}h0`);
    svg.append(
        element('path', {d: dots.join(''), class: `dots ${colour}`}),
        label(width - 4, 12 + 13 * k, name, 'end', {class: colour}));
  });
}
