// The three ways to paint a frame: as a tree, on a map, or as a chart. A stage is { context, width, height, camera }.
import { emptyBox, extentOf, fitted, paint, paintWithin, widen } from "./pictures.js";

export const LOOKS = {
  open: { name: "OPEN", fill: "#cfe8f7", line: "#0072b2", solid: "#56b4e9" },
  closed: { name: "CLOSED", fill: "#ececec", line: "#777777", solid: "#aeb6bd" },
  improved: { name: "re-parented", fill: "#fbe3b0", line: "#c98700", solid: "#e69f00" },
  reopened: { name: "reopened", fill: "#f3d3e5", line: "#b0568a", solid: "#cc79a7" },
  pruned: { name: "pruned", fill: "#ffffff", line: "#bbbbbb", solid: "#dddddd" },
  discarded: { name: "discarded", fill: "#f6f1e4", line: "#b5a67c", solid: "#e3d9bb" },
  solution: { name: "solution", fill: "#c8eedf", line: "#009e73", solid: "#009e73" },
};
export const SERIES = {
  mean: { name: "mean", fill: "white", line: "#e69f00" },
  best: { name: "best", fill: "white", line: "#56b4e9" },
  best_ever: { name: "best so far", fill: "white", line: "#0072b2" },
};
const EDGES = {
  cross: { colour: "#b5b5b5", width: 1, dash: [2, 4], bend: 0.15 },
  pruned: { colour: "#bbbbbb", width: 1.5, dash: [5, 4], bend: 0 },
  former: { colour: "#d55e00", width: 2, dash: [7, 5], bend: 0 },
  tree: { colour: "#444444", width: 1.5, dash: [], bend: 0 },
  solution: { colour: "#009e73", width: 4, dash: [], bend: 0 },
};
const FOCUS = "#d55e00";
const MARGIN = 20;
const CAPTION_HEIGHT = 18;
const READABLE_SCALE = 0.3;
const MOST_CAPTIONED = 150;
const LARGEST_SCALE = 1.7;

// Zooms about the middle of the stage, or about the node that is followed.
function through(stage, [x, y], followed, zoom) {
  const [centreX, centreY] = followed ?? [stage.width / 2, stage.height / 2];
  const { camera } = stage;
  return [(x - centreX) * zoom + stage.width / 2 + camera.x, (y - centreY) * zoom + stage.height / 2 + camera.y];
}

function write(context, text, x, y, font, colour = "#1c1c1c", align = "center") {
  Object.assign(context, { font, fillStyle: colour, textAlign: align, textBaseline: "middle" });
  context.fillText(text, x, y);
}

function paintNode(context, scene, node, now, isFocus) {
  const { width, height } = node;
  const look = LOOKS[now.look];
  context.beginPath();
  context.roundRect(-width / 2, -height / 2, width, height, 7);
  Object.assign(context, { fillStyle: node.is_joint ? look.line : look.fill, lineWidth: isFocus ? 5 : 2 });
  context.strokeStyle = isFocus ? FOCUS : look.line;
  context.fill();
  context.stroke();
  context.globalAlpha = now.look === "pruned" || now.look === "discarded" ? 0.45 : 1;
  const shift = now.caption ? -CAPTION_HEIGHT / 2 : 0;
  if (node.lines) {
    context.font = "600 14px monospace";
    const left = -Math.max(0, ...node.lines.map((line) => context.measureText(line).width)) / 2;
    node.lines.forEach((line, index) => {
      write(context, line, left, shift + 1 + (index - (node.lines.length - 1) / 2) * 17, context.font, "#111", "left");
    });
  } else {
    paintWithin(context, node.picture, scene.maps, 0, shift + 1, width - 10, height - CAPTION_HEIGHT - 8);
  }
  if (now.caption) write(context, now.caption, 0, height / 2 - 11, "12px system-ui, sans-serif");
}

// Returns where its label belongs.
function paintEdge(context, style, [x1, y1], [x2, y2], target, scale) {
  const isLevel = target && Math.abs(y2 - y1) < 1; // so that it must go below the nodes between
  const dip = isLevel ? scale * target.height * 1.3 + Math.abs(x2 - x1) * 0.12 : (x2 - x1) * style.bend;
  const [bendX, bendY] = [(x1 + x2) / 2 + (y1 - y2) * style.bend, (y1 + y2) / 2 + dip];
  const angle = Math.atan2(y2 - bendY, x2 - bendX);
  const [across, down] = [Math.cos(angle), Math.sin(angle)];
  const inside = target ? (scale * Math.min(target.width / Math.abs(across), target.height / Math.abs(down))) / 2 : 0;
  const [tipX, tipY] = [x2 - across * inside, y2 - down * inside];
  Object.assign(context, { strokeStyle: style.colour, fillStyle: style.colour });
  context.lineWidth = style.width * Math.max(scale, 0.5);
  context.setLineDash(style.dash);
  context.beginPath();
  context.moveTo(x1, y1);
  context.quadraticCurveTo(bendX, bendY, tipX, tipY);
  context.stroke();
  context.setLineDash([]);
  if (!target) return null;
  const length = (8 + style.width) * scale;
  context.beginPath();
  context.moveTo(tipX, tipY);
  for (const turn of [-0.4, 0.4])
    context.lineTo(tipX - length * Math.cos(angle + turn), tipY - length * Math.sin(angle + turn));
  context.fill();
  if (isLevel) return [(x1 + 2 * bendX + tipX) / 4, (y1 + 2 * bendY + tipY) / 4];
  const back = Math.min((24 * scale) / Math.max(Math.abs(down), 0.3), Math.hypot(tipX - x1, tipY - y1) / 3);
  return [tipX - across * back, tipY - down * back];
}

