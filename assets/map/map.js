// The map. In lantm_core/features/map, view/canvas.py joins the scripts of this folder into one
// module, and scene.py describes `data`. Users' text is only ever set as text.

const MOST_WHILE_MOVING = 6000;
const REST_MS = 120;
const NEAR = 6; // pixels beside a point that still count as on it

const columns = (table) => Object.fromEntries(table.schema.fields.map(({ name }) => [name, table.getChild(name).toArray()]));

// The titles are the bulk, so they come once, through a component of their own.
let library = null;

/** The server's points, with their places on the screen. A point is known by its index, d. */
class Scene {
  constructor(data) {
    Object.assign(this, { data }, columns(data.points), columns(data.links));
    this.colour = Array.from(this.shade, (shade) => data.palette[shade]);
    [this.left, this.top] = [this.x.slice(), this.y.slice()];
  }

  /** `inView` gets the first `most` points on the screen. */
  project(camera, most) {
    this.inView = [];
    for (let d = 0; d < this.x.length; d++) {
      this.left[d] = camera.screenX(this.x[d]);
      this.top[d] = camera.screenY(this.y[d]);
      if (this.inView.length < most && camera.sees(this.left[d], this.top[d])) this.inView.push(d);
    }
    this.growth = Math.min(camera.place.zoom ** 0.45, 5) * clamp(camera.width / 1000, 0.7, 1.3);
  }

  radius(d) {
    return Math.min(this.size[d] * this.growth, 5 + 1.3 * this.size[d]);
  }

  /** The point at a pixel, lit ones first, or -1. */
  at([left, top]) {
    let [best, least] = [-1, Infinity];
    for (const d of this.inView) {
      const distance = Math.sqrt((this.left[d] - left) ** 2 + (this.top[d] - top) ** 2);
      const cost = distance + (this.state[d] === FILTERED_OUT ? 2 * NEAR : 0);
      if (cost < least && distance < this.radius(d) + NEAR) [best, least] = [d, cost];
    }
    return best;
  }

  about(d) {
    const row = this.row[d];
    const sources = [this.data.unlisted, library].filter(Boolean);
    const found = sources.map((table) => [table, table.getChild("row").toArray().indexOf(row)]).find(([, at]) => at >= 0);
    return found ? found[0].get(found[1]) : { title: "" };
  }
}

class DocumentMap {
  constructor(root) {
    this.root = root;
    this.find = (selector) => root.querySelector(selector);
    this.camera = new Camera(() => this.moved());
    this.names = new Names(this.find(".names"));
    followGestures(this.find(".stage"), this.camera, this);
    const actions = {
      lasso: () => this.setLassoing(!this.isLassoing),
      closer: () => this.camera.zoomBy(2),
      farther: () => this.camera.zoomBy(0.5),
      matches: () => this.camera.flyTo(this.camera.framing(this.scene.data.matchFrame, 5)),
      whole: () => this.camera.flyTo(this.camera.framing(this.scene.data.frame, 1)),
      picture: () => savePicture(root, this.scene, this.camera, this.painted),
      large: () => this.setLarge(!("large" in root.dataset)),
    };
    for (const [name, onclick] of Object.entries(actions)) this.find(`[name=${name}]`).onclick = onclick;
    this.resizing = new ResizeObserver(() => this.redraw());
    this.resizing.observe(root);
    document.fonts.ready.then(() => {
      this.names.shapes.clear();
      this.redraw();
    });
    const surround = root.closest(".st-key-map"); // it holds the legend too
    surround.onpointerover = ({ target }) => {
      if (!root.contains(target)) this.hover(target.closest(".map-legend") ? target.dataset : {});
    };
    surround.onpointerleave = () => this.hover({});
    surround.onkeydown = ({ key }) => {
      if (key === "Escape") this.escape();
    };
  }

  update(data, tell) {
    const { camera } = this;
    const isAnotherLayout = data.view !== this.scene?.data.view;
    Object.assign(this, { scene: new Scene(data), tell, pointed: null });
    camera.fit(data.frame, this.root.clientWidth, this.root.clientHeight);
    if (isAnotherLayout) camera.place = JSON.parse(sessionStorage.getItem(data.view)) ?? this.firstPlace();
    if (data.reveal && data.reveal.id !== sessionStorage.getItem("map-revealed")) {
      sessionStorage.setItem("map-revealed", data.reveal.id);
      this.root.scrollIntoView({ block: "nearest" });
      camera.flyTo(camera.framing(data.reveal.frame, data.reveal.zoom));
    }
    this.find("[name=matches]").hidden = !data.matchFrame;
    this.redraw();
  }

  /** When one layout replaces another, who has zoomed in on a selection stays with it. */
  firstPlace() {
    const [{ frame, selected }, zoom] = [this.scene.data, this.camera.place?.zoom];
    return selected && zoom > 1 ? { x: selected[0], y: selected[1], zoom } : this.camera.framing(frame, 1);
  }

