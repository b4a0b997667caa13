// The state of the page, and the work that follows from it.

import {Camera} from './camera.js';
import {drawFrame, drawStrip, MARGIN, shown} from './charts.js';
import {Painter} from './painter.js';
import {NEIGHBOURHOODS, part, say, showCell, showChannels, showPlot, showSelection, thresholdText} from './panels.js';
import {ask, Latest, oneAtATime} from './server.js';
import {Tiles} from './tiles.js';

const CONTROLS = ['column', 'dim', 'delay', 'metric', 'theiler', ...NEIGHBOURHOODS];
const CELLS_WORTH_A_PREVIEW = 1e8;

export function report(error) {
  if (error.name !== 'AbortError') say('message', error.message);
}

export class Viewer {
  /** The plot on show: its `controls`, `plot` and `tiles`, and as they come its `threshold` and `windows`. */
  scene = null;
  camera = null;
  selection = null;
  mark = null;
  chosenWindow = null;
  measure = 'DET';

  #lastGood = null;
  #pending = null;  // the controls of a change that is under way
  #signals = null;
  #channels = null;
  #painter = null;
  #frameRequest = 0;
  #areCellsStale = true;
  #addressTimer = 0;
  #changing = new Latest();
  #measuring = new Latest();
  #windowing = new Latest();

  /** Takes the state from the address. */
  async start() {
    const state = new URLSearchParams(location.hash.slice(1));
    const numbers = name => {
      const values = state.get(name)?.split(',').map(Number);
      return values?.every(Number.isFinite) ? values : [];
    };
    this.measure = state.get('measure') ?? this.measure;
    const place = () => {
      const [i, j, cells] = numbers('at');
      if (cells > 0) this.camera.moveTo(i, j, this.camera.levelFor(cells));
      if (!state.has('at') && this.scene.plot.zoom) this.camera.show(this.scene.plot.zoom);
      const selected = numbers('selection');
      if (selected.length === 4)
        this.selection = {i: selected[0], rows: selected[1], j: selected[2], columns: selected[3]};
    };
    const controls = Object.fromEntries([...state].filter(([name]) => CONTROLS.includes(name)));
    await this.#open(controls, place);
    if (!this.#lastGood && Object.keys(controls).length > 0) await this.#open({}, place);
  }

  /** Changes one control. A value that fails leaves the last good view. */
  async change(name, value) {
    const controls = {...this.#pending ?? this.scene?.controls};
    if (NEIGHBOURHOODS.includes(name)) NEIGHBOURHOODS.forEach(other => delete controls[other]);
    controls[name] = value.trim();
    say('message', '');
    await this.#open(controls);
  }

  async #open(controls, place) {
    const signal = this.#changing.renew();
    this.scene?.tiles.stop();
    this.#windowing.renew();
    this.#measuring.renew();
    this.#pending = controls;
    if (this.selection) showSelection(null, 'Measuring…');
    this.#setStatus('waiting', 'Preparing…');
    try {
      const plot = await ask('plot', controls, signal);
      const scene = {controls, plot, tiles: new Tiles(plot, controls, () => this.redraw(true), report)};
      this.#show(scene, place);
      // The exact plot has the last word on errors.
      if (plot.rows * plot.columns > CELLS_WORTH_A_PREVIEW)
        await scene.tiles.fetchPreview(signal).catch(() => {});
      Object.assign(scene, await ask('threshold', controls, signal));
      this.#lastGood = scene;
      this.#pending = null;
    } catch (error) {
      if (signal.aborted) return;
      report(error);
      this.#pending = null;
      if (!this.#lastGood) {
        this.#setStatus('failed', 'There is no plot');
        return say('window', '');
      }
      this.#show(this.#lastGood);
    }
    this.select(this.selection);
    this.moved();
  }

  #show(scene, place) {
    this.scene?.tiles.stop();
    this.scene = scene;
    showPlot(scene.plot);
    showChannels(scene.plot, this.#channels ?? []);
    this.chosenWindow = null;
    this.layOut(place);
  }

  /** Fits the cells into the page, and keeps the place in view. */
  layOut(place) {
    if (!this.scene) return;
    const [ratio, stage, canvas, before] =
        [window.devicePixelRatio, part('stage'), part('cells'), this.camera];
    const width = Math.floor(Math.max(stage.clientWidth - MARGIN.left - MARGIN.right, 50) * ratio);
    const height = Math.floor(Math.max(stage.clientHeight - MARGIN.top - MARGIN.bottom, 50) * ratio);
    Object.assign(canvas.style, {
      left: `${MARGIN.left}px`,
      top: `${MARGIN.top}px`,
      width: `${width / ratio}px`,
      height: `${height / ratio}px`
    });
    if (before?.width !== width || before?.height !== height)
      this.#painter = new Painter(canvas, width, height);
    this.camera = new Camera(this.scene.plot.rows, this.scene.plot.columns, width, height);
    if (before?.level > 0)
      this.camera.moveTo(
          before.i(before.width / 2), before.j(before.height / 2), this.camera.levelFor(before.cells));
    place?.();
    this.moved();
  }

  /** Follows a change of the camera. */
  moved() {
    if (this.scene === this.#lastGood && !this.#pending) this.scene.tiles.follow(this.camera);
    say('command', '');
    this.#fetchSignals().catch(report);
    this.redraw(true);
  }

  #fetchSignals = oneAtATime(async () => {
    const {region, cells} = this.camera;
    const pixels = count => Math.min(Math.ceil(count / cells / window.devicePixelRatio), 8192);
    const size = {width: pixels(region.rows), height: pixels(region.columns)};
    this.#signals = await ask('signals', {...this.scene.controls, ...region, ...size});
    this.redraw();
  });

