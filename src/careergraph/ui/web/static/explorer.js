// Pages work as plain links and forms. This draws their charts, suggests titles, searches in place, and sends files.

const { root } = document.body.dataset; // what every path in this view begins with
const statusLine = document.getElementById("status");
let lastChange = Promise.resolve(); // to the files

// Vega's links answer only to the mouse. The first text that leads to each address becomes a stop for the keyboard.
function linksByKeyboard(holder) {
  const [texts, seen] = [[...holder.querySelectorAll(".role-mark text")], new Set()];
  texts.forEach((text, at) => {
    const { href } = text.__data__;
    if (!href || seen.has(href)) return;
    seen.add(href);
    const end = texts.findIndex((other, later) => later > at && other.__data__.href !== href);
    const lines = texts.slice(at, end < 0 ? undefined : end).map((line) => line.textContent);
    text.setAttribute("tabindex", 0);
    text.setAttribute("role", "link");
    text.removeAttribute("aria-roledescription");
    text.setAttribute("aria-label", lines.join(" "));
    text.addEventListener("keydown", ({ key }) => key === "Enter" && location.assign(href));
  });
}

function drawChart(holder) {
  const isCramped = holder.dataset.narrow && holder.clientWidth < 0.85 * holder.dataset.width;
  const spec = isCramped ? holder.dataset.narrow : holder.dataset.spec;
  if (holder.spec === spec) return;
  holder.spec = spec;
  vegaEmbed(holder, JSON.parse(spec), { actions: false, renderer: "svg" }).then(() => {
    linksByKeyboard(holder);
    holder.classList.add("ready");
  });
}

function suggestTitles(input) {
  let latest = 0;
  input.addEventListener("input", async () => {
    const turn = ++latest;
    if (input.value.trim().length < 2) return;
    const query = new URLSearchParams({ q: input.value, limit: 12, org: input.form.elements.org?.value ?? "" });
    const response = await fetch(`${root}/api/jobs?${query}`).catch(() => null);
    if (!response?.ok || turn !== latest) return;
    const titles = new Set((await response.json()).map((job) => job.title));
    input.list.replaceChildren(...[...titles].map((title) => new Option(title)));
  });
}

async function send(method, path, body) {
  const headers = typeof body === "string" ? { "Content-Type": "application/json" } : {};
  const response = await fetch(`${root}/files${path}`, { method, headers, body }).catch(() => {
    throw new Error("careergraph did not answer. Is it still running?");
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.error ?? "That did not work. Load the page again.");
  return answer;
}

// A request that fails is never silent.
async function showing(work) {
  statusLine.className = "";
  statusLine.scrollIntoView({ block: "nearest" });
  try {
    await work();
  } catch (error) {
    statusLine.className = "notice";
    statusLine.textContent = error.message;
  }
}

// A later change to the files takes over, so that the page is not left in the middle of it.
async function followProgress(change = lastChange) {
  document.getElementById("cancel").hidden = false;
  for (;;) {
    const progress = await send("GET", "/progress");
    if (lastChange !== change) return;
    if (!progress.busy) return location.assign(root + progress.next);
    statusLine.textContent = progress.doing;
    await new Promise((wake) => setTimeout(wake, 300));
  }
}

// With no form, the server keeps the last choices. A guess becomes a choice only when the form is sent by its button.
function choicesOf(form, takesGuesses) {
  if (!form) return "null";
  const data = new FormData(form);
  const chosen = (select) => (takesGuesses || !select.querySelector("[data-guess]:checked") ? select.value : "");
  const roles = [...form.querySelectorAll("[data-role]")].map((select) => [select.dataset.role, chosen(select)]);
  const lists = { column: Object.fromEntries(roles), group: data.getAll("group"), vetoed: data.getAll("vetoed") };
  return JSON.stringify({ ...Object.fromEntries(data), ...lists });
}

async function begin(work, choices) {
  const change = lastChange;
  await send("POST", `/${work}`, choices);
  await followProgress(change);
}

// Changes wait their turn. Whatever becomes of them, the page then shows the files that are really there.
async function changeFiles(change) {
  const own = lastChange.then(change).catch((error) => sessionStorage.setItem("problem", error.message));
  await (lastChange = own);
  const { hasFiles } = await send("GET", "/progress");
  if (lastChange !== own) return;
  if (!hasFiles) return location.assign(`${root}/start`);
  const form = document.querySelector("form#start:has([data-role])");
  await begin("check", choicesOf(form, false)).catch(() => location.assign(`${root}/start`));
}

async function upload(named) {
  for (const [name, file] of await named) {
    statusLine.textContent = `Copying ${name}...`;
    await send("PUT", `?${new URLSearchParams({ name })}`, file).catch((error) => {
      throw new Error(`${name} was not added, nor any file after it. ${error.message}`);
    });
  }
}

// A folder's name may hold a roster's date, so it is sent with each file's.
async function filesIn(entry, prefix = "") {
  if (/^(\.|~\$)/.test(entry.name)) return [];
  if (entry.isFile) return [[prefix + entry.name, await new Promise((give, fail) => entry.file(give, fail))]];
  const [reader, found] = [entry.createReader(), []];
  for (let inner; (inner = await new Promise((give, fail) => reader.readEntries(give, fail))).length; )
    for (const each of inner) found.push(...(await filesIn(each, `${prefix}${entry.name}/`)));
  return found;
}

function takeFiles(zone) {
  const add = (named) => showing(() => changeFiles(() => upload(named)));
  const withPath = (file) => [file.webkitRelativePath || file.name, file];
  for (const input of zone.querySelectorAll("input"))
    input.addEventListener("change", () => add([...input.files].filter((file) => !file.name.startsWith(".")).map(withPath)));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => (item.webkitGetAsEntry() ? filesIn(item.webkitGetAsEntry()) : [withPath(item.getAsFile())]));
    if (found.length) add(Promise.all(found).then((lists) => lists.flat()));
  });
  const problem = sessionStorage.getItem("problem");
  sessionStorage.removeItem("problem");
  if (problem) showing(() => Promise.reject(new Error(problem)));
}

