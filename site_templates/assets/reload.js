// Added to each page by `skills serve`, and never part of a built site.
(async ({ dataset }) => {
  const first = JSON.parse(dataset.state);
  const [banner, words, close] = ["div", "pre", "button"].map((tag) => document.createElement(tag));
  banner.setAttribute("role", "alert");
  banner.style.cssText = "position:fixed;inset:auto 0 0;z-index:99;display:flex;align-items:start;gap:1rem;" +
    "max-height:40vh;overflow:auto;padding:1rem;background:#8f1620;color:#fff";
  words.style.cssText = "flex:1;margin:0;padding:0;border:0;background:none;white-space:pre-wrap";
  close.style.cssText = "padding:.2rem .7rem;border:1px solid;border-radius:5px;background:none;color:inherit";
  close.textContent = "Hide";
  close.addEventListener("click", () => banner.remove());
  banner.append(words, close);
  let state = first;
  for (let shown; state.run === first.run && state.builds === first.builds; ) {
    if (state.version !== shown && (state.problem || state.faults.length)) {
      words.textContent = state.problem
        ? `The last edit could not be built, so this is the site before it.\n${state.problem}`
        : ["New since the preview started:", ...state.faults].join("\n");
      document.body.append(banner);
    }
    shown = state.version;
    try {
      state = await (await fetch(`${dataset.path}?run=${first.run}&after=${state.version}`)).json();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }
  if (state.top === first.top) location.reload();
  else location.replace(state.top + location.pathname.slice(first.top.length) + location.search + location.hash);
})(document.currentScript);
