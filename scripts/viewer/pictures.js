// Paints what a script's `draw` returned. A mark is [x, y, colour, text, width, height].

const bitmaps = new WeakMap();
const extents = new WeakMap();
const inks = new Map();

// A board as one pixel a cell, so that a map of a million cells is painted in one call.
function bitmapOf(picture) {
  if (bitmaps.has(picture)) return bitmaps.get(picture);
  const rows = picture.rows.map((row) => [...row]);
  const bitmap = document.createElement("canvas");
  bitmap.width = rows.reduce((widest, row) => Math.max(widest, row.length), 1);
  bitmap.height = Math.max(rows.length, 1);
  const context = bitmap.getContext("2d");
  rows.forEach((row, y) => {
    for (let x = 0, end = 1; x < row.length; x = end++) {
      while (row[end] === row[x]) end++;
      context.fillStyle = picture.colors?.[row[x]] ?? "transparent";
      context.fillRect(x, y, end - x, 1);
    }
  });
  bitmaps.set(picture, bitmap);
  return bitmap;
}

export function emptyBox() {
  return { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
}

export function widen(box, x, y, width = 0, height = 0) {
  box.left = Math.min(box.left, x - width / 2);
  box.right = Math.max(box.right, x + width / 2);
  box.top = Math.min(box.top, y - height / 2);
  box.bottom = Math.max(box.bottom, y + height / 2);
}

export function extentOf(picture, maps) {
  if (extents.has(picture)) return extents.get(picture);
  const box = picture.map ? { ...extentOf(maps[picture.map - 1], maps) } : emptyBox();
  if (picture.rows) {
    const { width, height } = bitmapOf(picture);
    widen(box, (width + 1) / 2, (height + 1) / 2, width, height);
  }
  for (const [x, y, , , width, height] of picture.cells ?? []) widen(box, x, y, width, height);
  for (const [x, y] of picture.points ?? []) widen(box, x, y, 1, 1);
  for (const [x, y] of (picture.lines ?? []).flatMap((line) => line.points)) widen(box, x, y);
  extents.set(picture, box);
  return box;
}

// The canvas turns any colour of CSS into #rrggbb.
function inkOn(context) {
  const colour = context.fillStyle;
  if (!inks.has(colour)) {
    const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
    inks.set(colour, 0.3 * red + 0.59 * green + 0.11 * blue < 140 ? "white" : "#111");
  }
  return inks.get(colour);
}

function fillMark(context, [, , colour, text], otherwise, x, y, width, height) {
  context.fillStyle = otherwise;
  context.fillStyle = colour;
  context.fill();
  if (!text || height < 6) return;
  context.fillStyle = inkOn(context);
  context.font = `600 ${Math.min(height * 0.7, (width * 1.3) / text.length)}px system-ui, sans-serif`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.fillText(text, x, y + height * 0.04);
}

// `view` turns the picture's places into pixels: x * scale + view.x.
export function paint(context, picture, maps, view) {
  const { scale } = view;
  const at = (x, y) => [x * scale + view.x, y * scale + view.y];
  if (picture.map) paint(context, maps[picture.map - 1], maps, view);
  if (picture.rows) {
    const bitmap = bitmapOf(picture);
    context.imageSmoothingEnabled = scale < 1;
    context.drawImage(bitmap, ...at(0.5, 0.5), bitmap.width * scale, bitmap.height * scale);
  }
  const gap = scale > 7 ? scale * 0.06 : 0;
  for (const cell of picture.cells ?? []) {
    const [x, y] = at(cell[0], cell[1]);
    const [width, height] = [cell[4] * scale - gap, cell[5] * scale - gap];
    context.beginPath();
    context.roundRect(x - width / 2, y - height / 2, width, height, gap * 1.5);
    fillMark(context, cell, "#d8d8d8", x, y, width, height);
  }
  for (const line of picture.lines ?? []) {
    context.beginPath();
    for (const [x, y] of line.points) context.lineTo(...at(x, y));
    context.strokeStyle = "#333";
    context.strokeStyle = line.color ?? "";
    context.lineWidth = Math.max(view.size / 220, scale * 0.06, 1);
    context.lineJoin = "round";
    context.stroke();
  }
  const radius = Math.max(scale * 0.42, view.size / (picture.is_place ? 70 : 160));
  for (const point of picture.points ?? []) {
    const [x, y] = at(point[0], point[1]);
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    fillMark(context, point, "#d55e00", x, y, 2 * radius, 2 * radius);
  }
}

export function fitted(box, x, y, width, height) {
  const scale = Math.min(width / (box.right - box.left || 1), height / (box.bottom - box.top || 1));
  return {
    scale,
    size: Math.min(width, height),
    x: x - (scale * (box.left + box.right)) / 2,
    y: y - (scale * (box.top + box.bottom)) / 2,
  };
}

// Centred on x and y.
export function paintWithin(context, picture, maps, x, y, width, height) {
  const box = extentOf(picture, maps);
  if (box.left <= box.right) paint(context, picture, maps, fitted(box, x, y, width, height));
}