  point = oneAtATime(async cell => {
    const {controls, plot} = this.scene;
    if (cell.i < plot.rows && cell.j < plot.columns)
      showCell(await ask('cell', {...controls, ...cell}), plot.reach);
  });

  /**
   * Only a cross plot has two stretches. Elsewhere, a selection is the square on the main diagonal that
   * holds the region.
   */
  outline(region) {
    const {rows, columns, is_cross} = this.scene.plot;
    let own = region;
    if (region && !is_cross) {
      const first = Math.min(region.i, region.j);
      const count = Math.max(region.i + region.rows, region.j + region.columns) - first;
      own = {i: first, rows: count, j: first, columns: count};
    }
    this.selection = own && own.i < rows && own.j < columns ?
        {...own, rows: Math.min(own.rows, rows - own.i), columns: Math.min(own.columns, columns - own.j)} :
        null;
    this.redraw();
  }

  async select(region) {
    this.outline(region);
    const signal = this.#measuring.renew();
    showSelection(null, this.selection ? 'Measuring…' : 'Select a stretch to see its measures.');
    if (!this.selection) return;
    try {
      showSelection(
          await ask('selection', {...this.scene.controls, ...this.selection}, signal), '',
          this.scene.plot.notes);
    } catch (error) {
      if (!signal.aborted) showSelection(null, error.message);
    }
  }

  chooseWindow(place) {
    const count = this.scene?.windows?.measures.RR.length;
    if (count) this.chosenWindow = Math.min(Math.max(Math.round(place), 0), count - 1);
    this.redraw();
  }

  goToWindow() {
    if (this.chosenWindow === null) return;
    const {step, vectors} = this.scene.windows;
    const region =
        {i: this.chosenWindow * step, rows: vectors, j: this.chosenWindow * step, columns: vectors};
    this.camera.show(region);
    this.select(region);
    this.moved();
  }

