// What the pointer, the keyboard and the controls do.

import {between} from './camera.js';
import {part, say} from './panels.js';
import {ask} from './server.js';
import {report, Viewer} from './viewer.js';

const viewer = new Viewer();

/** Until there is a plot, there is nothing to act on. */
function on(id, type, act) {
  part(id).addEventListener(type, async event => {
    try {
      if (viewer.camera) await act(event, viewer.camera);
    } catch (error) {
      report(error);
    }
  }, {passive: false});
}

function pixelOf(event) {
  const box = part('cells').getBoundingClientRect();
  return [event.clientX - box.left, box.bottom - event.clientY].map(
      length => length * window.devicePixelRatio);
}

function zoom(steps, ...pixel) {
  viewer.camera.zoom(steps, ...pixel);
  viewer.moved();
}

let drag = null;
on('stage', 'pointerdown', (event, camera) => {
  if (event.button !== 0) return;
  const [x, y] = pixelOf(event);
  const [isAbove, isBeside] =
      [camera.j(y) > camera.columns || y > camera.height, camera.i(x) > camera.rows || x > camera.width];
  drag =
      {x, y, start: camera.cellAt(x, y), selects: event.shiftKey || isAbove || isBeside, isAbove, isBeside};
  part('stage').setPointerCapture(event.pointerId);
});
on('stage', 'pointermove', (event, camera) => {
  const [x, y] = pixelOf(event);
  const cell = camera.cellAt(x, y);
  if (!drag) return viewer.point(cell);
  drag.hasMoved = true;
  if (drag.selects) {
    const {i, rows, j, columns} = between(drag.start, cell);
    if (drag.isAbove) return viewer.outline({i, rows, j: i, columns: rows});
    return viewer.outline(drag.isBeside ? {i: j, rows: columns, j, columns} : {i, rows, j, columns});
  }
  camera.pan(drag.x - x, drag.y - y);
  Object.assign(drag, {x, y});
  viewer.moved();
});
for (const type of ['pointerup', 'pointercancel']) {
  on('stage', type, () => {
    if (drag?.selects && drag.hasMoved) viewer.select(viewer.selection);
    drag = null;
  });
}
on('stage', 'dblclick', event => zoom(event.shiftKey ? -1 : 1, ...pixelOf(event)));

// A touchpad sends many small turns.
let turned = 0;
on('stage', 'wheel', event => {
  event.preventDefault();
  turned += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 40 * event.deltaY;
  if (Math.abs(turned) < 50) return;
  zoom(-Math.sign(turned), ...pixelOf(event));
  turned = 0;
});

on('cells', 'keydown', (event, camera) => {
  // With Shift, a step is a cell or a pixel.
  const step = event.shiftKey ? Math.max(1 / camera.cells, 1) : Math.min(camera.width, camera.height) / 8;
  const act = {
    ArrowLeft: () => camera.pan(-step, 0),
    ArrowRight: () => camera.pan(step, 0),
    ArrowDown: () => camera.pan(0, -step),
    ArrowUp: () => camera.pan(0, step),
    '+': () => camera.zoom(1),
    '=': () => camera.zoom(1),
    '-': () => camera.zoom(-1),
    '0': () => camera.zoom(-Infinity),
    s: () => viewer.select(camera.region),
    S: () => viewer.select(camera.region),
    Escape: () => viewer.select(null),
  }[event.key];
  if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act();
  viewer.mark = camera.cellAt(camera.width / 2, camera.height / 2);
  viewer.moved();
  return viewer.point(viewer.mark);
});
for (const type of ['blur', 'pointermove']) {
  on('cells', type, () => {
    if (viewer.mark) viewer.redraw();
    viewer.mark = null;
  });
}
on('closer', 'click', () => zoom(1));
on('farther', 'click', () => zoom(-1));
on('whole', 'click', () => zoom(-Infinity));
on('select', 'click', (_, camera) => viewer.select(camera.region));

function chooseWindowAt(event) {
  const {windows, plot} = viewer.scene;
  const box = part('strip').getBoundingClientRect();
  if (windows)
    viewer.chooseWindow(
        ((event.clientX - box.left) / box.width * plot.rows - windows.vectors / 2) / windows.step);
}
on('strip', 'pointermove', chooseWindowAt);
on('strip', 'click', event => {
  chooseWindowAt(event);
  viewer.goToWindow();
});
on('strip', 'keydown', event => {
  const step = {ArrowLeft: -1, ArrowRight: 1}[event.key];
  if (step) viewer.chooseWindow((viewer.chosenWindow ?? -1) + step * (event.shiftKey ? 10 : 1));
  if (event.key === 'Enter') viewer.goToWindow();
});
on('measure', 'change', event => {
  viewer.measure = event.target.value;
  viewer.redraw();
});

part('controls').addEventListener('submit', event => event.preventDefault());
part('controls').addEventListener('input', ({target}) => target.dataset.isEdited = 'yes');
part('controls').addEventListener('focusout', ({target}) => delete target.dataset.isEdited);
// A message stays until the next thing that the user does.
for (const type of ['pointerdown', 'keydown']) window.addEventListener(type, () => say('message', ''), true);
part('controls').addEventListener('change', ({target}) => {
  delete target.dataset.isEdited;
  const kind = part('kind').value;
  if (target.id !== 'kind') return viewer.change(target.id === 'amount' ? kind : target.id, target.value);
  // A threshold starts at the one that was found.
  const found = viewer.scene?.plot.threshold_unit === 'absolute' ? viewer.scene.threshold : null;
  viewer.change(
      kind, String({rate: 0.05, neighbours: 10, threshold: Number((found || 0.1).toPrecision(4))}[kind]));
});

on('save', 'click', async (_, camera) => {
  const format = part('format').value;
  part('save').disabled = true;
  try {
    const {bytes} = await ask('figure', {...viewer.scene.controls, ...camera.region, format});
    const link = Object.assign(
        document.createElement('a'),
        {href: URL.createObjectURL(new Blob([bytes])), download: `plot.${format}`});
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  } finally {
    part('save').disabled = false;
  }
});
on('copy', 'click', async (_, camera) => {
  const {command} = await ask('command', {...viewer.scene.controls, ...camera.region});
  say('command', command);
  await navigator.clipboard.writeText(command).catch(
      () => say('message', 'The browser keeps the clipboard closed, so copy the command by hand.'));
});

new ResizeObserver(() => viewer.layOut()).observe(part('stage'));
matchMedia('(prefers-color-scheme: dark)')
    .addEventListener('change', () => viewer.camera && viewer.redraw(true));
window.addEventListener('hashchange', () => location.reload());
viewer.start();
