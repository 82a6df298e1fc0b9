// The wheel and the fingers. The charts fill the window, so scrolling the page comes first.

/** The wheel scrolls the page until the map is clicked, or Ctrl is held. */
function shareWheel(map) {
  let isInUse = false;
  map.addEventListener("pointerdown", () => (isInUse = true));
  map.addEventListener("pointerleave", ({ buttons }) => (isInUse &&= buttons > 0));
  map.addEventListener("wheel", (event) => isInUse || event.ctrlKey || event.stopPropagation(), { capture: true });
}

/** Plotly would take every swipe for a drag. It still hears a tap, as a mouse. */
function leaveTouchesToBrowser(chart) {
  chart.addEventListener("touchstart", (event) => event.stopPropagation(), { capture: true, passive: true });
}

/** A press and release in one place, by mouse or by one finger. */
function onTap(target, action) {
  let down = null;
  target.addEventListener("pointerdown", (event) => (down = event.isPrimary && !event.button ? event : null));
  addEventListener("pointercancel", () => (down = null));
  addEventListener("pointerup", (up) => {
    if (down && Math.hypot(up.x - down.x, up.y - down.y) < 6) action(up);
    down = null;
  });
}

/** Two fingers move and zoom the map. Its picture follows them, and is drawn afresh when they lift. */
function onPinch(map, action) {
  let [start, now] = [null, null];
  const grip = ([a, b]) => ({
    ...pixelOf({ x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 }),
    span: Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1),
  });
  const follow = (event) => {
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    now = grip(event.touches);
    start ??= now;
    const move = `translate(${now.x}px, ${now.y}px) scale(${now.span / start.span}) translate(${-start.x}px, ${-start.y}px)`;
    map.firstChild.style.transform = move;
  };
  const lift = () => {
    if (!start) return;
    const { clientWidth: width, clientHeight: height } = map;
    const before = (x, y) => placeOf({ x: start.x + ((x - now.x) * start.span) / now.span, y: start.y + ((y - now.y) * start.span) / now.span });
    const [[left, bottom], [right, top]] = [before(0, height), before(width, 0)];
    start = null;
    map.firstChild.style.transform = "";
    action({ x: [left, right], y: [bottom, top] });
  };
  for (const [name, listener] of Object.entries({ touchstart: follow, touchmove: follow, touchend: lift, touchcancel: lift })) {
    map.addEventListener(name, listener, { capture: true, passive: false });
  }
}
