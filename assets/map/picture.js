// The map as it is on screen, with its names and legend, as a PNG file.

const PICTURE_DENSITY = 3;

/** Copy the swatches and the text inside `element` to `pen`, whose corner is at `origin`. */
function copyElement(pen, element, origin, paper) {
  const placeOf = (thing) => {
    const { left, top, width, height } = thing.getBoundingClientRect();
    return [left - origin.left, top - origin.top, width, height];
  };
  for (const swatch of [element, ...element.querySelectorAll("b, i")]) {
    const { backgroundColor, borderRadius } = getComputedStyle(swatch);
    pen.fillStyle = backgroundColor;
    pen.beginPath();
    pen.roundRect(...placeOf(swatch), parseFloat(borderRadius));
    pen.fill();
  }
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  Object.assign(pen, { strokeStyle: paper, lineWidth: 4, lineJoin: "round" });
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    const { color, fontWeight, fontSize, fontFamily, direction } = getComputedStyle(parentElement);
    const range = new Range();
    range.selectNode(texts.currentNode);
    const [left, top] = placeOf(range);
    Object.assign(pen, { fillStyle: color, font: `${fontWeight} ${fontSize} ${fontFamily}`, textAlign: "left", direction });
    const baseline = top + pen.measureText(data).fontBoundingBoxAscent;
    pen.strokeText(data, left, baseline);
    pen.fillText(data, left, baseline);
  }
}

function savePicture(root, scene, camera, options) {
  const [picture, points, glow] = [document.createElement("canvas"), ...[".points", ".glow"].map((part) => root.querySelector(part))];
  const pen = penFor(picture, camera, PICTURE_DENSITY);
  const paper = (pen.fillStyle = getComputedStyle(root).getPropertyValue("--st-background-color"));
  const whole = [0, 0, camera.width, camera.height];
  pen.fillRect(...whole);
  paint(points, scene, camera, { ...options, density: PICTURE_DENSITY });
  for (const layer of [glow, points]) {
    pen.globalAlpha = getComputedStyle(layer).opacity;
    pen.drawImage(layer, ...whole);
  }
  for (const element of document.querySelectorAll(".document-map .names, .map-legend")) {
    copyElement(pen, element, root.getBoundingClientRect(), paper);
  }
  picture.toBlob((file) => {
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download: "map.png" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}
