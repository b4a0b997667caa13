// The page's text. It is only ever set as text, since names come from the user's file.

import {drawHistograms, drawStretches, shown} from './charts.js';

export const NEIGHBOURHOODS = ['rate', 'threshold', 'neighbours'];
export const part = id => document.getElementById(id);

function made(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

export function say(id, text) {
  if (part(id).textContent !== text) part(id).textContent = text;
}

const list = (id, texts) => part(id).replaceChildren(...texts.map(text => made('li', text)));

export function showChannels(plot, channels) {
  const options = channels.map(({column, name}) => new Option(name, column, false, name === plot.channel));
  const current = options.find(option => option.value === plot.controls.column) ??
      options.find(option => option.selected);
  part('column').replaceChildren(
      ...(current ? [] : [new Option(plot.channel, plot.controls.column, false, true)]), ...options);
  if (current) current.selected = true;
}

export function showPlot(plot) {
  const title =
      plot.second ? `${plot.first} ${plot.is_cross ? 'against' : 'jointly with'} ${plot.second}` : plot.first;
  document.title = title;
  say('title', title);
  for (const name of ['dim', 'delay', 'metric', 'theiler']) part(name).value = plot.controls[name];
  const kind = NEIGHBOURHOODS.find(name => name in plot.controls);
  part('kind').value = kind ?? 'rate';
  part('kind').options[1].text =
      plot.threshold_unit === 'absolute' ? 'Threshold' : `Threshold × ${plot.threshold_unit}`;
  part('amount').value = plot.controls[kind] ?? '';
  part('kind').disabled = part('amount').disabled = !kind;
  list('notes', plot.notes);
}

function duration(seconds) {
  const units = [[365.25 * 86400, 'years'], [86400, 'days'], [3600, 'h'], [60, 'min']];
  const [size, name] = units.find(([size]) => Math.abs(seconds) >= 3 * size) ?? [1, 's'];
  return `${shown(seconds / size)} ${name}`;
}

export function showCell(cell, reach) {
  say('time-i', `i: ${cell.i.time}`);
  say('time-j', `j: ${cell.j.time}`);
  say('apart',
      `lag: ${cell.j.first - cell.i.first} samples${
          cell.seconds === null ? '' : `, ${duration(cell.seconds)}`}`);
  say('distance', cell.distance === null ? '' : `distance: ${shown(cell.distance)}`);
  drawStretches(part('stretches'), cell, reach);
}

/** With no result, it shows only the text. */
export function showSelection(result, text) {
  part('selected').hidden = !result;
  if (!result) return say('stretch', text);
  const {threshold} = result.parameters;
  say('stretch',
      `${result.stretch}: ${result.samples} samples, analysed alone${
          threshold === null ? '' : ` with the threshold ${shown(threshold)}`}.`);
  list('cautions', result.cautions.map(caution => caution.message));
  part('measures').replaceChildren(...Object.entries(result.measures).map(([name, value]) => {
    const ends = result.intervals?.[name]?.filter(end => end !== null) ?? [];
    const interval = ends.length > 0 ? ` (${ends.map(shown).join(' to ')})` : '';
    return made(
        'tr', made('th', name), made('td', shown(value) + interval), made('td', result.descriptions[name]));
  }));
  drawHistograms(part('histograms'), result.histograms);
}
