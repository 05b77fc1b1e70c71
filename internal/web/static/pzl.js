// Every page works without this script. It steps and plays drawings in place, and expands a case's texts.
"use strict";

// embeddedSteps shows the steps that a report file carries.
function embeddedSteps(stage, shown) {
  return async (step) => {
    [...stage.children].forEach((frame, i) => { frame.hidden = i !== step; });
    shown(stage.children[step]);
    return true;
  };
}

// fetchText fails with a sentence for the reader.
async function fetchText(address) {
  const gone = () => { throw new Error("This could not be fetched. Is pzl serve still running?"); };
  const response = await fetch(address).catch(gone);
  const text = await response.text().catch(gone);
  if (response.ok) return text;
  throw new Error(new DOMParser().parseFromString(text, "text/html").querySelector("main p")?.textContent ?? response.statusText);
}

// fetchedSteps asks for one step at a time, and passes over those that a dragged slider has left behind.
// Its address names the run that the page shows, where the page's own may mean a newer one by now.
function fetchedSteps(stage, shown) {
  const frames = stage.closest("[data-frames]").dataset.frames;
  let wanted, catchingUp;
  const catchUp = async () => {
    try {
      for (let fetched; fetched !== wanted;) {
        fetched = wanted;
        replaceKeepingScroll(stage, await fetchText(`${frames}&step=${fetched}`), ".viewport");
        shown(stage);
      }
      const address = new URL(location.href);
      address.searchParams.set("step", wanted);
      remember(address);
      return true;
    } catch (error) {
      stage.textContent = error.message;
      return false;
    } finally {
      catchingUp = null;
    }
  };
  return (step) => {
    wanted = step;
    return catchingUp ??= catchUp();
  };
}

// remember waits for a pause, as browsers limit how often the address may change.
let remembering;
function remember(address) {
  clearTimeout(remembering);
  remembering = setTimeout(() => history.replaceState(null, "", address), 150);
}

function replaceKeepingScroll(element, html, scrollers) {
  const places = [...element.querySelectorAll(scrollers)].map((old) => [old.scrollLeft, old.scrollTop]);
  element.innerHTML = html;
  element.querySelectorAll(scrollers).forEach((fresh, i) => places[i] && fresh.scrollTo(...places[i]));
}

// centre scrolls a box, and not the page, to something inside it.
function centre(part, box) {
  const inner = part.getBoundingClientRect(), outer = box.getBoundingClientRect();
  box.scrollBy((inner.left + inner.right - outer.left - outer.right) / 2, (inner.top + inner.bottom - outer.top - outer.bottom) / 2);
}

// centreMarks scrolls an enlarged board to the part that its close-up shows.
function centreMarks(stepper) {
  stepper.querySelectorAll(".stage > :not([hidden]) .window").forEach((part) => centre(part, part.closest(".viewport")));
}

// setUpPlayer returns the way to pause. A step waits for the one before it to be shown, so none is skipped.
function setUpPlayer(stepper, slider, go) {
  const button = stepper.querySelector(".play"), speed = stepper.querySelector(".speed");
  const atEnd = () => slider.value === slider.max;
  let playing = null;
  const setPlaying = (turn) => {
    playing = turn;
    button.textContent = turn ? "Pause" : "Play";
    button.setAttribute("aria-pressed", Boolean(turn));
  };
  const play = async () => {
    const turn = Symbol();
    setPlaying(turn);
    for (let step = atEnd() ? 0 : slider.valueAsNumber + 1; playing === turn; step++) {
      const beat = new Promise((resolve) => setTimeout(resolve, 1000 / speed.value));
      const shown = await go(step);
      if (playing === turn && (!shown || atEnd())) setPlaying(null);
      await beat;
    }
  };
  button.addEventListener("click", () => playing ? setPlaying(null) : play());
  return () => setPlaying(null);
}

function setUpStepper(stepper, alone) {
  const slider = stepper.querySelector("input[type=range]");
  stepper.querySelector(".enlarge input").addEventListener("change", () => centreMarks(stepper));
  if (!slider) return;
  const field = stepper.querySelector("input[type=number]");
  const last = Number(slider.max);
  const announce = (frame) => {
    centreMarks(stepper);
    stepper.querySelector("[role=status]").textContent = [...frame.querySelectorAll(".caption")].map((caption) => caption.textContent).join(" ");
  };
  const show = (field ? fetchedSteps : embeddedSteps)(stepper.querySelector(".stage"), announce);
  const buttons = stepper.querySelectorAll("[data-go]");
  const target = (way) => {
    const step = { first: 0, back: slider.valueAsNumber - 1, forward: slider.valueAsNumber + 1, last }[way] ?? Number(way);
    return Math.min(Math.max(step, 0), last);
  };
  const markEnds = () => buttons.forEach((button) => {
    button.setAttribute("aria-disabled", target(button.dataset.go) === slider.valueAsNumber);
    if (button.href) button.search = button.search.replace(/(?<=[?&]step=)\d+/, target(button.dataset.go));
  });
  const go = (step) => {
    slider.value = step;
    if (field) field.value = slider.value;
    markEnds();
    return show(slider.valueAsNumber);
  };
  const pause = setUpPlayer(stepper, slider, go);
  const choose = (step) => { pause(); go(step); };
  const modified = (event) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;

  markEnds();
  slider.addEventListener("input", () => choose(slider.value));
  field?.addEventListener("focus", pause);
  field?.addEventListener("change", () => field.validity.valid && choose(field.value));
  field?.form.addEventListener("submit", (event) => { event.preventDefault(); choose(field.value); });
  buttons.forEach((button) => button.addEventListener("click", (event) => {
    if (modified(event)) return;
    event.preventDefault();
    choose(target(button.dataset.go));
  }));
  (alone ? document : stepper).addEventListener("keydown", (event) => {
    const way = { ArrowLeft: "back", ArrowRight: "forward" }[event.key];
    if (!way || modified(event) || event.target.matches("input:not([type=checkbox]), select, .viewport, .table, pre")) return;
    event.preventDefault();
    choose(target(way));
  });
}

// setUpWholeText fetches a text when it is first expanded, and again if that failed.
function setUpWholeText(details) {
  const box = details.querySelector("pre");
  let fetched = false;
  details.addEventListener("toggle", async () => {
    if (!details.open || fetched) return;
    box.textContent = "Fetching…";
    try {
      box.textContent = await fetchText(details.dataset.text);
      fetched = true;
    } catch (error) {
      box.textContent = error.message;
    }
  });
}

const steppers = document.querySelectorAll(".stepper");
steppers.forEach((stepper) => setUpStepper(stepper, steppers.length === 1));
document.querySelectorAll("[data-text]").forEach(setUpWholeText);
// A transcript opens where it parts from the other or, failing that, at its end, where a failure is.
document.querySelectorAll(".transcript:has(li)").forEach((lines) => centre(lines.querySelector(".parts") ?? lines.lastElementChild, lines));
