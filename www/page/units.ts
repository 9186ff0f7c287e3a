// Numbers as people read them.
import { settings } from './settings.js';

export const METRES: Record<string, number | undefined> = {
  mm: 0.001,
  cm: 0.01,
  m: 1,
  km: 1000,
  in: 0.0254,
  ft: 0.3048,
};

export function count(value: number, one: string, many = `${one}s`): string {
  return `${value.toLocaleString()} ${value === 1 ? one : many}`;
}

/** At least five figures and three decimals, so that a survey keeps its millimetres. */
export function figure(value: number): string {
  const decimals = value === 0 ? 0 : Math.min(Math.max(4 - Math.floor(Math.log10(Math.abs(value))), 3), 20);
  return (value + 0).toLocaleString(undefined, { maximumFractionDigits: decimals });
}

/** A length, an area or a volume, from the file's units. */
export function measure(value: number, power: 1 | 2 | 3 = 1): string {
  const from = METRES[settings.fileUnit];
  if (!from) return figure(value);
  const unit = METRES[settings.shownUnit] ? settings.shownUnit : settings.fileUnit;
  return `${figure(value * (from / METRES[unit]!) ** power)} ${unit}${['', '²', '³'][power - 1]}`;
}
