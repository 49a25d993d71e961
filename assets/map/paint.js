// The documents and links on a canvas. `scene` is made in map.js.

const [FILTERED_OUT, DIMMED, LIT] = [0, 1, 2];
const MOST_LINKS_IN_VIEW = 1200;
const GLOW = { shrink: 8, points: 2500 };
const BEND = 0.16;
const PREDICTED = "#d6336c";

function penFor(canvas, { width, height }, density) {
  Object.assign(canvas, { width: width * density, height: height * density });
  const pen = canvas.getContext("2d");
  pen.scale(density, density);
  return pen;
}

function disc(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function cross(pen, x, y, radius) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(Math.PI / 4);
  pen.fillRect(-radius, -0.8, 2 * radius, 1.6);
  pen.fillRect(-0.8, -radius, 1.6, 2 * radius);
  pen.restore();
}

/** Wide, faint discs on a tiny canvas. The browser's enlarging blurs them into regions. */
function paintGlow(canvas, scene, camera) {
  const pen = penFor(canvas, camera, 1 / GLOW.shrink);
  const lit = scene.inView.filter((d) => scene.state[d] === LIT && scene.stays[d]);
  const step = Math.ceil(lit.length / GLOW.points);
  const wider = clamp(40 / Math.sqrt(scene.inView.length), 1, 1.8); // few points lie far apart
  pen.globalAlpha = 0.035 * wider;
  for (let i = 0; i < lit.length; i += step) {
    pen.fillStyle = scene.colour[lit[i]];
    disc(pen, scene.left[lit[i]], scene.top[lit[i]], wider * (10 + 14 * ((i * 0.618) % 1))); // no common edge
    pen.fill();
  }
}

/** Arcs, so that the links between two groups run together. With no colour, each has its source's. */
function paintLines(pen, { left, top, colour }, pairs, style, dashes = []) {
  Object.assign(pen, style).setLineDash(dashes);
  for (const [a, b] of pairs) {
    const [across, down] = [left[b] - left[a], top[b] - top[a]];
    if (!style.strokeStyle) pen.strokeStyle = colour[a];
    pen.beginPath();
    pen.moveTo(left[a], top[a]);
    pen.quadraticCurveTo(left[a] + across / 2 - BEND * down, top[a] + down / 2 + BEND * across, left[b], top[b]);
    pen.stroke();
  }
}

/** The first links with a lit end and both on screen, so that zooming in brings out more. */
function linksInView({ source, target, left, top }, camera, isLit) {
  const pairs = [];
  for (let i = 0; i < source.length && pairs.length < MOST_LINKS_IN_VIEW; i++) {
    const [a, b] = [source[i], target[i]];
    if (camera.sees(left[a], top[a]) && camera.sees(left[b], top[b]) && (isLit(a) || isLit(b))) pairs.push([a, b]);
  }
  return pairs;
}

function paintPoints(pen, scene, points, opacity, rim) {
  Object.assign(pen, { globalAlpha: opacity, strokeStyle: rim, lineWidth: 0.7 });
  for (let i = points.length - 1; i >= 0; i--) {
    const d = points[i];
    const [x, y, radius] = [scene.left[d], scene.top[d], scene.radius(d)];
    pen.fillStyle = scene.colour[d];
    if (!scene.stays[d]) {
      cross(pen, x, y, Math.max(radius, 2.5));
      continue;
    }
    if (radius < 1.5) {
      pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius); // looks the same, and is quicker
      continue;
    }
    disc(pen, x, y, radius);
    pen.fill();
    if (rim && radius > 3.5) pen.stroke();
  }
}

function paintRings(pen, scene, points, gap, style) {
  Object.assign(pen, style).setLineDash([]);
  for (const d of points) {
    disc(pen, scene.left[d], scene.top[d], scene.radius(d) + gap);
    pen.stroke();
  }
}

/** `named` are the points that carry a title. `isLit` may narrow the scene's lit points. */
function paint(canvas, scene, camera, { named, isLit, density }) {
  const pen = penFor(canvas, camera, density);
  const style = getComputedStyle(canvas);
  const [ink, paper] = [style.color, style.getPropertyValue("--st-background-color")];
  const { ownLinks, predicted, chosen } = scene.data;

  const links = linksInView(scene, camera, isLit);
  const faint = clamp(5 / Math.sqrt(links.length), 0.1, 0.45) * (chosen.length ? 0.5 : 1);
  paintLines(pen, scene, links, { globalAlpha: faint, lineWidth: 1 / devicePixelRatio });
  paintPoints(pen, scene, scene.inView.filter((d) => !isLit(d)), 0.22);
  paintPoints(pen, scene, scene.inView.filter(isLit), 0.85, paper);
  paintLines(pen, scene, ownLinks, { strokeStyle: ink, globalAlpha: 0.45, lineWidth: 1 });
  paintLines(pen, scene, predicted, { strokeStyle: PREDICTED, globalAlpha: 0.9, lineWidth: 1.3 }, [5, 4]);
  paintRings(pen, scene, new Set([...named, ...ownLinks.flat()]), 0, { strokeStyle: ink, globalAlpha: 0.8, lineWidth: 1.2 });
  paintRings(pen, scene, chosen, 5, { strokeStyle: ink, globalAlpha: 1, lineWidth: 2.5 });
}
