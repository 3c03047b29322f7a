// Puts the catalog's answers first in the theme's search box, on every page of the site.
// Nothing more is loaded until a reader enters the box.
{
  /** @param {EventTarget | null | undefined} input */
  const attach = async (input) => {
    if (!(input instanceof HTMLInputElement)) return;
    const results = input.matches("[data-md-component=search-query]")
      ? document.querySelector("[data-md-component=search-result]") // Material
      : input.getRootNode() instanceof ShadowRoot && // Zensical
        input.closest("dialog")?.querySelector("[role=status]:has(+ [role=listbox])");
    if (results) (await import("./errors-search.js")).answerIn(input, results);
  };
  document.addEventListener("focusin", (event) => attach(event.composedPath()[0]), true);
  attach(document.activeElement); // A link can open the box as the page loads.
}

// With `navigation.instant`, a theme on a slow device can scroll elsewhere just after a link has
// landed. Until the reader does something, the entry is brought back.
{
  /** @param {boolean} isFollowed Otherwise the browser may be restoring a reader's place. */
  const holdLink = (isFollowed) => {
    const id = location.hash.slice(1);
    if (!document.getElementById(id)?.closest(".es-entries")) return;
    const reader = new AbortController();
    const { signal } = reader;
    for (const type of ["wheel", "touchstart", "keydown", "pointerdown", "hashchange"]) {
      addEventListener(type, () => reader.abort(), { signal, passive: true, capture: true });
    }
    const land = () => {
      const entry = document.getElementById(id); // A theme can replace the page's content.
      if (!entry) return;
      const { top } = entry.getBoundingClientRect();
      if (scrollY === 0 || (isFollowed && (top < 0 || top > innerHeight))) entry.scrollIntoView();
    };
    // Entries that are laid out late can move it with no scroll event.
    const timer = setInterval(land, 100);
    signal.addEventListener("abort", () => clearInterval(timer));
    addEventListener("scroll", land, { signal, passive: true });
    setTimeout(() => reader.abort(), 5000);
  };
  addEventListener("hashchange", () => setTimeout(() => holdLink(true)));
  holdLink(false);
}
