// Every page works without this script. It keeps a live page fresh.

// refresh swaps in the page as it is now, but not while the reader is typing or selecting.
async function refresh(main) {
  try {
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.querySelector("main");
    const focused = document.activeElement;
    if (fresh && !focused.matches("input, button") && getSelection().isCollapsed) {
      const address = main.contains(focused) && focused.getAttribute("href");
      if (fresh.innerHTML !== main.innerHTML) {
        const places = [...main.querySelectorAll(".table")].map((table) => table.scrollLeft);
        main.innerHTML = fresh.innerHTML;
        main.querySelectorAll(".table").forEach((table, i) => { table.scrollLeft = places[i] ?? 0; });
      }
      [...main.querySelectorAll("a")].find((a) => a.getAttribute("href") === address)?.focus({ preventScroll: true });
      main.toggleAttribute("data-live", fresh.hasAttribute("data-live"));
      document.title = page.title;
    }
  } catch {
    // The server may be back by the next try.
  }
  keepFresh(main);
}

function keepFresh(main) {
  if (main.hasAttribute("data-live")) setTimeout(refresh, 1000, main);
}

keepFresh(document.querySelector("main"));