// A tree that is too big to read is stretched to fill the stage, with dots for nodes.
function treeProjection(stage, scene, frame) {
  const newest = Math.max(...frame.nodes.keys());
  const layout = scene.layouts.find((places) => places.length >= 2 * newest) ?? scene.layouts.at(-1);
  const place = (id) => (2 * id <= layout.length ? [layout[2 * id - 2], layout[2 * id - 1]] : null);
  const box = emptyBox();
  for (let id = 1; place(id); id++) widen(box, ...place(id), scene.nodes[id - 1].width, scene.nodes[id - 1].height);
  const wide = (stage.width - 2 * MARGIN) / (box.right - box.left);
  const tall = (stage.height - 2 * MARGIN) / (box.bottom - box.top);
  const fit = Math.min(wide, tall, LARGEST_SCALE);
  const isFollowing = stage.camera.follows && frame.focus && place(frame.focus);
  const zoom = stage.camera.zoom * (isFollowing ? Math.max(1 / fit, 1) : 1);
  const stretch = (room) => Math.max(Math.min(room, LARGEST_SCALE) / zoom, fit);
  const [scaleX, scaleY] = [fit < READABLE_SCALE ? stretch(wide) : fit, stretch(tall)];
  const onStage = ([x, y]) => [
    stage.width / 2 + (x - (box.left + box.right) / 2) * scaleX,
    stage.height / 2 + (y - (box.top + box.bottom) / 2) * scaleY,
  ];
  const followed = isFollowing ? onStage(place(frame.focus)) : null;
  return { scale: fit * zoom, at: (id) => place(id) && through(stage, onStage(place(id)), followed, zoom) };
}

function paintDot(context, [x, y], radius, colour) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = colour;
  context.fill();
}

// Beside the dots, in the rows that have room for all of theirs.
function paintCaptions(context, frame, at) {
  context.font = "600 14px system-ui, sans-serif";
  const rows = {};
  for (const [id, now] of frame.nodes) {
    if (now.caption && now.look !== "pruned" && at(id)) rows[at(id)[1]] = [...(rows[at(id)[1]] ?? []), [id, now]];
  }
  for (const row of Object.values(rows)) {
    const spans = row.map(([id, now]) => [at(id)[0], context.measureText(now.caption).width]).sort(([a], [b]) => a - b);
    if (spans.some(([x, width], index) => spans[index + 1]?.[0] < x + width + 10)) continue;
    for (const [id, now] of row) write(context, now.caption, at(id)[0] + 8, at(id)[1], context.font, "#111", "left");
  }
}

export function paintTree(stage, scene, frame) {
  if (!scene.layouts.length || !frame.nodes.size) return;
  const { context } = stage;
  const { scale, at } = treeProjection(stage, scene, frame);
  const isReadable = scale >= READABLE_SCALE;
  const labels = [];
  for (const [look, style] of Object.entries(EDGES)) {
    for (const { from, to, label, ...edge } of frame.edges.values()) {
      const isClutter =
        look === "cross" && from !== frame.focus && (scene.nodes.length > 30 || frame.edges.has(`${to} ${from}`));
      if (edge.look !== look || isClutter || from === to || !at(from) || !at(to)) continue;
      const spot = paintEdge(context, style, at(from), at(to), isReadable && scene.nodes[to - 1], scale);
      if (spot && label && scale > 0.55 && look !== "cross") labels.push([label.slice(0, 24), spot]);
    }
  }
  for (const [label, [x, y]] of labels) {
    context.font = `${12 * scale}px system-ui, sans-serif`;
    const width = context.measureText(label).width + 4;
    context.fillStyle = "#ffffffe0";
    context.fillRect(x - width / 2, y - 7 * scale, width, 14 * scale);
    write(context, label, x, y, context.font, "#333");
  }
  for (const [id, now] of frame.nodes) {
    const [node, spot] = [scene.nodes[id - 1], at(id)];
    const reach = Math.max(node.width, node.height) * scale;
    if (
      !spot ||
      spot[0] < -reach ||
      spot[0] > stage.width + reach ||
      spot[1] < -reach ||
      spot[1] > stage.height + reach
    )
      continue;
    if (isReadable) {
      context.save();
      context.transform(scale, 0, 0, scale, ...spot);
      paintNode(context, scene, node, now, id === frame.focus);
      context.restore();
    } else {
      paintDot(context, spot, Math.max(scale * 34, now.look === "solution" ? 4 : 2.5), LOOKS[now.look].solid);
    }
  }
  if (!isReadable && frame.nodes.size < MOST_CAPTIONED) paintCaptions(context, frame, at);
  if (!isReadable && frame.focus && at(frame.focus)) paintDot(context, at(frame.focus), Math.max(scale * 40, 7), FOCUS);
}

