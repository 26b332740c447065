// Scrolling. What is off the screen has a guessed height, so a place is an element and never a number of pixels.

const landmarks = all("main :is(.figures, .sections a, .part, .card)");
const FRAMES_AT_REST = 5;
const MOST_FRAMES = 120;
let settling;

/** Scrolls until the element stays this far from the top, while the heights around it become known. */
function settle(element, top) {
  const own = (settling = {});
  const adjust = (frame, atRest) => {
    if (settling !== own) return;
    const before = scrollY;
    const distance = element.getBoundingClientRect().top - top;
    if (Math.abs(distance) >= 1) scrollBy(0, distance);
    if (atRest === FRAMES_AT_REST || frame === MOST_FRAMES) settling = null;
    else requestAnimationFrame(() => adjust(frame + 1, scrollY === before ? atRest + 1 : 0));
  };
  adjust(0, 0);
}

function scrollToTop() {
  settling = null;
  scrollTo(0, 0);
}

function bringIntoSight(element, share) {
  const box = element.getBoundingClientRect();
  const isInSight = box.top > header.offsetHeight && box.bottom < innerHeight * share;
  settle(element, isInSight ? box.top : header.offsetHeight + 16);
}

/** Keeps the reader's place with this entry of the history. */
function notePlace() {
  const index = scrollY === 0 ? -1 : landmarks.findIndex((element) => element.getBoundingClientRect().bottom > header.offsetHeight);
  history.replaceState({ index, top: landmarks[index]?.getBoundingClientRect().top }, "");
}

function returnTo({ index, top }) {
  if (landmarks[index]) settle(landmarks[index], top);
  else scrollToTop();
}
