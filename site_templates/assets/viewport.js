// Panning and zooming an SVG in a window, by mouse, touch and keyboard.
"use strict";

skillgraph.Viewport = class {
  // Whether Enter made a click. Firefox counts such a click on an SVG link as one of the mouse.
  static isByKey = (event) => !event.detail || event.pointerType === "";

  // `onMove` is called after the reader has moved the picture, which never opens at less than the scale `readable`.
  constructor(stage, onMove, readable = 0.78) {
    Object.assign(this, { stage, onMove, readable, x: 0, y: 0, scale: 1, pointers: new Map(), travelled: 0 });
    stage.classList.add("live");
    stage.addEventListener("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (event) => this.#release(event));
    stage.addEventListener("dragstart", (event) => event.preventDefault());
    stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    stage.addEventListener("keydown", (event) => this.#key(event));
    // The click that ends a drag chooses nothing.
    stage.addEventListener("click", (event) => {
      if (!this.constructor.isByKey(event) && this.travelled > 5) {
        event.preventDefault();
        event.stopImmediatePropagation();
      }
    }, true);
  }

  show(svg, leastHeight = 360) {
    this.svg = svg;
    this.width = svg.width.baseVal.value;
    this.height = svg.height.baseVal.value;
    const across = Math.max(this.readable, Math.min(1, this.stage.clientWidth / this.width));
    this.stage.style.setProperty("--height", `${Math.max(leastHeight, this.height * across + 40)}px`);
    this.fit(this.readable);
    // Too large for the window: start where the workflow does.
    const boxes = [...svg.querySelectorAll(".box")].map((box) => box.transform.baseVal[0].matrix);
    const isWide = svg.dataset.direction === "right";
    const first = boxes.reduce((a, b) => ((isWide ? b.e < a.e : b.f < a.f) ? b : a));
    const start = (room, size, at) => Math.min(0, Math.max(room - size * this.scale, room / 2 - at * this.scale));
    const { clientWidth, clientHeight } = this.stage;
    this.place(this.x < 0 ? start(clientWidth, this.width, first.e) : this.x, this.y < 0 ? start(clientHeight, this.height, first.f) : this.y, this.scale);
  }

  fit(least = 0) {
    const { clientWidth, clientHeight } = this.stage;
    const scale = Math.max(least, Math.min(1.1, (clientWidth - 8) / this.width, (clientHeight - 8) / this.height));
    this.place((clientWidth - this.width * scale) / 2, (clientHeight - this.height * scale) / 2, scale);
  }

  place(x, y, scale) {
    // Some of the picture always stays in sight.
    const within = (offset, room, size) => Math.min(room - 60, Math.max(60 - size * scale, offset));
    this.x = within(x, this.stage.clientWidth, this.width);
    this.y = within(y, this.stage.clientHeight, this.height);
    this.scale = scale;
    this.svg.style.transform = `translate(${this.x}px, ${this.y}px) scale(${scale})`;
  }

  // Bring a part of the picture to the middle, unless it is in sight already.
  reveal(part) {
    const [box, frame] = [part.getBoundingClientRect(), this.stage.getBoundingClientRect()];
    if (box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom) return;
    const dx = (frame.left + frame.right - box.left - box.right) / 2;
    const dy = (frame.top + frame.bottom - box.top - box.bottom) / 2;
    this.place(this.x + dx, this.y + dy, this.scale);
  }

  // Move just enough to have these parts in sight, if they fit at the scale `least`. Tells whether they do.
  revealAll(parts, least = this.readable) {
    const frame = this.stage.getBoundingClientRect();
    const boxes = parts.map((part) => part.getBoundingClientRect());
    const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])) - frame[side]);
    const [width, height] = [["right", "left", left], ["bottom", "top", top]]
      .map(([far, near, start]) => Math.max(...boxes.map((box) => box[far])) - frame[near] - start);
    const factor = Math.min(1, (frame.width - 16) / width, (frame.height - 16) / height);
    if (this.scale * factor < Math.min(this.scale, least)) return false;
    const moved = (start, size, room, offset) =>
      Math.max(8, Math.min(start, room - 8 - size * factor)) - (start - offset) * factor;
    this.place(moved(left, width, frame.width, this.x), moved(top, height, frame.height, this.y), this.scale * factor);
    return true;
  }

  // The point of the picture that is in the middle, and the scale. It means the same in a window of any size.
  get centre() {
    return [(this.stage.clientWidth / 2 - this.x) / this.scale, (this.stage.clientHeight / 2 - this.y) / this.scale, this.scale];
  }

  set centre([x, y, scale]) {
    this.place(this.stage.clientWidth / 2 - x * scale, this.stage.clientHeight / 2 - y * scale, scale);
  }

  zoom(factor, clientX, clientY) {
    const frame = this.stage.getBoundingClientRect();
    const x = clientX === undefined ? frame.width / 2 : clientX - frame.left;
    const y = clientY === undefined ? frame.height / 2 : clientY - frame.top;
    const scale = Math.min(4, Math.max(0.1, this.scale * factor));
    this.place(x - ((x - this.x) * scale) / this.scale, y - ((y - this.y) * scale) / this.scale, scale);
    this.onMove();
  }

  pan(dx, dy) {
    this.place(this.x + dx, this.y + dy, this.scale);
    this.onMove();
  }

  #press(event) {
    if (event.button) return;
    if (!this.pointers.size) this.travelled = 0;
    this.pointers.set(event.pointerId, event);
  }

  #drag(event) {
    const before = this.pointers.get(event.pointerId);
    if (!before) return;
    const [dx, dy] = [event.clientX - before.clientX, event.clientY - before.clientY];
    const other = [...this.pointers.values()].find((each) => each !== before);
    // The first move of a swipe that scrolls the page comes here too.
    const scrolls = event.pointerType === "touch" && !other && getComputedStyle(this.stage).touchAction !== "none";
    if (scrolls && this.travelled <= 5 && Math.abs(dy) > Math.abs(dx)) return;
    this.pointers.set(event.pointerId, event);
    this.travelled += Math.hypot(dx, dy);
    if (this.travelled <= 5) return;
    this.stage.classList.add("dragging");
    if (other) {
      const apart = (each) => Math.hypot(each.clientX - other.clientX, each.clientY - other.clientY) || 1;
      this.zoom(apart(event) / apart(before), (event.clientX + other.clientX) / 2, (event.clientY + other.clientY) / 2);
    }
    this.pan(dx / this.pointers.size, dy / this.pointers.size);
  }

  #release(event) {
    this.pointers.delete(event.pointerId);
    this.stage.classList.remove("dragging");
  }

  #wheel(event) {
    // A reader who is only scrolling past must not get caught in the map.
    if (!event.ctrlKey && !event.metaKey && !this.stage.contains(document.activeElement)) return;
    event.preventDefault();
    const delta = Math.max(-60, Math.min(60, event.deltaY * (event.deltaMode ? 16 : 1)));
    this.zoom(Math.exp(-delta * (event.ctrlKey ? 0.006 : 0.003)), event.clientX, event.clientY);
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
    const factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key];
    if (step) this.pan(...step);
    else if (factor) this.zoom(factor);
    else if (event.key === "0") {
      this.fit();
      this.onMove();
    } else return;
    event.preventDefault();
  }
};
