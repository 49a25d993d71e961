// The names over the map: themes from afar, then topics, then documents. None overlaps another.

const TOPICS_FROM_ZOOM = 1.4;
const TITLES_FROM_ZOOM = 2.6;
const MOST_TITLES = 24;
const TITLES_TRIED = 250;
const BEST_MATCHES = 6; // of a search. They go before any other name
const FEW_LIT = 150; // so few that the names of groups try to leave each in sight
const FEWEST_NAMED = 3;
const LOOKS = {
  theme: { size: 19, weight: 700, widest: 230 },
  topic: { size: 13.5, weight: 650, widest: 165 },
  title: { size: 12, weight: 400, widest: 190 },
  chosen: { size: 13, weight: 700, widest: 240 },
};
// Places to try around a group's middle, in widths and heights of its name.
const AROUND = [[0, 0], [0, -0.6], [0, 0.6], [0, -1.1], [0, 1.1], [0.4, 0], [-0.4, 0], [0.4, -1], [-0.4, 1], [0, -1.7], [0, 1.7]];

const areApart = (a, b) => 2 * Math.abs(a.x - b.x) >= a.width + b.width || 2 * Math.abs(a.y - b.y) >= a.height + b.height;

class Names {
  constructor(layer) {
    this.layer = layer;
    this.elements = new Map();
    this.ruler = document.createElement("canvas").getContext("2d");
  }

  /** Name what is in view, around the `covered` boxes, and return the points that got a title. */
  show(scene, camera, covered) {
    Object.assign(this, { scene, camera, taken: covered, spared: [], placed: new Map() });
    this.font = getComputedStyle(this.layer).fontFamily;
    const { themes, topics, chosen, isFound, hasNames } = scene.data;
    const named = chosen.filter((d) => this.title("chosen", d));
    const lit = scene.inView.filter((d) => scene.state[d] === LIT && !chosen.includes(d));
    const giveTitles = (tried) => {
      for (const d of lit.splice(0, hasNames ? tried : 0)) {
        if (named.length < MOST_TITLES && this.title("title", d)) named.push(d);
      }
    };
    const isFar = camera.place.zoom < TOPICS_FROM_ZOOM && themes.length;
    const few = lit.length <= FEW_LIT && lit.length < scene.inView.length ? [...lit] : [];
    if (isFound) giveTitles(BEST_MATCHES);
    this.spared = few.map((d) => ({ x: scene.left[d], y: scene.top[d], width: 0, height: 0 }));
    this.groups(isFar ? "theme" : "topic", isFar ? themes : topics);
    if (lit.length <= MOST_TITLES || camera.place.zoom >= TITLES_FROM_ZOOM) giveTitles(TITLES_TRIED);
    for (const [key, element] of this.elements) if (this.placed.get(key) !== element) element.remove();
    this.elements = this.placed;
    return named;
  }

  groups(kind, groups) {
    const { scene, camera } = this;
    const seen = Map.groupBy(scene.inView, (d) => scene[kind][d]);
    for (const { number, text, colour, x, y } of groups) {
      const members = seen.get(number) ?? [];
      let middle = [camera.screenX(x), camera.screenY(y)];
      if (members.length < FEWEST_NAMED) continue;
      if (!camera.sees(...middle)) {
        if (members.length < 0.15 * scene.inView.length) continue; // a few strays are not the topic
        middle = [scene.left, scene.top].map((axis) => Float32Array.from(members, (d) => axis[d]).sort()[members.length >> 1]);
      }
      const places = (width, height) =>
        AROUND.slice(members.length < 15 ? 3 : 0).map(([across, down]) => [ // or it would hide them all
          clamp(middle[0] + across * width, width / 2, camera.width - width / 2),
          clamp(middle[1] + down * height, height / 2, camera.height - height / 2),
        ]);
      const name = this.place(kind, { [kind]: number }, text, places);
      name?.style.setProperty("--topic", colour);
      name?.classList.toggle("unlit", !members.some((d) => scene.state[d] === LIT));
    }
  }

  title(kind, d) {
    const [x, y, radius] = [this.scene.left[d], this.scene.top[d], this.scene.radius(d) + (kind === "chosen" ? 7 : 1)];
    const places = (_, height) => [1, -1].map((side) => [x, y + side * (radius + height / 2)]);
    const point = { x, y, width: 2 * radius, height: 2 * radius - 1 };
    if (!this.isFree(point) || !this.place(kind, { point: d }, this.scene.about(d).title, places)) return false;
    return this.taken.push(point);
  }

  /** Put `text` at the first free one of `places`. Its size is reckoned, since measuring is slow. */
  place(kind, dataset, text, places) {
    const { size, weight, widest } = LOOKS[kind];
    const font = (this.ruler.font = `${weight} ${size}px ${this.font}`);
    const length = this.ruler.measureText(text).width;
    const [width, height] = [Math.min(length, widest) + 8, size * (length > widest ? 2.3 : 1.15) + 4];
    const free = places(width, height).map(([x, y]) => ({ x, y, width, height })).filter((box) => this.isFree(box));
    const box = free.find((box) => this.spared.every((point) => areApart(box, point))) ?? free[0];
    if (!box) return null;
    const key = JSON.stringify([kind, dataset, text]);
    const element = this.elements.get(key) ?? this.layer.appendChild(document.createElement("button"));
    if (!element.className) {
      Object.assign(element, { className: kind, textContent: text });
      Object.assign(element.dataset, dataset);
      Object.assign(element.style, { font, lineHeight: 1.15, width: `${width}px` });
    }
    element.style.translate = `${Math.round(box.x - width / 2)}px ${Math.round(box.y - height / 2 + 2)}px`;
    this.taken.push(box);
    this.placed.set(key, element);
    return element;
  }

  isFree(box) {
    const corners = [-1, 1].map((side) => [box.x + side * (box.width / 2 - 1), box.y + side * (box.height / 2 - 1)]);
    return corners.every((corner) => this.camera.sees(...corner)) && this.taken.every((other) => areApart(box, other));
  }
}
