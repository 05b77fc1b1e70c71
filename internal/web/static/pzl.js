// Every page works without this script. It steps drawings in place.
"use strict";

// embeddedSteps shows the steps that a report file carries.
function embeddedSteps(stage, shown) {
  return (step) => {
    [...stage.children].forEach((frame, i) => { frame.hidden = i !== step; });
    shown(stage.children[step]);
  };
}

// fetchedSteps asks for one step at a time, and passes over those that a dragged slider has left behind.
function fetchedSteps(stage, shown) {
  let wanted, busy = false;
  return async (step) => {
    wanted = step;
    if (busy) return;
    busy = true;
    try {
      for (let fetched; fetched !== wanted;) {
        fetched = wanted;
        const address = new URL(location.href);
        address.searchParams.set("step", fetched);
        const response = await fetch(address.pathname + address.search + "&only=drawing");
        if (!response.ok) throw new Error(response.statusText);
        replaceKeepingScroll(stage, await response.text(), ".viewport");
        shown(stage);
        if (fetched === wanted) remember(address);
      }
    } catch {
      stage.textContent = "This step could not be fetched. Is pzl serve still running?";
    } finally {
      busy = false;
    }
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

// centreMarks scrolls an enlarged board to the part that its close-up shows.
function centreMarks(stepper) {
  const part = stepper.querySelector(".stage > :not([hidden]) .window");
  if (!part) return;
  const viewport = part.closest(".viewport");
  const inner = part.getBoundingClientRect(), outer = viewport.getBoundingClientRect();
  viewport.scrollBy((inner.left + inner.right - outer.left - outer.right) / 2, (inner.top + inner.bottom - outer.top - outer.bottom) / 2);
}

function setUpStepper(stepper, alone) {
  const slider = stepper.querySelector("input[type=range]");
  stepper.querySelector(".enlarge input").addEventListener("change", () => centreMarks(stepper));
  if (!slider) return;
  const field = stepper.querySelector("input[type=number]");
  const last = Number(slider.max);
  const announce = (frame) => {
    centreMarks(stepper);
    stepper.querySelector("[role=status]").textContent = frame.querySelector(".caption")?.textContent ?? "";
  };
  const show = (field ? fetchedSteps : embeddedSteps)(stepper.querySelector(".stage"), announce);
  const buttons = stepper.querySelectorAll("[data-go]");
  const target = (way) => {
    const step = { first: 0, back: slider.valueAsNumber - 1, forward: slider.valueAsNumber + 1, last }[way];
    return Math.min(Math.max(step, 0), last);
  };
  const markEnds = () => buttons.forEach((button) => {
    button.setAttribute("aria-disabled", target(button.dataset.go) === slider.valueAsNumber);
    if (button.href) button.search = button.search.replace(/\bstep=\d+/, "step=" + target(button.dataset.go));
  });
  const go = (step) => {
    slider.value = step;
    if (field) field.value = slider.value;
    markEnds();
    show(slider.valueAsNumber);
  };
  const modified = (event) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;

  markEnds();
  slider.addEventListener("input", () => go(slider.value));
  field?.addEventListener("change", () => field.validity.valid && go(field.value));
  field?.form.addEventListener("submit", (event) => { event.preventDefault(); go(field.value); });
  buttons.forEach((button) => button.addEventListener("click", (event) => {
    if (modified(event)) return;
    event.preventDefault();
    go(target(button.dataset.go));
  }));
  (alone ? document : stepper).addEventListener("keydown", (event) => {
    const way = { ArrowLeft: "back", ArrowRight: "forward" }[event.key];
    if (!way || modified(event) || event.target.matches("input:not([type=checkbox]), select, .viewport, .table")) return;
    event.preventDefault();
    go(target(way));
  });
}

const steppers = document.querySelectorAll(".stepper");
steppers.forEach((stepper) => setUpStepper(stepper, steppers.length === 1));
