// Starts Swagger UI, and adapts it through its plugin API.

const root = document.querySelector("#explorer");
// The server replaces tokenPlaceholder with the token in the sign-in cookie, so this script never holds that token.
const { description: descriptionUrl, tokenPlaceholder } = root.dataset;
// The sessionStorage key of the token given under Authorize. Both APIs share it, and each sandbox has its own.
const TOKEN_KEY = `token:${location.pathname}`;
// These operations discard data and have no input that could be left empty.
const CONFIRMATION_PROMPTS = {
  reset: "Reset the data, faults, journal, clock and settings for everyone who uses this URL?",
  clearFaults: "Remove all faults for everyone who uses this URL?",
  clearRequests: "Empty the journal for everyone who uses this URL?",
};
// The ids of the operations in which the user has typed a path parameter.
const editedOperationIds = new Set();

// Match `query` against an operation's id, path, summary and tag. The default filter matches only tags.
function filterOperations(operationsByTag, query) {
  const isMatch = (tag, entry) => {
    const fields = [tag, entry.get("path"), ...["operationId", "summary"].map((key) => entry.getIn(["operation", key]))];
    return fields.join(" ").toLowerCase().includes(query.trim().toLowerCase());
  };
  return operationsByTag
    .map((group, tag) => group.update("operations", (entries) => entries.filter((entry) => isMatch(tag, entry))))
    .filter((group) => group.get("operations").size > 0);
}

// Render the content of a text attachment under its download link.
const addDownloadPreview = (ResponseBody, { React }) => (props) => {
  const isTextDownload = typeof props.content === "string" && /^attachment/.test(props.headers["content-disposition"]);
  const preview = isTextDownload && React.createElement("pre", { className: "microlight download-text" }, props.content);
  return React.createElement(React.Fragment, null, React.createElement(ResponseBody, props), preview);
};

// DeepLink nests a link in a button, where a screen reader cannot reach it. The button already updates the URL.
const replaceLinkWithText = (DeepLink, { React }) => ({ text }) => React.createElement("span", null, text);

// Render an empty `example` as an empty editor. By default it is serialized as a pair of quotes.
function preserveEmptyExamples({ fn }) {
  const { getSampleSchema } = fn;
  fn.getSampleSchema = (schema, mediaType, config, example) =>
    example === "" ? "" : getSampleSchema(schema, mediaType, config, example);
}

function getOperationId(element) {
  return element.closest(".opblock").id.split("-").at(-1);
}

function findOperation(operationId) {
  for (const [path, item] of Object.entries(description.paths)) {
    for (const [method, operation] of Object.entries(item)) {
      if (operation.operationId === operationId) return { path, method };
    }
  }
}

function setPathParameter(operationId, name, value) {
  const { path, method } = findOperation(operationId);
  const parameters = ui.specSelectors.specJsonWithResolvedSubtrees().getIn(["paths", path, method, "parameters"]);
  // Swagger UI stores a value by name until its operation is opened, and by identity from then on.
  ui.specActions.changeParam([path, method], name, "path", value);
  ui.specActions.changeParamByIdentity([path, method], parameters.find((entry) => entry.get("name") === name), value);
}

// Copy ids from a 202 response to the polled operations. The description links such a response to no others.
function fillPolledIds(path, method, response) {
  if (response.status !== 202) return;
  const links = description.paths[path][method].responses[202]?.links ?? {};
  for (const { operationId, parameters } of Object.values(links)) {
    if (editedOperationIds.has(operationId)) continue;
    for (const [name, expression] of Object.entries(parameters)) {
      const keys = expression.replace("$response.body#/", "").split("/");
      setPathParameter(operationId, name, keys.reduce((node, key) => node?.[key], response.body) ?? "");
    }
  }
}

// Record whether an operation's path parameters hold typed text. Emptying them lets a trigger fill them again.
function trackEditedOperation({ target }) {
  if (!target.matches("[data-param-in=path] input")) return;
  const inputs = target.closest(".opblock").querySelectorAll("[data-param-in=path] input");
  if ([...inputs].some((input) => input.value)) editedOperationIds.add(getOperationId(target));
  else editedOperationIds.delete(getOperationId(target));
}

function confirmExecution(event) {
  const message = event.target.matches(".execute") && CONFIRMATION_PROMPTS[getOperationId(event.target)];
  if (message && !confirm(message)) event.stopPropagation();
}

// Authorize with the stored token, or else with the sign-in cookie.
function restoreAuthorization() {
  const token = sessionStorage.getItem(TOKEN_KEY) ?? tokenPlaceholder;
  if (token) ui.preauthorizeApiKey("bearer", token);
}

// Remove the token given under Authorize. pages.js announces a sign-in or sign-out in any browser tab.
function clearAuthorization() {
  if (ui.authSelectors.authorized().has("bearer")) ui.authActions.logout(["bearer"]);
  restoreAuthorization();
}

function storeToken(token) {
  if (token && token !== tokenPlaceholder) sessionStorage.setItem(TOKEN_KEY, token);
  else sessionStorage.removeItem(TOKEN_KEY);
}

// Fetch the description with the stored token. If there is none, or the request fails, fetch it with the cookie.
async function fetchDescription() {
  const token = sessionStorage.getItem(TOKEN_KEY);
  const headers = { Authorization: `Bearer ${token}` };
  const response = token && (await fetch(descriptionUrl, { headers }).catch(() => null));
  if (!response?.ok) return (await fetch(descriptionUrl)).json();
  document.querySelector("#token-notice")?.remove();
  return response.json();
}

// Return an action wrapper that passes the action's arguments to `listener`, and then dispatches the action.
const observeAction = (listener) => (action) => (...args) => {
  listener(...args);
  return action(...args);
};

const createPlugin = () => ({
  fn: { opsFilter: filterOperations },
  afterLoad: preserveEmptyExamples,
  wrapComponents: { responseBody: addDownloadPreview, DeepLink: replaceLinkWithText },
  statePlugins: {
    spec: { wrapActions: { setResponse: observeAction(fillPolledIds) } },
    auth: {
      wrapActions: {
        authorize: observeAction(({ bearer }) => storeToken(bearer?.value)),
        logout: observeAction(() => storeToken(null)),
      },
    },
  },
});

// Add the accessible names that Swagger UI omits, and make its scrollable blocks focusable.
function addAccessibilityAttributes() {
  for (const field of root.querySelectorAll(":is(input, select, textarea):not([aria-label], [id])")) {
    field.ariaLabel = field.closest("[data-param-name]")?.dataset.paramName ?? (field.placeholder || "Request body");
  }
  for (const block of root.querySelectorAll("pre:not([tabindex])")) block.tabIndex = 0;
}

function syncColorScheme() {
  const darkQuery = matchMedia("(prefers-color-scheme: dark)");
  darkQuery.onchange = () => document.documentElement.classList.toggle("dark-mode", darkQuery.matches);
  darkQuery.onchange();
}

syncColorScheme();
new MutationObserver(addAccessibilityAttributes).observe(root, { childList: true, subtree: true });
root.addEventListener("input", trackEditedOperation);
root.addEventListener("click", confirmExecution, { capture: true });
const description = await fetchDescription();
const ui = SwaggerUIBundle({
  domNode: root,
  spec: structuredClone(description),
  plugins: [createPlugin],
  validatorUrl: null,
  deepLinking: true,
  filter: true,
  tryItOutEnabled: true,
  displayOperationId: true,
  displayRequestDuration: true,
  showExtensions: true,
  defaultModelsExpandDepth: 0,
  onComplete: restoreAuthorization,
});
new BroadcastChannel("session-change").onmessage = clearAuthorization;
