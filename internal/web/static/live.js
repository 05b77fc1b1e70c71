// Every page works without this script. It keeps a live page true by changing only what differs,
// so that the focus, what is typed or selected, and how far things are scrolled all stay.

const interval = 1000, patience = 15000; // milliseconds
const main = document.querySelector("main"), notice = document.querySelector("#stale");

const chosen = new WeakSet(); // the menus in which the reader has made a choice
main.addEventListener("change", (event) => chosen.add(event.target));

// identity is equal for two nodes if one can be a later state of the other.
function identity(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const name = node.matches("tbody tr") ? node.querySelector("th a")?.pathname + node.querySelector("th")?.textContent
    : node.getAttribute("action") ?? node.getAttribute(node.matches("option") ? "value" : "name");
  return [node.nodeName, node.id, node.className, name].join();
}

// worth says how much would be lost by making a node anew.
function worth(node) {
  if (node.contains(document.activeElement) || getSelection().containsNode(node, true)) return 1000;
  return node instanceof Element ? 10 : 1;
}

// patchChildren keeps the children that are worth most among those that can stay in order. Moving one would drop its focus.
function patchChildren(parent, freshParent) {
  const old = [...parent.childNodes], fresh = [...freshParent.childNodes];
  const oldNames = old.map(identity), freshNames = fresh.map(identity), worths = old.map(worth);
  const best = Array.from({ length: old.length + 1 }, () => new Int32Array(fresh.length + 1));
  const byKeeping = (i, j) => (oldNames[i] === freshNames[j] ? worths[i] + best[i + 1][j + 1] : -1);
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = fresh.length - 1; j >= 0; j--) best[i][j] = Math.max(byKeeping(i, j), best[i + 1][j], best[i][j + 1]);
  }
  for (let i = 0, j = 0; i < old.length || j < fresh.length;) {
    if (i < old.length && j < fresh.length && byKeeping(i, j) === best[i][j]) patch(old[i++], fresh[j++]);
    else if (i < old.length && best[i + 1][j] === best[i][j]) old[i++].remove();
    else parent.insertBefore(fresh[j++], old[i] ?? null);
  }
}

// patchText leaves alone the start and the end that are the same, and so any selection in them.
function patchText(node, text) {
  const old = node.data, shorter = Math.min(old.length, text.length);
  let start = 0, end = 0;
  while (start < shorter && old[start] === text[start]) start++;
  while (end < shorter - start && old.at(-1 - end) === text.at(-1 - end)) end++;
  node.replaceData(start, old.length - start - end, text.slice(start, text.length - end));
}

function patch(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (!(node instanceof Element)) return patchText(node, fresh.data);
  if (node.matches("svg")) return node.replaceWith(fresh); // thousands of points, and nothing to type in
  if (node.matches("details")) fresh.open = node.open;
  const choice = node.matches("select") ? (chosen.has(node) ? node : fresh).value : null;
  for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  patchChildren(node, fresh);
  if (choice !== null) node.selectedIndex = Math.max(0, [...node.options].findIndex((option) => option.value === choice));
}

function show(page) {
  const focused = document.activeElement, address = focused.getAttribute("href");
  patch(main, page.querySelector("main"));
  document.title = page.title;
  if (address && !focused.isConnected) main.querySelector(`[href="${CSS.escape(address)}"]`)?.focus({ preventScroll: true });
}

let lastTrue = new Date();

function sayStale(reason) {
  // en-GB has the 24-hour clock of every other time on the page.
  const text = `${reason} This page is as it was at ${lastTrue.toLocaleTimeString("en-GB")}, and will catch up by itself.`;
  if (notice.textContent !== text) notice.textContent = text; // or a screen reader would say it each second
}

async function refresh() {
  const silent = "pzl serve is not answering.";
  const waiting = setTimeout(sayStale, patience, silent);
  try {
    const response = await fetch(location.href, { headers: { "If-None-Match": `"${main.dataset.live}"` } });
    const html = await response.text();
    if (response.status >= 500) return sayStale("pzl serve could not make this page.");
    if (response.status !== 304) show(new DOMParser().parseFromString(html, "text/html"));
    lastTrue = new Date();
    notice.textContent = "";
  } catch {
    sayStale(silent);
  } finally {
    clearTimeout(waiting);
  }
}

// A page that is slow to make is asked for less often, so that it leaves the machine to the run.
for (let took = 0; main.dataset.live;) {
  await new Promise((resume) => setTimeout(resume, Math.max(interval, Math.min(4 * took, patience))));
  if (document.hidden) await new Promise((resume) => document.addEventListener("visibilitychange", resume, { once: true }));
  const start = performance.now();
  await refresh();
  took = performance.now() - start;
}