function sendChoices(form) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    showing(() => begin(event.submitter.value, choicesOf(form, true)));
  });
}

// A new CV is a new client. Of the other fields, only what was typed since the last plan is kept.
function forgetLastClient(form) {
  for (const field of form.elements) {
    if (!field.name || field.name === "org" || field.name === "cv") continue;
    const isOfTheStart = ["from", "job", "tenure"].includes(field.name);
    if (isOfTheStart || !field.dataset.edited) field.value = "";
  }
}

function watchPlanner(entries) {
  entries.form.addEventListener("input", ({ target }) => (target.dataset.edited = "yes"));
  // Entries that are typed from nothing, or over all that was there, are a new CV too.
  entries.addEventListener("beforeinput", () => {
    if (entries.selectionEnd - entries.selectionStart === entries.value.length) forgetLastClient(entries.form);
  });
}

function searchInPlace(form) {
  const results = form.nextElementSibling;
  let latest = 0;
  form.parentElement.addEventListener("toggle", ({ target }) => target.open && form.elements.q.focus());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const turn = ++latest;
    results.textContent = "Searching...";
    const response = await fetch(`${form.action}?${new URLSearchParams(new FormData(form))}`).catch(() => null);
    const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
    if (turn !== latest) return;
    results.replaceChildren(page.querySelector("#found, .notice") ?? "careergraph did not answer. Is it still running?");
  });
}

function readIntoPlanner(input) {
  input.addEventListener("change", () =>
    showing(async () => {
      const [file] = input.files ?? [new File([input.value], "the pasted text.txt")];
      if (!file?.size && !input.files) return;
      const fields = await send("PUT", `/planner/${input.dataset.reads}?${new URLSearchParams({ name: file.name })}`, file);
      if (input.dataset.reads === "cv") forgetLastClient(input.form);
      for (const [name, value] of Object.entries(fields)) input.form.elements[name].value = value;
      statusLine.textContent = `Read ${file.name} into the fields above. Check them, and press Plan.`;
      if (input.dataset.reads === "cv") input.form.requestSubmit();
    }),
  );
}

const each = (selector, prepare) => document.querySelectorAll(selector).forEach(prepare);
each(".chart", drawChart);
each("input[data-titles]", suggestTitles);
each("[data-reads]", readIntoPlanner);
each("textarea[data-reads]", (box) => box.addEventListener("paste", () => setTimeout(() => box.blur())));
each("textarea[name=cv]", watchPlanner);
each("form[data-in-place]", searchInPlace);
each("#drop", takeFiles);
each("form#start", sendChoices);
each("[data-remove]", (button) => {
  const name = button.dataset.remove; // blank for all of them
  const remove = () => send("DELETE", name && `?${new URLSearchParams({ name })}`);
  button.addEventListener("click", () => showing(() => changeFiles(remove)));
});
each("#cancel", (button) => button.addEventListener("click", () => showing(() => send("POST", "/cancel", "{}"))));
each("[data-busy]", () => showing(followProgress));
each("form[data-skip-blanks]", (form) =>
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  }),
);
addEventListener("resize", () => each(".chart", drawChart));
// Going back would otherwise keep what was typed later, above the earlier answer.
addEventListener("pageshow", (event) => {
  const isReturn = event.persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (isReturn) setTimeout(() => each("form", (form) => form.reset()));
});
