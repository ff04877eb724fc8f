// A diagram too large for its frame pans and zooms as the map does. run/viewer.html has the markup.
// It needs only viewport.js, so that a report that is a file of its own can hold it too.
"use strict";

for (const viewer of document.querySelectorAll(".viewer")) {
  const stage = viewer.querySelector(".viewer-stage");
  const svg = stage.querySelector("svg");
  let viewport, width, target = svg.querySelector(`[data-box="${viewer.dataset.openOn}"]`);

  // A box near an edge is not centred, which would leave half the frame empty.
  const reveal = (box) => {
    viewport.reveal(box);
    const within = (offset, spare) => (spare > 0 ? spare / 2 : Math.min(0, Math.max(spare, offset)));
    const { x, y, scale } = viewport;
    viewport.place(within(x, stage.clientWidth - viewport.width * scale), within(y, stage.clientHeight - viewport.height * scale), scale);
  };

  const start = () => {
    viewport = new skillgraph.Viewport(stage, () => {});
    viewer.classList.add("live");
    stage.ariaLabel = "Diagram. Arrow keys pan, plus and minus zoom, and 0 fits.";
    const actions = { in: () => viewport.zoom(1.25), out: () => viewport.zoom(0.8), fit: () => viewport.fit() };
    for (const button of viewer.querySelectorAll("[data-zoom]")) button.addEventListener("click", actions[button.dataset.zoom]);
    // A press must not move the box that is about to be clicked.
    svg.addEventListener("focusin", (event) => event.target.matches(".box:focus-visible") && reveal(event.target));
  };

  const open = () => {
    // A phone's bars resize the window while it scrolls, and printing hides the frame.
    if (!stage.offsetWidth || stage.offsetWidth === width) return;
    width = stage.offsetWidth;
    const isTooLarge = stage.scrollWidth > stage.clientWidth || stage.scrollHeight > stage.clientHeight;
    if (!viewport && !isTooLarge) return;
    if (!viewport) start();
    viewport.show(svg, 140);
    if (target) reveal(target);
  };
  open();
  addEventListener("resize", open);

  // Another script brings a box into sight by sending it this event.
  svg.addEventListener("reveal", (event) => {
    target = event.target;
    if (viewport) reveal(target);
  }, true);
}
