// Added to each page by `skills serve`, and never part of a built site.
(async ({ dataset }) => {
  const first = JSON.parse(dataset.state);
  const banner = document.createElement("pre");
  banner.setAttribute("role", "alert");
  banner.style.cssText = "position:fixed;inset:auto 0 0;z-index:99;margin:0;padding:1rem;border:0;border-radius:0;" +
    "background:#8f1620;color:#fff;white-space:pre-wrap";
  for (let state = first; state.builds === first.builds; ) {
    banner.textContent = `The last edit could not be built, so this is the site before it.\n${state.problem}`;
    if (state.problem) document.body.append(banner);
    try {
      state = await (await fetch(`${dataset.path}?after=${state.version}`)).json();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 2000));
    }
  }
  location.reload();
})(document.currentScript);
