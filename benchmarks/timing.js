// Times, inside the page, from an action to the frame that paints its result.
window.timed = {
  painted: () => new Promise((done) => requestAnimationFrame(() => setTimeout(done))),
  browser: () => [...document.querySelectorAll("*")].find((node) => node.shadowRoot?.querySelector(".browser"))?.shadowRoot,

  async toPassage(act) {
    const detail = this.browser().querySelector(".detail");
    const changed = new Promise((done) => new MutationObserver(done).observe(detail, { attributeFilter: ["data-key"] }));
    const start = performance.now();
    act();
    await changed;
    await this.painted();
    return performance.now() - start;
  },

  // A row far from the last, so that its passage has not been fetched ahead.
  async click(turn) {
    const list = this.browser().querySelector(".rows");
    list.scrollTop = ((turn + 1) * list.scrollHeight) / 40;
    await new Promise((done) => setTimeout(done, 500));
    return this.toPassage(() => list.querySelectorAll(".row")[8].click());
  },

  key() {
    return this.toPassage(() => document.dispatchEvent(new KeyboardEvent("keydown", { key: "j" })));
  },

  // Until the last change to the page, charts and list included, before a second and a half of quiet.
  async toggle(label) {
    const control = document.querySelector(`input[aria-label="${label}"]`) ?? [...document.querySelectorAll("a[role=switch]")].find((link) => link.text === label);
    let last;
    const observer = new MutationObserver(() => this.painted().then(() => (last = performance.now())));
    for (const root of [document.querySelector("[data-testid=stMainBlockContainer]"), this.browser()]) {
      if (root) observer.observe(root, { subtree: true, childList: true, characterData: true });
    }
    const start = performance.now();
    control.click();
    while (performance.now() - (last ?? start + 20000) < 1500) await new Promise((done) => setTimeout(done, 100));
    observer.disconnect();
    if (!last) throw new Error("The page did not change.");
    return last - start;
  },
};
