// The map on a narrow screen: its boxes in one column at full size, with arrows in lanes beside them.
"use strict";

// Moves the boxes and arrows of a view's own picture. With a choice, only what is lit is kept.
skillgraph.mapColumn = (svg, view, room) => {
  const GAP = 20, LANE = 9, EDGE = 12, HEAD = 7;
  const along = svg.dataset.direction === "right" ? "e" : "f";
  // The picture's own places are read once, as they give the order.
  svg.column ??= [...svg.querySelectorAll("[data-box]")].map((element) => {
    const { width, height } = element.getBBox();
    return { element, width, height, id: view.boxes[element.dataset.box], at: element.transform.baseVal[0].matrix[along] };
  }).sort((a, b) => a.at - b.at);
  const hasChoice = Boolean(svg.querySelector(".box.lit"));
  const kept = new Map(svg.column.filter((box) => !hasChoice || box.element.matches(".lit")).map((box) => [box.id, box]));
  const arrows = [...svg.querySelectorAll("[data-arrow]")].map((element) => ({ element, ...view.arrows[element.dataset.arrow] }));
  const drawn = arrows.filter(({ element }) => element.matches(hasChoice ? ".lit" : ":not(.filtered)"));

  // Boxes that arrows join stay together. Around a choice, what leads to it is above it.
  const pieces = new Set();
  for (const first of kept.keys()) {
    const piece = new Set(pieces.has(first) ? [] : [first]);
    for (const id of piece) for (const { from, to } of drawn) if (from === id || to === id) piece.add(from).add(to);
    for (const id of kept.keys()) if (piece.has(id)) pieces.add(id);
  }
  const chosen = view.boxes[svg.querySelector(".chosen")?.dataset.box];
  const side = (id) => (id === chosen ? 1 : drawn.some(({ from, to }) => from === id && to === chosen) ? 0 : 2);
  const boxes = [...pieces].sort((a, b) => side(a) - side(b)).map((id) => kept.get(id));

  const widest = Math.max(...boxes.map((box) => box.width));
  const width = Math.max(room, widest + 6 * EDGE), middle = width / 2;
  let height = EDGE;
  boxes.forEach((box, row) => {
    Object.assign(box, { row, y: height + box.height / 2 });
    box.element.setAttribute("transform", `translate(${middle} ${box.y})`);
    height += box.height + (hasChoice ? GAP * 0.7 : GAP);
  });
  for (const box of svg.column) box.element.style.display = kept.has(box.id) ? "" : "none";
  for (const arrow of arrows) arrow.element.style.display = drawn.includes(arrow) ? "" : "none";

  // Arrows from one box share a lane, and so do arrows to one. The shortest are nearest, on either side.
  const lanes = [], mostLanes = Math.max(1, Math.floor((middle - widest / 2 - 2 * EDGE) / LANE)) * 2;
  const span = ({ from, to }) => [kept.get(from).row, kept.get(to).row].sort((a, b) => a - b);
  for (const arrow of drawn.sort((a, b) => span(a)[1] - span(a)[0] - span(b)[1] + span(b)[0])) {
    const [from, to, [first, last]] = [kept.get(arrow.from), kept.get(arrow.to), span(arrow)];
    let line, head;
    if (to.row === from.row + 1) {
      const tip = to.y - to.height / 2;
      line = `M${middle} ${from.y + from.height / 2}V${tip - HEAD}`;
      head = `M${middle} ${tip}l-4 ${-HEAD}h8Z`;
    } else {
      const shares = (other) => span(other)[1] < first || span(other)[0] > last || other.from === arrow.from || other.to === arrow.to;
      let lane = lanes.findIndex((others) => others.every(shares));
      if (lane < 0) lane = lanes.push([]) - 1;
      lanes[lane].push(arrow);
      const out = lane % 2 ? -1 : 1, down = Math.sign(to.y - from.y);
      const x = middle + out * (widest / 2 + 2 * EDGE + LANE * ((lane % mostLanes) >> 1)), tip = middle + (out * to.width) / 2;
      line = `M${middle + (out * from.width) / 2} ${from.y + 5 * down}H${x - 6 * out}q${6 * out} 0 ${6 * out} ${6 * down}` +
        `V${to.y - 11 * down}q0 ${6 * down} ${-6 * out} ${6 * down}H${tip + HEAD * out}`;
      head = `M${tip} ${to.y - 5 * down}l${HEAD * out} -4v8Z`;
    }
    for (const path of arrow.element.querySelectorAll("path")) path.setAttribute("d", path.matches(".head") ? head : line);
  }
  svg.classList.add("column");
  svg.firstElementChild.removeAttribute("transform");
  for (const [name, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` })) svg.setAttribute(name, value);
};
