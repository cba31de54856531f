// The controls. All panels share one timeline: first the searches, then their solutions.
import { element, Panel } from "./panels.js";
import { LOOKS, SERIES } from "./stages.js";

const byId = (id) => document.getElementById(id);
const { title, scenes } = JSON.parse(byId("data").textContent);
const camera = { zoom: 1, x: 0, y: 0, follows: false, prefersMap: true };
const panels = scenes.map((scene) => new Panel(scene, scenes, camera));
const longestSearch = Math.max(...scenes.map((scene) => scene.search_steps));
const longestReplay = Math.max(...scenes.map((scene) => scene.steps.length - scene.search_steps));
const lastPosition = Math.max(longestSearch + longestReplay - 1, 0);
const NAMES_IN_A_TREE = { OPEN: "under way", CLOSED: "valued" };
const ZOOM_STEP = 1.4;
let position = 0;
let timer = null;

function go(wanted = position) {
  position = Math.max(0, Math.min(Math.round(wanted), lastPosition));
  for (const panel of panels) {
    const { steps, search_steps: searched } = panel.scene;
    const index = position < longestSearch ? Math.min(position, searched - 1) : searched + position - longestSearch;
    panel.show(Math.max(Math.min(index, steps.length - 1), 0));
  }
  byId("slider").value = position;
  byId("position").value = `${position} / ${lastPosition}`;
}

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = "Play";
}

// The first steps are slow enough to follow, and a long search gathers speed.
function playOn() {
  const isReplay = position >= longestSearch;
  const pace = isReplay
    ? Math.min(20000 / longestReplay, 600)
    : Math.max(800 - 20 * position, 40) / (scenes[0].history ? 8 : 1);
  timer = setTimeout(() => {
    const stride = isReplay ? 1 + Math.floor(longestReplay / 500) : 1 + Math.floor(position / 150);
    go(isReplay ? position + stride : Math.min(position + stride, longestSearch));
    if (position < lastPosition) playOn();
    else pause();
  }, pace);
}

function togglePlay() {
  if (timer) return pause();
  if (position === lastPosition) go(0);
  byId("play").textContent = "Pause";
  playOn();
}

function jump(wanted) {
  pause();
  go(wanted);
}

function aim(changes) {
  Object.assign(camera, changes);
  byId("follow").setAttribute("aria-pressed", camera.follows);
  byId("mode").textContent = camera.prefersMap ? "Tree" : "Map";
  go();
}

// Keeps in place what is at x and y from the middle of the stage.
function zoomBy(factor, x = 0, y = 0) {
  aim({ zoom: camera.zoom * factor, x: x + (camera.x - x) * factor, y: y + (camera.y - y) * factor });
}

const UNMOVED = { zoom: 1, x: 0, y: 0 };
const KEYS = {
  " ": togglePlay,
  ArrowRight: () => jump(position + 1),
  ArrowLeft: () => jump(position - 1),
  PageDown: () => jump(position + Math.ceil(lastPosition / 20)),
  PageUp: () => jump(position - Math.ceil(lastPosition / 20)),
  Home: () => jump(0),
  End: () => jump(lastPosition),
  s: () => jump(longestSearch),
  f: () => aim({ ...UNMOVED, follows: !camera.follows }),
  m: () => aim({ ...UNMOVED, prefersMap: !camera.prefersMap }),
  0: () => aim({ ...UNMOVED, follows: false }),
  "+": () => zoomBy(ZOOM_STEP),
  "=": () => zoomBy(ZOOM_STEP),
  "-": () => zoomBy(1 / ZOOM_STEP),
};
const BUTTONS = { back: "ArrowLeft", play: " ", step: "ArrowRight", solution: "s", follow: "f", mode: "m" };

function showLegend() {
  const used = new Set(scenes.flatMap((scene) => scene.steps.flatMap((step) => step.nodes.map(([, look]) => look))));
  const looks = scenes[0].history
    ? Object.values(SERIES)
    : Object.keys(LOOKS)
        .filter((look) => used.has(look))
        .map((look) => LOOKS[look]);
  for (const { name, fill, line } of looks) {
    const key = element("span", "key", scenes[0].steps[0]?.open ? name : (NAMES_IN_A_TREE[name] ?? name));
    Object.assign(key.style, { background: fill, borderColor: line });
    byId("legend").append(key);
  }
}

function listen() {
  for (const [id, key] of Object.entries(BUTTONS)) byId(id).addEventListener("click", KEYS[key]);
  byId("slider").addEventListener("input", (event) => jump(Number(event.target.value)));
  addEventListener("resize", () => go());
  addEventListener("hashchange", () => jump(Number(location.hash.slice(1)) || 0));
  addEventListener("keydown", (event) => {
    const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  for (const { canvas } of panels) {
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      zoomBy(
        ZOOM_STEP ** (-event.deltaY / 200),
        event.offsetX - canvas.clientWidth / 2,
        event.offsetY - canvas.clientHeight / 2,
      );
    });
    canvas.addEventListener("pointermove", (event) => {
      if (event.buttons) aim({ x: camera.x + event.movementX, y: camera.y + event.movementY });
    });
  }
}

document.title = title;
byId("title").textContent = title;
byId("panels").append(...panels.map((panel) => panel.root));
byId("panels").classList.toggle("several", panels.length > 1);
byId("slider").max = lastPosition;
byId("solution").hidden = longestReplay === 0;
byId("follow").hidden = Boolean(scenes[0].history);
byId("mode").hidden = !panels[0].hasMap;
showLegend();
listen();
go(location.hash ? Number(location.hash.slice(1)) || 0 : scenes[0].history ? lastPosition : 0);
