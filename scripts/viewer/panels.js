// One scene's part of the page. Whatever comes from a script goes in as text or onto a canvas, never as markup.
import { paintWithin } from "./pictures.js";
import { hasMap, LOOKS, paintChart, paintMap, paintTree } from "./stages.js";

const MOST_LISTED = 8;

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// How everything looks after a step.
function frameAt(scene, index) {
  const frame = { index, nodes: new Map(), edges: new Map(), focus: scene.steps[index]?.focus };
  for (const step of scene.steps.slice(0, index + 1)) {
    if (step.clears) for (const part of [frame.nodes, frame.edges]) part.clear();
    for (const [id, look, caption] of step.nodes) {
      const before = frame.nodes.get(id);
      if (look !== "solution") frame.nodes.delete(id); // so that CLOSED is in the order of closing
      frame.nodes.set(id, {
        look,
        caption: caption || before?.caption,
        isClosed: look === "closed" || (look === "solution" && before?.isClosed),
      });
    }
    for (const [from, to, look, label] of step.edges) {
      const ends = `${from} ${to}`;
      frame.edges.set(ends, { from, to, look, label: label || frame.edges.get(ends)?.label });
    }
    if (step.open) frame.listing = step;
  }
  return frame;
}

function portrait(scene, id, pixels) {
  const { picture, lines } = scene.nodes[id - 1];
  if (lines) return element("pre", "", lines.join("\n"));
  const canvas = Object.assign(element("canvas", ""), { width: pixels, height: pixels });
  paintWithin(canvas.getContext("2d"), picture, scene.maps, pixels / 2, pixels / 2, pixels * 0.96, pixels * 0.96);
  return canvas;
}

function list(scene, frame, title, count, entries) {
  const items = entries.slice(0, MOST_LISTED).map(([id, caption]) => {
    const item = element("li", "", portrait(scene, id, 128), element("span", "", caption ?? ""));
    item.style.background = LOOKS[frame.nodes.get(id)?.look ?? "open"].fill;
    return item;
  });
  return element(
    "div",
    "list",
    element("h3", "", `${title} (${count.toLocaleString("en")})`),
    element("ol", "", ...items),
  );
}

function sidebar(scene, frame) {
  const caption = scene.history ? "The best at the end" : (frame.nodes.get(frame.focus)?.caption ?? "");
  const current = frame.focus
    ? [portrait(scene, frame.focus, scene.history ? 900 : 500), element("p", "", caption)]
    : [];
  const parts = [element("div", "current", ...current)];
  if (!frame.listing) return parts;
  const closed = [...frame.nodes].filter(([, now]) => now.isClosed).map(([id, now]) => [id, now.caption]);
  return [
    ...parts,
    list(scene, frame, "OPEN", frame.listing.open_count, frame.listing.open),
    list(scene, frame, "CLOSED", closed.length, closed.reverse()),
  ];
}

export class Panel {
  constructor(scene, all, camera) {
    Object.assign(this, { scene, all, camera, hasMap: hasMap(scene) });
    this.say = element("p", "say");
    this.say.setAttribute("aria-live", "polite");
    this.canvas = element("canvas", "stage");
    this.side = element("aside", "");
    const top = element(
      "div",
      "top",
      element("h2", "", scene.title),
      element("p", "facts", scene.facts.join(" ")),
      this.say,
    );
    this.root = element("section", scene.history ? "chart" : "", top, this.canvas, this.side);
    this.root.classList.toggle("no-lists", !scene.steps[0]?.open);
  }

  show(index) {
    if (this.frame?.index !== index) {
      this.frame = frameAt(this.scene, index);
      this.say.textContent = this.scene.steps[index]?.say ?? "";
      this.side.replaceChildren(...sidebar(this.scene, this.frame));
    }
    const { clientWidth: width, clientHeight: height } = this.canvas;
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const context = this.canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    const paintStage = this.scene.history ? paintChart : this.hasMap && this.camera.prefersMap ? paintMap : paintTree;
    paintStage({ context, width, height, camera: this.camera }, this.scene, this.frame, this.all);
  }
}
