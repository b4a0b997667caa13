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

const list = (id, texts) => part(id).replaceChildren(...[...new Set(texts)].map(text => made('li', text)));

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
  // What is being typed stays.
  const fill = (id, value) => part(id).value = part(id).dataset.isEdited ? part(id).value : value;
  for (const name of ['dim', 'delay', 'metric', 'theiler']) {
    const isAutomatic = plot.automatic.includes(name);
    fill(name, isAutomatic ? '' : plot.controls[name]);
    part(name).placeholder = isAutomatic ? `auto: ${plot.controls[name]}` : '';
  }
  const kind = NEIGHBOURHOODS.find(name => name in plot.controls);
  part('kind').value = kind ?? 'rate';
  part('kind').options[1].text =
      plot.threshold_unit === 'absolute' ? 'Threshold' : `Threshold × ${plot.threshold_unit}`;
  fill('amount', plot.controls[kind] ?? '');
  part('metric').disabled = part('kind').disabled = part('amount').disabled = !kind;
  list('notes', plot.notes);
}

function duration(seconds) {
  const units = [[365.25 * 86400, 'years'], [86400, 'days'], [3600, 'h'], [60, 'min']];
  const [size, name] = units.find(([size]) => Math.abs(seconds) >= 3 * size) ?? [1, 's'];
  return `${shown(seconds / size)} ${name}`;
}

export function showCell(cell, reach) {
  for (const axis of 'ij')
    say(`time-${axis}`, `${axis}: ${[cell[axis].time, cell[axis].category].filter(Boolean).join(', ')}`);
  say('apart',
      `lag j − i: ${cell.j.first - cell.i.first}${
          cell.seconds === null ? '' : `, ${duration(cell.seconds)}`}`);
  say('distance', cell.distance === null ? '' : `distance: ${shown(cell.distance)}`);
  drawStretches(part('stretches'), cell, reach);
}

export function thresholdText(threshold, hasSpreadTies) {
  if (typeof threshold !== 'number') return '';
  if (hasSpreadTies) return `threshold ${shown(threshold)} after spreading ties`;
  return threshold === 0 ? 'threshold 0 (equal values only)' : `threshold ${shown(threshold)}`;
}

/** With no result, it shows only the text. `known` are the notes that the page shows already. */
export function showSelection(result, text, known) {
  part('selected').hidden = !result;
  if (!result) return say('stretch', text);
  const own = thresholdText(result.parameters.threshold, result.parameters.ties === 'spread');
  say('stretch', `${result.stretch}, analysed alone${own && ` with the ${own}`}.`);
  list(
      'cautions',
      result.cautions.map(caution => caution.message).filter(message => !known.includes(message)));
  part('measures').replaceChildren(...Object.entries(result.measures).map(([name, value]) => {
    const ends = result.intervals?.[name]?.filter(end => end !== null) ?? [];
    const interval = ends.length > 0 ? ` (${ends.map(shown).join(' to ')})` : '';
    return made(
        'tr', made('th', name), made('td', shown(value) + interval), made('td', result.descriptions[name]));
  }));
  drawHistograms(part('histograms'), result.histograms);
}
