// Progressive enhancement: every page also works without JavaScript.

const UPDATE_MILLISECONDS = 1000;
const RESUBMIT_MILLISECONDS = 1000;

// While the server marks a page as live, fetch it again and change only what differs.
async function updateWhileLive() {
  const main = document.querySelector("main");
  while (main.hasAttribute("data-live")) {
    await new Promise((resolve) => setTimeout(resolve, UPDATE_MILLISECONDS));
    if (document.hidden) continue;
    const fresh = await fetchMain();
    document.querySelector(".offline").hidden = Boolean(fresh);
    if (fresh) preserveFocus(() => updateNode(main, fresh));
  }
}

// Fetch the current <main> element, or return null if the request fails.
async function fetchMain() {
  try {
    const response = await fetch(location.href, { headers: { Accept: "text/html" } });
    if (response.redirected) location.reload(); // the visitor was signed out, or the private copy is gone
    return new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  } catch {
    return null;
  }
}

// An element loses the focus when `update` moves or replaces it, so focus it or its replacement afterwards.
function preserveFocus(update) {
  const focused = document.activeElement;
  const key = getFocusKey(focused);
  update();
  const candidates = [focused, ...document.getElementsByTagName(focused.localName)];
  const target = candidates.find((element) => element.isConnected && getFocusKey(element) === key) ?? focused;
  if (target !== document.activeElement) target.focus({ preventScroll: true });
}

// Identify a control across updates by the nearest id and by its link target, label or text.
function getFocusKey(element) {
  const name = element.getAttribute("href") ?? element.getAttribute("aria-label") ?? element.textContent;
  return `${element.closest("[id]")?.id} ${name}`;
}

// Patch `node` to equal `fresh`. Retained nodes keep their form state, selection and scroll position.
function updateNode(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) node.setAttribute(name, value);
  updateChildren(node, fresh);
}

// An element's key is its id, or else its tag and class. A text node's key derives from the preceding element.
function getKey(node) {
  if (node.nodeType === Node.ELEMENT_NODE) return node.id || `${node.nodeName}.${node.getAttribute("class")}`;
  return `text after ${node.previousElementSibling && getKey(node.previousElementSibling)}`;
}

// Children with the same key are paired in order. The others are added or removed.
function updateChildren(parent, freshParent) {
  const unpaired = Map.groupBy(parent.childNodes, getKey);
  const children = [...freshParent.childNodes].map((fresh) => {
    const child = unpaired.get(getKey(fresh))?.shift();
    if (child) updateNode(child, fresh);
    return child ?? fresh;
  });
  for (const child of [...unpaired.values()].flat()) child.remove();
  children.forEach((child, index) => {
    if (parent.childNodes[index] !== child) parent.insertBefore(child, parent.childNodes[index] ?? null);
  });
}

// Ignore a form's repeated submit, and a double click's second half, which can hit the next page.
// The guard has a timeout, because the page stays open after a submit that is cancelled or opens another tab.
function submitOnce() {
  const submittedForms = new Set();
  addEventListener("submit", (event) => {
    const form = event.target;
    if (submittedForms.has(form)) {
      event.preventDefault();
    } else if (form.method === "post") {
      submittedForms.add(form);
      setTimeout(() => submittedForms.delete(form), RESUBMIT_MILLISECONDS);
    }
  });
  addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("form[method=post] button")) event.preventDefault();
  });
}

// The server never sees a URL's fragment, so it is appended to the sign-in form's `back` field here.
function keepFragmentAcrossSignIn() {
  const back = document.querySelector("#sign-in [name=back]");
  if (back && !back.value.includes("#")) back.value += location.hash;
}

// Link the shared pages to the private copy that this browser opened last. The server caches them for all visitors.
function linkToPrivateCopy() {
  const { sharedHome, copyHome } = document.querySelector(".session").dataset;
  const key = `mockplatform private copy ${sharedHome}`;
  if (copyHome) return localStorage.setItem(key, copyHome);
  if (document.querySelector("#copy-gone")) localStorage.removeItem(key);
  const href = localStorage.getItem(key);
  if (href) Object.assign(document.querySelector("#copy-link"), { href, hidden: false });
}

// The explorer keeps its Authorize token in sessionStorage. Signing in or out removes it in every browser tab.
function clearTokenOnSessionChange() {
  const channel = new BroadcastChannel("session-change");
  channel.onmessage = () => sessionStorage.clear();
  addEventListener("submit", (event) => {
    if (!/\/sign-(in|out)$/.test(event.target.getAttribute("action"))) return;
    sessionStorage.clear();
    channel.postMessage(null);
  });
}

submitOnce();
clearTokenOnSessionChange();
keepFragmentAcrossSignIn();
updateWhileLive();
linkToPrivateCopy();