export function hasMap(scene) {
  return scene.maps.length === 1 && scene.nodes.every((node) => node.picture?.is_place);
}

export function paintMap(stage, scene, frame) {
  const { context, width, height, camera } = stage;
  const [map] = scene.maps;
  const placeOf = (id) => scene.nodes[id - 1].picture.points[0];
  const view = fitted(extentOf(map, scene.maps), width / 2, height / 2, width - 2 * MARGIN, height - 2 * MARGIN);
  const at = (id) => [placeOf(id)[0] * view.scale + view.x, placeOf(id)[1] * view.scale + view.y];
  const followed = camera.follows && frame.focus ? at(frame.focus) : null;
  const zoom = camera.zoom * (followed ? Math.max(14 / view.scale, 1) : 1);
  [view.x, view.y] = through(stage, [view.x, view.y], followed, zoom);
  view.scale *= zoom;

  paint(context, map, scene.maps, view);
  const side = Math.max(view.scale * (view.scale > 7 ? 0.9 : 1), 2);
  // A tree search has many nodes in one place, and those that it holds go on top.
  const isHeld = ([, { look }]) => look !== "pruned" && look !== "discarded";
  for (const [id, { look }] of [...frame.nodes].sort((a, b) => isHeld(a) - isHeld(b))) {
    context.fillStyle = look === "solution" ? LOOKS.solution.fill : LOOKS[look].solid;
    context.fillRect(at(id)[0] - side / 2, at(id)[1] - side / 2, side, side);
  }
  for (const { from, to, look } of frame.edges.values()) {
    if (look !== "solution" && (look !== "tree" || view.scale < 12)) continue;
    paintEdge(context, EDGES[look], at(from), at(to), null, look === "tree" ? 0.7 : Math.max(view.scale / 18, 0.8));
  }
  paint(context, { points: map.points }, scene.maps, view);
  if (frame.focus) paintDot(context, at(frame.focus), Math.max(view.scale * 0.4, 5), FOCUS);
}

function roundTicks(low, high) {
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const stride = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.ceil(low / stride);
  return Array.from({ length: Math.floor(high / stride) - first + 1 }, (_, index) => (first + index) * stride);
}

// `all` is every scene on the page, so that their charts share one scale of fitness.
export function paintChart({ context, width, height }, scene, frame, all) {
  const valuesOf = ({ history }) => history.flatMap((now) => Object.keys(SERIES).map((name) => now[name]));
  const values = all.flatMap(valuesOf).filter(Number.isFinite);
  if (!values.length || !scene.history.length) return;
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const isLog = least > 0 && most > 200 * least;
  const level = isLog ? Math.log10 : Number;
  const pad = (level(most) - level(least)) * 0.04 || Math.abs(level(most)) * 0.01 || 1;
  const [low, high, last] = [level(least) - pad, level(most) + pad, scene.history.at(-1).generation || 1];
  const size = Math.max(width / 60, 14);
  const [left, bottom, font] = [6.5 * size, height - 3.5 * size, `${size}px system-ui, sans-serif`];
  const x = (generation) => left + ((width - left - 2 * MARGIN) * generation) / last;
  const y = (height) => bottom - ((bottom - MARGIN) * (height - low)) / (high - low);
  const text = (number) => String(Number(number.toPrecision(6))).replace(/^0\.0{4,}.*/, number.toExponential(0));

  for (const tick of roundTicks(low, high).filter((tick) => !isLog || Number.isInteger(tick))) {
    context.fillStyle = "#e4e4e4";
    context.fillRect(left, y(tick), x(last) - left, 1);
    write(context, text(isLog ? 10 ** tick : tick), left - 8, y(tick), font, "#555", "right");
  }
  for (const tick of roundTicks(0, last).filter(Number.isInteger))
    write(context, text(tick), x(tick), bottom + size, font, "#555");
  write(context, "generation", x(last / 2), bottom + 2.5 * size, font);
  write(context, "fitness", size, MARGIN / 2, font, "#1c1c1c", "left");
  for (const [name, { line }] of Object.entries(SERIES)) {
    for (const isPast of [false, true]) {
      context.beginPath();
      for (const now of isPast ? scene.history.slice(0, frame.index + 1) : scene.history) {
        if (Number.isFinite(now[name])) context.lineTo(x(now.generation), y(level(now[name])));
      }
      Object.assign(context, { strokeStyle: line, lineWidth: 3, lineJoin: "round", globalAlpha: isPast ? 1 : 0.15 });
      context.stroke();
    }
  }
}
