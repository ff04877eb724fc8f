// A flow's page: the step that the address names is marked in the diagram as well as in the table.
"use strict";

(() => {
  const figure = document.querySelector(".page-flow [id='page.diagram']");
  const status = document.querySelector(".marked-step");
  if (!figure || !status) return;
  const { element } = skillgraph;

  const mark = () => {
    const row = document.querySelector(".flow-steps tr:target");
    const box = row && figure.querySelector(`[data-box="${row.dataset.stepBox}"]`);
    figure.querySelector(".marked")?.classList.remove("marked");
    status.replaceChildren();
    if (!box) return;
    box.classList.add("marked");
    box.dispatchEvent(new Event("reveal"));
    status.append(
      element("a", { href: location.hash }, row.querySelector("strong").textContent), " is marked, here and in the table.",
      ...[...row.querySelectorAll(".step-fault")].map((fault) => fault.cloneNode(true)));
    return box;
  };
  addEventListener("hashchange", mark);
  addEventListener("load", mark);

  // With no script these links lead to the step's row.
  for (const link of document.querySelectorAll("[data-in-diagram]")) {
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      location.hash = link.hash;
      const box = mark();
      status.parentElement.scrollIntoView();
      box?.scrollIntoView({ block: "nearest" });
      box?.focus({ preventScroll: true });
    });
  }
})();
