// Questions about a PNG's pixels.
import assert from 'node:assert/strict';
import { PNG } from 'pngjs';

export class Picture {
  constructor(png) {
    Object.assign(this, (({ width, height, data }) => ({ width, height, data }))(PNG.sync.read(png)), { png });
  }

  /** By whole pixels from the top left. */
  pixel(x, y) {
    const at = 4 * (Math.floor(y) * this.width + Math.floor(x));
    return [...this.data.subarray(at, at + 4)];
  }

  get middle() {
    return this.pixel(this.width / 2, this.height / 2);
  }

  count(matches) {
    const { data } = this;
    let count = 0;
    for (let at = 0; at < data.length; at += 4)
      count += Boolean(matches(data[at], data[at + 1], data[at + 2], data[at + 3]));
    return count;
  }

  get drawn() {
    return this.count((r, g, b, a) => a > 0);
  }

  /** The box around the drawn pixels. */
  get box() {
    let [left, top, right, bottom] = [Infinity, Infinity, -1, -1];
    for (let at = 0; at < this.width * this.height; at++) {
      if (this.data[4 * at + 3] === 0) continue;
      const [x, y] = [at % this.width, Math.floor(at / this.width)];
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
    }
    assert.ok(right >= 0, 'nothing is drawn');
    return { left, top, width: right - left + 1, height: bottom - top + 1 };
  }

  /** The pixel at x and y from 0 to 1, rightwards and upwards, over that box. */
  probe(x, y) {
    const { left, top, width, height } = this.box;
    return this.pixel(left + x * width, top + (1 - y) * height);
  }

  /** The share of that box that is drawn. */
  get coverage() {
    const { width, height } = this.box;
    return this.count((r, g, b, a) => a > 127) / (width * height);
  }

  /** How many pixels differ from another picture's by more than `tolerance` in some channel. */
  difference(other, tolerance = 4) {
    assert.deepEqual([this.width, this.height], [other.width, other.height]);
    let count = 0;
    for (let at = 0; at < this.data.length; at += 4) {
      count += [0, 1, 2, 3].some((channel) => Math.abs(this.data[at + channel] - other.data[at + channel]) > tolerance);
    }
    return count;
  }
}

/** `null` stands for any value. */
export function assertNear(actual, expected, tolerance = 12) {
  const [got, wanted] = [[actual].flat(), [expected].flat()];
  const isNear = wanted.every((value, index) => value === null || Math.abs(got[index] - value) <= tolerance);
  assert.ok(isNear, `${JSON.stringify(actual)} is not within ${tolerance} of ${JSON.stringify(expected)}`);
}

/** A PNG whose pixel at x and y, from the top left, is `colour(x, y)`. */
export function makePng(width, height, colour) {
  const png = new PNG({ width, height });
  for (let at = 0; at < width * height; at++)
    png.data.set([...colour(at % width, Math.floor(at / width)), 255].slice(0, 4), 4 * at);
  return PNG.sync.write(png);
}

/** A small PNG of one colour. */
export const plain = (colour) => makePng(2, 2, () => colour);
