// What only the browser can do for a tab: remember its key, measure its window, and mend Back and Escape.
const ITEM = "mbcore-tab";

function remembered() {
  try {
    return JSON.parse(sessionStorage.getItem(ITEM));
  } catch {
    return null; // storage is turned off
  }
}

function remember(ticket) {
  try {
    sessionStorage.setItem(ITEM, JSON.stringify(ticket));
  } catch {} // as above; after a reload the page then says that the study is gone
}

function adjustStreamlit() {
  // It would add an entry to the history for every parameter that it writes to the address.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) =>
    new URL(address, location.href).pathname === location.pathname
      ? history.replaceState(state, title, address)
      : push(state, title, address);

  // In a list that can be cleared, Escape would clear it. Leaving the box closes the list and keeps the choice.
  addEventListener(
    "keydown",
    (event) => {
      const box = event.target;
      if (event.key !== "Escape" || !box.matches?.('[data-testid="stSelectbox"] input')) return;
      if (box.ariaExpanded !== "true" && box.closest('[role="dialog"]')) return; // that closes the dialog
      event.stopPropagation();
      box.blur();
      box.focus();
    },
    true,
  );
}

// The pixels that a chart has, beside the margins and a sidebar, in steps so that few resizes redraw the page.
function room(widest) {
  const beside = innerWidth > 768 ? 380 : innerWidth > 640 ? 80 : 24;
  return Math.min(widest, 30 * Math.floor((innerWidth - beside) / 30));
}

export default function ({ data, setStateValue }) {
  if (!window.mbcoreAdjusted) adjustStreamlit();
  window.mbcoreAdjusted = true;
  const reply = () => {
    window.mbcoreRoom = room(data.widest);
    setStateValue("reply", { question: data.question, ticket: remembered(), room: window.mbcoreRoom });
  };
  window.onresize = () => room(data.widest) !== window.mbcoreRoom && reply();
  if (data.question) reply();
  else remember(data.ticket);
}
