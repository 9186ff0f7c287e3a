// Writes the page's samples to models/: a textured vase, an hourglass of many parts, and a painted shell.
import { writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';

const { PI, abs, cos, exp, floor, hypot, max, min, sin } = Math;
const TAU = 2 * PI;
const mix = (from, to, share) => from.map((value, at) => value + (to[at] - value) * min(max(share, 0), 1));
const text = (values) => values.map((value) => Number(value.toFixed(4))).join(' ');

class Obj {
  lines = [];
  vertices = 0;

  /** A grid of quads. `at(u, v)` gives a position, which a colour may follow. */
  surface(across, along, at, uvScale) {
    for (let row = 0; row <= along; row++) {
      for (let column = 0; column < across; column++) this.lines.push(`v ${text(at(column / across, row / along))}`);
      for (let column = 0; uvScale && column <= across; column++)
        this.lines.push(`vt ${text([(uvScale * column) / across, row / along])}`);
    }
    const corner = (column, row) =>
      `${this.vertices + row * across + (column % across) + 1}${uvScale ? `/${row * (across + 1) + column + 1}` : ''}`;
    for (let row = 0; row < along; row++) {
      for (let column = 0; column < across; column++) {
        this.lines.push(
          `f ${[corner(column, row), corner(column + 1, row), corner(column + 1, row + 1), corner(column, row + 1)].join(' ')}`,
        );
      }
    }
    this.vertices += across * (along + 1);
  }

  /** Turns a profile of radii and heights about an upright axis through x and z. */
  lathe(name, material, profile, { sides = 48, x = 0, z = 0, uvScale } = {}) {
    this.lines.push(`o ${name}`, `usemtl ${material}`);
    const at = (u, v) => {
      const [radius, y] = profile[Math.round(v * (profile.length - 1))];
      return [x + radius * sin(TAU * u), y, z + radius * cos(TAU * u)];
    };
    this.surface(sides, profile.length - 1, at, uvScale);
  }

  save(name, library) {
    writeFileSync(`models/${name}.obj`, `${[...(library ? [`mtllib ${name}.mtl`] : []), ...this.lines].join('\n')}\n`);
    if (library)
      writeFileSync(
        `models/${name}.mtl`,
        `${Object.entries(library)
          .map(([name, lines]) => `newmtl ${name}\n${lines.join('\n')}`)
          .join('\n\n')}\n`,
      );
  }
}

const curve = (steps, at) => Array.from({ length: steps + 1 }, (_, step) => at(step / steps));

function savePng(name, [width, height], colour) {
  const png = new PNG({ width, height });
  for (let at = 0; at < width * height; at++) {
    png.data.set(
      [
        ...colour(((at % width) + 0.5) / width, 1 - (floor(at / width) + 0.5) / height).map((value) => value * 255),
        255,
      ],
      4 * at,
    );
  }
  writeFileSync(`models/${name}.png`, PNG.sync.write(png, { colorType: 2 }));
}

function vase() {
  const radius = (t) =>
    0.3 + 0.42 * exp(-(((t - 0.4) / 0.28) ** 2)) - 0.1 * exp(-(((t - 0.85) / 0.12) ** 2)) + 0.1 * t ** 14;
  const obj = new Obj();
  obj.lathe(
    'Body',
    'Glaze',
    curve(48, (t) => [radius(t), 2 * t]),
    { uvScale: 4 },
  );
  obj.lathe('Inside', 'Clay', [...curve(12, (t) => [radius(1 - t) - 0.04, 2 - 1.9 * t]), [0, 0.1]]);
  obj.lathe(
    'Lip',
    'Gold',
    curve(12, (t) => [radius(1) - 0.02 + 0.04 * sin(TAU * t), 2 - 0.04 * cos(TAU * t)]),
  );
  obj.lathe('Foot', 'Gold', [
    [0, -0.06],
    [0.4, -0.06],
    [0.4, -0.02],
    [radius(0), 0.01],
  ]);
  obj.save('vase', {
    Glaze: ['Kd 1 1 1', 'Pr 0.22', 'map_Kd vase-colour.png', 'norm vase-normal.png'],
    Clay: ['Kd 0.3 0.2 0.15', 'Pr 0.9'],
    Gold: ['Kd 1 0.82 0.45', 'Pm 1', 'Pr 0.3'],
  });

  // Diamond tiles. Each gives its place, and how far the point is from its edge.
  const tile = (u, v) => {
    const [a, b] = [4 * u + 12 * v, 4 * u - 12 * v];
    return { row: floor(a) - floor(b), inset: 0.5 - max(abs(a - floor(a) - 0.5), abs(b - floor(b) - 0.5)) };
  };
  const GLAZES = [
    [0.05, 0.25, 0.55],
    [0.1, 0.55, 0.62],
    [0.93, 0.92, 0.85],
    [0.1, 0.55, 0.62],
  ];
  savePng('vase-colour', [256, 512], (u, v) =>
    mix([0.75, 0.68, 0.55], GLAZES[(tile(u, v).row + 4) % 4], (tile(u, v).inset - 0.03) * 40),
  );
  const height = (u, v) => 1 - (1 - min(tile(u, v).inset * 5, 1)) ** 2;
  savePng('vase-normal', [256, 512], (u, v) => {
    const normal = [height(u - 0.003, v) - height(u + 0.003, v), height(u, v - 0.0012) - height(u, v + 0.0012), 0.35];
    return normal.map((value) => 0.5 + (0.5 * value) / hypot(...normal));
  });
}

function hourglass() {
  const bulb = (y) => 0.045 + 0.5 * sin(min(abs(y), 1) ** 0.95 * 2.35) ** 1.6;
  const plate = [
    [0, 0],
    [0.8, 0],
    [0.85, 0.04],
    [0.85, 0.1],
    [0.8, 0.14],
    [0, 0.14],
  ];
  const obj = new Obj();
  obj.lathe(
    'Glass',
    'Glass',
    curve(48, (t) => [bulb(2 * t - 1), 2 * t - 1]),
  );
  obj.lathe('Upper sand', 'Sand', [[0, 0], ...curve(12, (t) => [bulb(0.45 * t) - 0.02, 0.45 * t]), [0, 0.38]]);
  obj.lathe('Lower sand', 'Sand', [
    [0, -1],
    ...curve(6, (t) => [bulb(0.25 * t - 1) - 0.02, 0.25 * t - 1]),
    [0.008, -0.5],
    [0.008, 0],
  ]);
  for (const [name, y] of [
    ['Base', -1.14],
    ['Top', 1],
  ])
    obj.lathe(
      name,
      'Walnut',
      plate.map(([radius, height]) => [radius, y + height]),
    );
  for (const post of [0, 1, 2]) {
    const turned = (t) => [
      0.035 + 0.04 * [0.04, 0.5, 0.96].reduce((sum, at) => sum + exp(-(((t - at) / 0.03) ** 2)), 0),
      2 * t - 1,
    ];
    const place = { sides: 16, x: 0.7 * sin((TAU * post) / 3 - 0.3), z: 0.7 * cos((TAU * post) / 3 - 0.3) };
    obj.lathe(`Post ${post + 1}`, 'Brass', curve(64, turned), place);
    obj.lathe(
      `Knob ${post + 1}`,
      'Steel',
      curve(10, (t) => [0.07 * sin(PI * t), 1.19 - 0.07 * cos(PI * t)]),
      place,
    );
  }
  obj.save('hourglass', {
    Glass: ['Kd 0.75 0.88 0.92', 'd 0.18', 'Pr 0.05', 'Ni 1.5'],
    Sand: ['Kd 0.9 0.72 0.42', 'Pr 1'],
    Walnut: ['Kd 0.36 0.2 0.11', 'Pr 0.55', 'Pc 1', 'Pcr 0.1'],
    Brass: ['Kd 0.95 0.8 0.48', 'Pm 1', 'Pr 0.28'],
    Steel: ['Kd 0.85 0.86 0.88', 'Pm 1', 'Pr 0.12'],
  });
}

function shell() {
  const obj = new Obj();
  obj.lines.push('o Shell', 's 1');
  obj.surface(32, 260, (u, v) => {
    const turn = TAU * 5 * v ** 0.6;
    const size = exp(0.095 * (turn - 5 * TAU));
    const tube = size * 0.62 * (1 + 0.035 * sin(turn * 11));
    const reach = 0.55 * size + tube * cos(TAU * u);
    const band = sin(TAU * 4 * u + 1.5 * sin(turn * 5.5));
    const colour = mix(mix([0.98, 0.93, 0.82], [0.72, 0.3, 0.12], band * 2), [0.5, 0.25, 0.45], 1 - 2.2 * v ** 0.6);
    return [
      reach * cos(turn),
      1.9 * (1 - size) - 1.15 * tube * sin(TAU * u),
      -reach * sin(turn),
      ...colour.map((value) => Math.round(value * 100) / 100),
    ];
  });
  obj.save('shell');
}

vase();
hourglass();
shell();
