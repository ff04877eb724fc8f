// The map's picture: showing a view, and lighting up what is chosen in it.
"use strict";

skillgraph.MapStage = class {
  static STROKES = { explicit: "thick", derived: "solid", backed: "dashed", heuristic: "dotted", weak: "dotted" };
  static isProse = (source) => !["explicit", "derived"].includes(source);
  static NO_VIEW = { svg: "", boxes: [], arrows: [] };

  constructor(element, onMove) {
    Object.assign(this, { element, onMove });
    element.addEventListener("keyup", (event) => {
      if (event.key === "Tab" && event.target !== element) this.viewport?.reveal(event.target);
    });
  }

  show(view) {
    const { element } = this;
    const hadFocus = element.contains(document.activeElement);
    Object.assign(this, { view, lastChosen: null });
    element.innerHTML = view.svg; // Made and escaped by the build.
    element.hidden = !view.svg;
    for (const link of element.querySelectorAll("a")) link.setAttribute("href", skillgraph.top + link.getAttribute("href"));
    this.width = element.firstElementChild?.width.baseVal.value ?? 0;
    if (hadFocus) element.focus({ preventScroll: true });
  }

  get chosen() {
    return this.element.querySelector(".chosen");
  }

  // Whether the picture could be read only in part, on a screen that has little room to pan it.
  get isNarrow() {
    const room = this.element.clientWidth;
    return room < 600 && this.width * 0.85 + 8 > room;
  }

  // The id of the part, or the arrow, that an element belongs to.
  at(target) {
    const { box, arrow } = target.closest("[data-box], [data-arrow]")?.dataset ?? {};
    return { id: this.view.boxes[box], arrow: this.view.arrows[arrow] };
  }

  // Where the reader left the picture, or else where it opens.
  frame(centre) {
    if (!this.view.svg) return;
    // Labels are 13 px, so they open at 12 px. Until now, the page's own picture has stood.
    this.viewport ??= new skillgraph.Viewport(this.element, this.onMove, 0.925);
    const svg = this.element.firstElementChild;
    if (this.isNarrow) skillgraph.mapColumn(svg, this.view, this.element.clientWidth - 8);
    this.viewport.show(svg);
    if (this.isNarrow) return this.viewport.place(4, 4, Math.min(1, (this.element.clientWidth - 8) / this.viewport.width));
    // To see all of it is worth labels of 11 px.
    if (this.viewport.width * 0.85 + 8 <= this.element.clientWidth) this.viewport.fit(0.85);
    const [x, y, scale] = centre.split(",").map(Number);
    if (Number.isFinite(x + y) && scale >= 0.1 && scale <= 4) this.viewport.centre = [x, y, scale];
  }

  // The whole picture if it fits, or else the choice and its neighbours, or else the choice.
  revealChoice() {
    const lit = [...this.element.querySelectorAll(".box.lit")];
    if (!lit.length) return;
    if (this.isNarrow) return this.viewport.revealAll([this.chosen ?? lit[0]]);
    const { viewport } = this;
    if (viewport.revealAll([...this.element.querySelectorAll(".box, .group")]) || viewport.revealAll(lit, 0.8)) return;
    const middle = this.chosen ?? lit[0];
    viewport.centre = [middle.transform.baseVal[0].matrix.e, ...viewport.centre.slice(1)];
    viewport.revealAll([middle]);
  }

  // With `onward`, all that leads to the chosen part, and all that it leads to, is half lit.
  highlight({ skill, from, to }, passes, onward) {
    const { boxes, arrows } = this.view;
    const shown = arrows.filter((arrow) => arrow.sources.some(passes));
    const lit = shown.filter((arrow) => (skill ? [arrow.from, arrow.to].includes(skill) : arrow.from === from && arrow.to === to));
    const litBoxes = new Set([skill, ...lit.flatMap((arrow) => [arrow.from, arrow.to])]);
    const followed = onward && skill ? shown.filter((arrow) => !arrow.spare || lit.includes(arrow)) : [];
    const [before, after] = [["to", "from"], ["from", "to"]].map(([near, far]) => {
      const found = new Set([skill]);
      for (const id of found) for (const arrow of followed) if (arrow[near] === id) found.add(arrow[far]);
      return found;
    });

    this.element.classList.toggle("has-choice", boxes.includes(skill) || lit.length > 0);
    for (const part of this.element.querySelectorAll("[data-box]")) {
      const id = boxes[part.dataset.box];
      part.classList.toggle("chosen", id === skill);
      part.classList.toggle("lit", litBoxes.has(id));
      part.classList.toggle("reached", before.has(id) || after.has(id));
    }
    this.lastChosen = this.chosen ?? this.lastChosen; // Where the keyboard goes back to.
    for (const part of this.element.querySelectorAll("[data-arrow]")) {
      const arrow = arrows[part.dataset.arrow];
      const strongest = arrow.sources.find(passes);
      const { STROKES } = this.constructor;
      for (const stroke of Object.values(STROKES)) part.classList.toggle(stroke, stroke === STROKES[strongest]);
      // A filter may have taken away the longer way for which an arrow was left out.
      const isSpare = arrow.spare && arrows.every((each) => each.spare || shown.includes(each));
      part.classList.toggle("filtered", !strongest || (isSpare && !lit.includes(arrow)));
      part.classList.toggle("lit", lit.includes(arrow));
      part.classList.toggle("reached", followed.includes(arrow) && (before.has(arrow.to) || after.has(arrow.from)));
    }
  }
};
