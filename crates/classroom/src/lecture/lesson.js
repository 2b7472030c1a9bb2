// Displays the states that lesson.rs recorded. It has no game logic.
"use strict";

const [clicks, svgElements] = JSON.parse(document.getElementById("data").textContent);
const slider = document.getElementById("slider");

// Each click has a position for each step, then one for the whole click, whose `step` is null.
const positions = clicks.flatMap((_, click) => {
  const steps = Array.from({ length: countSteps(click) }, (_, step) => ({ click, step }));
  return [...steps, { click, step: null }];
});
let current = positions[0];

function countSteps(click) {
  return Math.max(...clicks[click].panels.map((panel) => panel.steps.length));
}

function formatHash({ click, step }) {
  return step === null ? `#click-${click}` : `#click-${click}-step-${step + 1}`;
}

function createElement(tag, className, textContent) {
  return Object.assign(document.createElement(tag), { className, textContent });
}

function createVariables(variables) {
  return variables.map(([name, value, isChanged]) =>
    createElement("span", isChanged ? "changed" : "", `${name}: ${value}`),
  );
}

function showBoard(section, state, background, marker) {
  section.querySelector("rect").setAttribute("fill", background);
  // lesson.rs escaped all text in these elements.
  const elements = state.drawing.flatMap(([start, end]) => svgElements.slice(start, end));
  section.querySelector("g").innerHTML = elements.join("");
  const circle = section.querySelector(".marker");
  circle.style.display = marker ? "" : "none";
  circle.setAttribute("transform", marker ? `translate(${marker[0]} ${-marker[1]})` : "");
}

function showCode(section, state, visitedSteps) {
  const code = section.querySelector(".code");
  const getLine = (number) => code.children[number - 1];
  code.querySelectorAll(".annotation").forEach((annotation) => annotation.remove());
  for (const line of code.querySelectorAll(".visited, [aria-current]")) {
    line.className = "";
    line.removeAttribute("aria-current");
  }
  visitedSteps.forEach((step) => getLine(step.line)?.classList.add("visited"));
  for (const [number, text] of Object.entries(state.annotations)) {
    getLine(number)?.append(createElement("span", "annotation", text));
  }
  const line = getLine(state.line);
  line?.setAttribute("aria-current", "step");
  if (!line) {
    code.scrollTop = getLine(section.dataset.markLine).offsetTop;
    return;
  }
  const top = line.offsetTop - code.scrollTop;
  if (top < 0 || top + 2 * line.offsetHeight > code.clientHeight) {
    code.scrollTop = line.offsetTop - 0.6 * code.clientHeight;
  }
}

function showPanel(section, index) {
  const { description, marker, panels } = clicks[current.click];
  const { steps, result, notes, background } = panels[index];
  const stepCount = current.step === null ? steps.length : current.step + 1;
  const state = steps[current.step] ?? result;
  const visibleNotes = stepCount >= steps.length ? notes : [];
  const label = state.locals.length > 0 ? `In ${state.function}: ` : "";
  section.querySelector(".description").textContent = description;
  section.querySelector(".shared").replaceChildren(...createVariables(state.shared_variables));
  section.querySelector(".locals").replaceChildren(label, ...createVariables(state.locals));
  section
    .querySelector(".notes")
    .replaceChildren(...visibleNotes.map(([text, style]) => createElement("p", style, text)));
  showBoard(section, state, background, marker);
  showCode(section, state, steps.slice(0, stepCount));
}

// Does nothing if there is no such position.
function showPosition(target) {
  const index = positions.findIndex(({ click, step }) => click === target.click && step === target.step);
  if (index < 0) return;
  current = positions[index];
  const step = current.step === null ? "" : `, step ${current.step + 1} of ${countSteps(current.click)}`;
  const label = `Click ${current.click} of ${clicks.length - 1}${step}`;
  slider.value = index;
  slider.setAttribute("aria-valuetext", label);
  document.getElementById("position").textContent = label;
  document.getElementById("heading").textContent = clicks[current.click].heading;
  document.getElementById("link").href = formatHash(current);
  document.querySelectorAll("section").forEach(showPanel);
  // The address always names the displayed position, without adding to the browser's history.
  if (location.hash !== formatHash(current)) location.replace(formatHash(current));
}

function showHashPosition() {
  const position = positions.find((position) => formatHash(position) === location.hash);
  showPosition(position ?? current);
}

// Each returns the position that its button leads to.
const actions = {
  "previous-click": ({ click }) => ({ click: click - 1, step: null }),
  "next-click": ({ click }) => ({ click: click + 1, step: null }),
  "previous-line": ({ click, step }) => ({ click, step: (step ?? countSteps(click)) - 1 }),
  "next-line": ({ click, step }) => {
    const next = step === null ? 0 : step + 1;
    return { click, step: next < countSteps(click) ? next : null };
  },
};
const keyActions = {
  " ": "next-click",
  ArrowRight: "next-click",
  PageDown: "next-click",
  ArrowLeft: "previous-click",
  PageUp: "previous-click",
  ArrowDown: "next-line",
  ArrowUp: "previous-line",
};

for (const [id, action] of Object.entries(actions)) {
  document.getElementById(id).addEventListener("click", (event) => {
    showPosition(action(current));
    // After a mouse click, Space must still play the next click.
    if (event.detail > 0) event.currentTarget.blur();
  });
}
document.addEventListener("keydown", (event) => {
  const action = actions[keyActions[event.key]];
  const pressesButton = event.key === " " && event.target.matches("button");
  if (action && !pressesButton && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    showPosition(action(current));
  }
});
slider.max = positions.length - 1;
slider.addEventListener("input", () => showPosition(positions[slider.value]));
addEventListener("hashchange", showHashPosition);
showHashPosition();