  // These wait for the first exact view, so that they do not slow it.
  async #fetchExtras(scene) {
    if (scene.windowsSignal?.aborted === false || scene.windows) return;
    const signal = scene.windowsSignal = this.#windowing.renew();
    if (!this.#channels) {
      this.#channels = [];
      ask('channels', scene.controls)
          .then(({channels}) => showChannels(this.scene.plot, this.#channels = channels), () => {});
    }
    try {
      scene.windows = await ask('windows', scene.controls, signal);
      const names = Object.keys(scene.windows.measures);
      if (!names.includes(this.measure)) this.measure = 'RR';
      part('measure').replaceChildren(
          ...names.map(name => new Option(name, name, false, name === this.measure)));
    } catch (error) {
      if (!signal.aborted) scene.windowsError = error.message;
    }
    this.redraw();
  }

  redraw(withCells = false) {
    this.#areCellsStale ||= withCells;
    this.#frameRequest ||= requestAnimationFrame(() => {
      this.#frameRequest = 0;
      if (this.#areCellsStale) this.#drawCells();
      this.#areCellsStale = false;
      drawFrame(part('frame'), this.camera, this.#signals, this.selection, this.mark);
      this.#drawWindows();
      // Browsers limit how often the address may change.
      clearTimeout(this.#addressTimer);
      this.#addressTimer = setTimeout(() => this.#writeAddress(), 50);
    });
    if (withCells && part('status').dataset.state === 'exact') part('status').dataset.state = 'drawing';
  }

  #drawCells() {
    const {tiles, plot, threshold, has_spread_ties} = this.scene;
    const {layers, progress} = tiles;
    const top = this.#painter.paint(this.camera, layers, plot.scale_max);
    const {cells} = this.camera;
    say('key',
        [
          thresholdText(threshold, has_spread_ties) +
              (typeof threshold === 'number' && plot.second && !plot.is_cross ? ' in the first series' : ''),
          cells > 1 ? `a pixel averages ${shown(Number(cells.toPrecision(3)))}² cells` : 'single cells',
          top < 1 && `full colour where ≥ ${shown(100 * top)}% recur`,
        ].filter(Boolean)
            .join(' · '));
    if (!this.#lastGood && !this.#pending) return;
    if (tiles.hasFailed) {
      this.#setStatus('failed', 'A tile failed: move the view to try again');
    } else if (progress === 1) {
      this.#setStatus('exact', 'Exact');
      this.#fetchExtras(this.scene);
    } else if (layers.coarse.length > 0) {
      this.#setStatus('coarse', `Blue is coarse, ${Math.floor(100 * progress)}% is exact`);
    } else {
      this.#setStatus('waiting', `Computing, ${Math.floor(100 * progress)}%`);
    }
  }

  #drawWindows() {
    const {windows, windowsError, plot} = this.scene;
    drawStrip(part('strip'), plot.rows, this.camera.region, windows, this.measure, this.chosenWindow);
    if (!windows) return say('window', windowsError ?? (this.#lastGood ? 'Computing…' : ''));
    const value = this.chosenWindow === null ?
        '' :
        `. Window ${this.chosenWindow + 1}: ${shown(windows.measures[this.measure][this.chosenWindow])}`;
    say('window',
        `of ${windows.vectors + plot.reach} samples, every ${
            windows.step}${'rate' in plot.controls ? ', each with its own threshold' : ''}${value}`);
  }

  #setStatus(state, text) {
    part('status').dataset.state = state;
    say('status', text);
  }

  #writeAddress() {
    if (this.scene !== this.#lastGood) return;
    const {camera, selection} = this;
    const state = new URLSearchParams(this.scene.controls);
    const place = [camera.i(camera.width / 2), camera.j(camera.height / 2), camera.cells].map(
        value => Number(value.toPrecision(12)));
    state.set('at', camera.level > 0 ? place.join() : 'whole');
    if (selection)
      state.set('selection', [selection.i, selection.rows, selection.j, selection.columns].join());
    state.set('measure', this.measure);
    const hash = `#${String(state).replaceAll('%2C', ',')}`;
    if (hash !== location.hash) history.replaceState(null, '', hash);
  }
}
