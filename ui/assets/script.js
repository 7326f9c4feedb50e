// @ts-check
// The server draws every page. This only keeps one up to date, and answers keys and pointers.

const POLL_MILLISECONDS = 1000;
const TYPING_MILLISECONDS = 200;
/** The parts of a page that are replaced when it is drawn again. */
const LIVE_PARTS = ["page", "freshness", "tabs"];

/** Only the latest request for a page may be shown. */
let latest = new AbortController();
let isDrawing = false;
let drawnAddress = location.pathname + location.search;

/** @param {boolean} isLost */
function showLost(isLost) {
  const banner = document.getElementById("lost");
  if (banner) banner.hidden = !isLost;
  document.body.classList.toggle("is-lost", isLost);
}

/**
 * Puts `next` in place of `current`, as the reader had left that: focused, typed in and scrolled.
 * @param {HTMLElement} current
 * @param {HTMLElement} next
 */
function replace(current, next) {
  const focused = document.activeElement;
  const hadFocus = focused !== null && current.contains(focused);
  const kept = "details, pre, .drawing";
  const before = [...current.querySelectorAll(kept)].map((old) => ({ old, left: old.scrollLeft }));
  for (const field of current.querySelectorAll("input")) {
    const twin = [...next.querySelectorAll("input")].find(({ name }) => name === field.name);
    if (twin) Object.assign(twin, { value: field.value, checked: field.checked });
  }
  current.replaceWith(next);
  next.querySelectorAll(kept).forEach((element, position) => {
    const was = before[position];
    if (was?.old.tagName !== element.tagName) return;
    element.scrollLeft = was.left;
    element.toggleAttribute("open", was.old.hasAttribute("open"));
  });
  if (hadFocus) refocus(focused, next);
}

/**
 * Gives the focus to what stands for `old` in `container`.
 * @param {Element} old
 * @param {HTMLElement} container
 */
function refocus(old, container) {
  const isSame = (/** @type {Element} */ other) =>
    other.classList[0] === old.classList[0] &&
    ["id", "href", "name"].every((name) => other.getAttribute(name) === old.getAttribute(name));
  const twin = [...container.getElementsByTagName(old.tagName)].find(isSame) ?? container;
  if (twin instanceof HTMLElement || twin instanceof SVGElement) twin.focus({ preventScroll: true });
}

/** Draws the page at the current address again. */
async function redraw() {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  isDrawing = true;
  drawnAddress = location.pathname + location.search;
  try {
    const response = await fetch(location.href, { signal });
    if (response.status === 401) return location.reload();
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    document.title = next.title;
    for (const id of LIVE_PARTS) {
      const current = document.getElementById(id);
      const drawn = next.getElementById(id);
      if (current && drawn && !current.isEqualNode(drawn)) replace(current, drawn);
    }
    markLine();
  } catch {
    if (!signal.aborted) showLost(true);
  } finally {
    if (!signal.aborted) isDrawing = false;
  }
}

async function follow() {
  const page = document.getElementById("page");
  if (page && !document.hidden && !isDrawing) {
    try {
      const stamp = await (await fetch("/ui/stamp")).text();
      showLost(false);
      if (stamp !== page.dataset.stamp || "passing" in page.dataset) await redraw();
    } catch {
      showLost(true);
    }
  }
  setTimeout(follow, POLL_MILLISECONDS);
}

/** `:target` would be lost when the page is drawn again. */
function markLine() {
  document.querySelector(".line.marked")?.classList.remove("marked");
  const named = document.getElementById(location.hash.slice(1));
  if (named?.matches(".line")) named.classList.add("marked");
  if (named instanceof HTMLDetailsElement) named.open = true;
}

/**
 * Lights up the arrows of the box that `event` is about, and the boxes at their other ends.
 * @param {Event} event
 */
function lightUp(event) {
  const target = event.target instanceof Element ? event.target : null;
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  const node = target?.closest("[data-node]");
  const drawing = node?.closest("svg");
  if (!node || !drawing) return;
  const number = node.getAttribute("data-node");
  drawing.classList.add("lit");
  node.classList.add("lit");
  for (const edge of drawing.querySelectorAll(`[data-from="${number}"], [data-to="${number}"]`)) {
    edge.classList.add("lit");
    for (const end of ["data-from", "data-to"]) {
      drawing.querySelector(`[data-node="${edge.getAttribute(end)}"]`)?.classList.add("lit");
    }
  }
}

/** @param {HTMLElement} button */
async function copy(button) {
  try {
    await navigator.clipboard.writeText(button.dataset.copy ?? "");
    button.textContent = "Copied";
  } catch {
    // Only a secure page may write to the clipboard, so elsewhere the reader has to.
    const command = button.previousElementSibling;
    if (command) getSelection()?.selectAllChildren(command);
    button.textContent = "Press Ctrl+C";
  }
}

/** @param {HTMLInputElement} box */
function searchAsTyped(box) {
  let timer = 0;
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const address = `/ui/search?${new URLSearchParams({ q: box.value })}`;
      if (location.pathname === "/ui/search") {
        history.replaceState(null, "", address);
      } else {
        history.pushState(null, "", address);
      }
      redraw();
    }, TYPING_MILLISECONDS);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !(event.target instanceof HTMLInputElement)) {
      event.preventDefault();
      box.select();
    } else if (event.key === "ArrowDown" && event.target === box) {
      event.preventDefault();
      /** @type {HTMLElement | null} */ (document.querySelector("#page .rows a"))?.focus();
    }
  });
}

const box = document.getElementById("q");
if (box instanceof HTMLInputElement) searchAsTyped(box);
document.addEventListener("pointerover", lightUp);
document.addEventListener("focusin", lightUp);
document.addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && "copy" in target.dataset) copy(target);
});
addEventListener("hashchange", markLine);
addEventListener("popstate", () => {
  if (location.pathname + location.search !== drawnAddress) redraw();
});
// In a narrow window, the middle of a drawing says more than its edge.
for (const drawing of document.querySelectorAll(".drawing")) {
  drawing.scrollLeft = (drawing.scrollWidth - drawing.clientWidth) / 2;
}
markLine();
follow();
