/** A product's own colour, its shade, and the wall behind it. */
const PALETTES = {
  clay: ["#cf6f4a", "#a54f31", "#f7e6dc"],
  navy: ["#3a5183", "#26375c", "#e1e7f3"],
  mustard: ["#e0a832", "#b7811a", "#faefd2"],
  sage: ["#85a37f", "#5f7f5c", "#e6eee0"],
  rose: ["#d98a94", "#b46470", "#fae8e8"],
  teal: ["#2f8c8a", "#1e6665", "#dceeec"],
  charcoal: ["#4b4f57", "#30333a", "#ebe9e4"],
};
const CREAM = "#fffaf0";
const OAK = "#c4935a";

const shape = (d, fill) => `<path d="${d}" fill="${fill}"/>`;
const line = (d, stroke, width) =>
  `<path d="${d}" fill="none" stroke="${stroke}" stroke-width="${width}"/>`;
const disc = (x, y, r, fill) => `<circle cx="${x}" cy="${y}" r="${r}" fill="${fill}"/>`;
const box = (x, y, width, height, radius, fill) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="${radius}" fill="${fill}"/>`;

/** Each stands on the line y = 160 of a square of 200. */
const DRAWINGS = {
  lamp: (color, shade) => [
    shape("M66 92h68l22 68H44z", "#fff9"),
    line("M100 90v64", OAK, 6),
    disc(100, 92, 11, "#ffe9a8"),
    shape("M80 40h40l20 54H60z", color),
    shape("M108 40h12l20 54h-22z", shade),
    box(74, 150, 52, 10, 5, shade),
  ],
  headphones: (color, shade) => [
    line("M54 118V94a46 46 0 0 1 92 0v24", shade, 7),
    line("M63 66a46 46 0 0 1 74 0", color, 14),
    box(60, 102, 20, 58, 10, shade),
    box(120, 102, 20, 58, 10, shade),
    box(44, 108, 24, 46, 11, color),
    box(132, 108, 24, 46, 11, color),
  ],
  mug: (color, shade) => [
    line("M82 66c-9-10 9-14 0-26M104 66c-9-10 9-14 0-26", "#fff", 5),
    line("M126 98h6a19 19 0 0 1 0 38h-6", shade, 10),
    shape("M56 80h74v60a20 20 0 0 1-20 20H76a20 20 0 0 1-20-20z", color),
    box(56, 78, 74, 9, 3, CREAM),
    line("M69 100v36", "#fff5", 5),
  ],
  backpack: (color, shade) => [
    line("M86 52v-4a14 11 0 0 1 28 0v4", OAK, 5),
    box(48, 108, 104, 44, 10, shade),
    box(58, 50, 84, 110, 22, color),
    shape("M58 76a26 26 0 0 1 26-26h32a26 26 0 0 1 26 26v8q0 12-12 12H70q-12 0-12-12z", shade),
    box(74, 116, 52, 32, 7, shade),
    line("M80 80v24M120 80v24M84 126h32", OAK, 5),
  ],
  plant: (color, shade) => [
    shape("M100 116C76 84 84 50 100 32c16 18 24 52 0 84z", "#4f8a5b"),
    shape("M98 116C66 110 50 88 48 60c30 6 48 26 50 56z", "#3b7049"),
    shape("M102 116c32-6 48-28 50-56-30 6-48 26-50 56z", "#6ba572"),
    shape("M72 116h56l-7 44H79z", color),
    box(67, 110, 66, 13, 4, shade),
  ],
  kettle: (color, shade) => [
    line("M76 98V76a28 28 0 0 1 56 0v22", OAK, 7),
    shape("M68 140 36 96l13-5 28 24z", shade),
    disc(104, 80, 7, shade),
    shape("M58 152c0-40 16-66 46-66s46 26 46 66z", color),
    box(55, 150, 98, 10, 5, shade),
    line("M124 104q10 12 12 30", "#fff5", 5),
  ],
  speaker: (color, shade) => [
    box(62, 42, 76, 118, 14, color),
    disc(100, 120, 27, shade),
    disc(100, 120, 20, CREAM),
    disc(100, 120, 8, shade),
    disc(100, 70, 13, shade),
    disc(100, 70, 6, CREAM),
  ],
  notebook: (color, shade) => [
    box(62, 50, 82, 106, 6, CREAM),
    box(54, 44, 84, 116, 7, color),
    box(54, 44, 13, 116, 5, shade),
    box(123, 44, 5, 116, 0, shade),
    box(77, 68, 36, 24, 3, CREAM),
    line("M84 76h22M84 84h14", shade, 2),
  ],
  clock: (color, shade) => [
    line("M76 142l-9 15M124 142l9 15", shade, 7),
    disc(68, 62, 16, shade),
    disc(132, 62, 16, shade),
    disc(100, 104, 50, color),
    disc(100, 104, 40, CREAM),
    line("M100 70v3M134 104h-3M100 138v-3M66 104h3", color, 3),
    line("M84 93l16 11 20-19", "#30333a", 4),
  ],
  bottle: (color, shade) => [
    box(87, 34, 26, 20, 5, OAK),
    shape("M89 52h22c0 14 15 14 15 34v62q0 12-12 12H86q-12 0-12-12V86c0-20 15-20 15-34z", color),
    box(74, 128, 52, 12, 0, shade),
    line("M85 88v28", "#fff5", 5),
  ],
  candle: (color, shade) => [
    disc(100, 66, 26, "#fff9"),
    shape("M100 46c16 20 12 34 0 34s-16-14 0-34z", "#f5a53a"),
    line("M100 74v16", "#30333a", 3),
    box(64, 90, 72, 70, 11, color),
    box(61, 87, 78, 9, 4, shade),
    box(78, 110, 44, 32, 3, CREAM),
    line("M88 121h24M93 131h14", shade, 2),
  ],
  chair: (color, shade) => [
    line("M72 124l-9 34M128 124l9 34", OAK, 7),
    box(62, 44, 76, 76, 24, color),
    disc(88, 72, 3, shade),
    disc(112, 72, 3, shade),
    line("M56 92v16q0 16 16 16h56q16 0 16-16V92", shade, 15),
    box(64, 102, 72, 16, 7, "#fff5"),
  ],
};

/** A product's picture, as SVG. */
export function productArt({ kind, color }) {
  const [main, shade, wall] = PALETTES[color];
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 200" stroke-linecap="round" stroke-linejoin="round">',
    box(0, 0, 200, 200, 0, wall),
    box(0, 152, 200, 48, 0, "#0000000a"),
    '<ellipse cx="100" cy="161" rx="56" ry="5" fill="#0002"/>',
    ...DRAWINGS[kind](main, shade),
    "</svg>",
  ].join("");
}