  moved() {
    this.isMoving = true;
    this.hover({});
    this.redraw();
    clearTimeout(this.resting);
    this.resting = setTimeout(() => {
      this.isMoving = false;
      sessionStorage.setItem(this.scene.data.view, JSON.stringify(this.camera.place));
      this.redraw();
    }, REST_MS);
  }

  redraw() {
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      if (this.root.clientWidth) this.draw();
    });
  }

  draw() {
    const { scene, camera, pointed, isMoving } = this;
    camera.fit(scene.data.frame, this.root.clientWidth, this.root.clientHeight);
    scene.project(camera, isMoving ? MOST_WHILE_MOVING : Infinity);
    const named = this.names.show(scene, camera, this.coveredBoxes());
    const isLit = (d) => scene.state[d] === LIT && (!pointed || scene[pointed.kind][d] === pointed.number);
    paintGlow(this.find(".glow"), scene, camera);
    this.painted = { named, isLit, density: devicePixelRatio };
    paint(this.find(".points"), scene, camera, this.painted);
    this.root.dataset.drawn = scene.inView.length;
  }

  /** The tools, the legend and the selection's card, which moves to the side away from it. */
  coveredBoxes() {
    const { selected } = this.scene.data;
    if (selected && !this.isMoving) this.root.dataset.card = this.camera.screenX(selected[0]) > 0.58 * this.camera.width ? "left" : "right";
    const origin = this.root.getBoundingClientRect();
    return [...document.querySelectorAll(".document-map .tools, .map-legend, .st-key-map-panel")].map((element) => {
      const { left, top, width, height } = element.getBoundingClientRect();
      return { x: left - origin.left + width / 2, y: top - origin.top + height / 2, width, height };
    });
  }

  /** `name` is the dataset of what the pointer is over. A group's name or key picks out its points. */
  hover(name, pixel) {
    const kind = ["theme", "topic", "subtopic", "shade"].find((kind) => kind in name);
    const pointed = kind ? { kind, number: Number(name[kind]) } : null;
    if (JSON.stringify(pointed) !== JSON.stringify(this.pointed)) this.redraw();
    this.pointed = pointed;
    this.showTip(kind ? -1 : this.pointAt(name, pixel));
  }

  pointAt(name, pixel) {
    return Number(name.point ?? (pixel && this.scene.inView ? this.scene.at(pixel) : -1));
  }

  showTip(d) {
    const { scene, camera } = this;
    const [ring, tip] = [this.find(".ring"), this.find(".tip")];
    ring.hidden = tip.hidden = d < 0;
    if (d < 0) return;
    const [x, y, { title, year, cited }] = [scene.left[d], scene.top[d], scene.about(d)];
    tip.children[0].textContent = title;
    tip.children[1].textContent = [scene.data.topicLabels[scene.topic[d]], year, cited && `cited ${cited}× here`].filter(Boolean).join(" · ");
    Object.assign(ring.style, { left: `${x}px`, top: `${y}px`, width: `${2 * scene.radius(d) + 8}px` });
    const left = clamp(x - tip.offsetWidth / 2, 4, camera.width - tip.offsetWidth - 4);
    tip.style.translate = `${left}px ${y > tip.offsetHeight + 24 ? y - tip.offsetHeight - 16 : y + 16}px`;
  }

  /** A topic's name is a link, which ui/shell.py follows. */
  click(name, pixel) {
    if ("topic" in name) return;
    if ("subtopic" in name) return this.tell({ subtopic: Number(name.subtopic) });
    if ("theme" in name) {
      const { x, y } = this.scene.data.themes.find(({ number }) => number === Number(name.theme));
      return this.camera.flyTo({ x, y, zoom: 2.2 });
    }
    const d = this.pointAt(name, pixel);
    if (d >= 0 || this.scene.data.selected) this.tell({ rows: d < 0 ? [] : [this.scene.row[d]] });
  }

  trace(pixels) {
    this.find(".outline polygon").setAttribute("points", pixels.join(" "));
  }

  lasso(outline) {
    this.setLassoing(false);
    this.tell({ outline });
  }

  escape() {
    if (this.isLassoing) this.setLassoing(false);
    else if (this.scene.data.selected) this.tell({ rows: [] });
    else this.setLarge(false);
  }

  setLarge(isOn) {
    this.root.toggleAttribute("data-large", isOn);
    this.find("[name=large]").textContent = isOn ? "Shrink" : "Enlarge";
  }

  setLassoing(isOn) {
    this.find("[name=lasso]").ariaPressed = this.isLassoing = isOn;
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".document-map");
  if (!root) {
    library = data.titles;
    return document.querySelector(".document-map")?.map?.redraw();
  }
  root.map ??= new DocumentMap(root);
  root.map.update(data, (choice) => setTriggerValue("choice", choice));
  return () => root.map.resizing.disconnect();
}
