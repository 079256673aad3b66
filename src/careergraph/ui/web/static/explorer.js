// Pages work as plain links and forms. This draws their charts, suggests titles, and makes the sliders live.

function drawCharts(root) {
  for (const holder of root.querySelectorAll(".chart[data-spec]")) {
    vegaEmbed(holder, JSON.parse(holder.dataset.spec), { actions: false, renderer: "svg" }).then((drawn) => {
      holder.drawn = drawn;
      holder.classList.add("ready");
    });
  }
}

function suggestTitles(input) {
  let latest = 0;
  input.addEventListener("input", async () => {
    const turn = ++latest;
    if (input.value.trim().length < 2) return;
    const query = new URLSearchParams({ q: input.value, limit: 12 });
    if (input.form.elements.org?.value) query.set("org", input.form.elements.org.value);
    const response = await fetch(`/api/jobs?${query}`);
    if (!response.ok || turn !== latest) return;
    const titles = new Set((await response.json()).map((job) => job.title));
    input.list.replaceChildren(...[...titles].map((title) => new Option(title)));
  });
}

// Only the results are replaced, so that a slider keeps the keyboard's focus.
function makeLive(form) {
  let latest = 0;
  form.addEventListener("input", (event) => {
    if (event.target.type === "range") event.target.nextElementSibling.value = event.target.value;
  });
  form.addEventListener("change", async (event) => {
    if (event.target.type === "range") form.elements.own.checked = true;
    else if (event.target.name !== "own") return;
    const turn = ++latest;
    const address = `/plan?${new URLSearchParams(new FormData(form))}`;
    const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
    if (turn !== latest) return;
    const results = document.getElementById("results");
    results.querySelectorAll(".chart").forEach((holder) => holder.drawn?.finalize());
    results.replaceChildren(...page.getElementById("results").childNodes);
    history.replaceState(null, "", address);
    drawCharts(results);
  });
}

drawCharts(document);
document.querySelectorAll("input[data-titles]").forEach(suggestTitles);
document.querySelectorAll("form[data-live]").forEach(makeLive);
for (const form of document.querySelectorAll("form[data-skip-blanks]")) {
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  });
}
