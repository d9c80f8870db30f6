// What only the browser can do for a tab: remember its key, and keep Back and Escape doing what people expect.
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

export default function ({ data, setStateValue }) {
  if (!window.mbcoreAdjusted) adjustStreamlit();
  window.mbcoreAdjusted = true;
  if (data.question) setStateValue("reply", { question: data.question, ticket: remembered() });
  else remember(data.ticket);
}
