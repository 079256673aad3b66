// Finds jobs in titles.js as somebody types. It is a plain script, since a page on disk may load no module.
"use strict";
(() => {
  const MOST_SHOWN = 12;
  const FILLERS = ["and", "of", "the", "for"];
  const [form, input, status, results] = ["search", "title", "found", "results"].map((id) => document.getElementById(id));
  const abbreviations = new Map(Object.entries(CAREER_SITE.abbreviations));

  function wordsOf(text) {
    const plain = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'’]/g, "");
    return (plain.match(/[\p{L}\p{M}\p{N}]+/gu) || []).filter((word) => !FILLERS.includes(word));
  }

  const jobs = CAREER_SITE.jobs.map((job) => ({ ...job, own: wordsOf(job.name), known: wordsOf(`${job.name} ${job.words}`) }));

  // 2 if a job has a typed word, as it stands or spelled out; 1 if it has a word that begins so; otherwise 0.
  function fit(job, word) {
    const spelledOut = (abbreviations.get(word) || word).split(" ");
    const has = (each) => job.known.includes(each) || job.known.includes(each.replace(/s$/, ""));
    if (has(word) || spelledOut.every(has)) return 2;
    return job.known.some((known) => known.startsWith(word)) ? 1 : 0;
  }

  // The jobs with the most of the typed words. A title that is just those words comes first.
  function search(typed) {
    const scored = jobs.map((job) => {
      const fits = typed.map((word) => fit(job, word));
      const words = fits.filter(Boolean).length;
      const whole = fits.filter((each) => each === 2).length;
      return { job, words, whole, exact: Number(whole === typed.length && job.own.length === whole) };
    });
    const most = Math.max(1, ...scored.map((each) => each.words));
    const best = scored.filter((each) => each.words === most).sort((a, b) => b.exact - a.exact || b.whole - a.whole);
    return { found: best.map((each) => each.job), hasEveryWord: most === typed.length };
  }

  function item(job) {
    const [row, link, about] = ["li", "a", "small"].map((tag) => document.createElement(tag));
    link.href = job.file;
    link.textContent = job.name;
    about.textContent = job.closed ? " No longer filled" : ` ${job.family}`;
    link.append(about);
    row.append(link);
    return row;
  }

  function summary(count, hasEveryWord) {
    if (!count) return "No job has those words. Try another word from the title. Jobs that few people have held have no page.";
    if (!hasEveryWord) return "No job has all those words. These have some of them.";
    if (count > MOST_SHOWN) return `Showing ${MOST_SHOWN} of ${count} jobs. Add a word, or choose Find to see them all.`;
    return count === 1 ? "1 job found." : `${count} jobs found.`;
  }

  function show(most) {
    const typed = wordsOf(input.value);
    const { found, hasEveryWord } = search(typed);
    results.replaceChildren(...found.slice(0, most).map(item));
    const isAllShown = most > MOST_SHOWN && found.length > MOST_SHOWN && hasEveryWord;
    status.textContent = !typed.length ? "" : isAllShown ? `${found.length} jobs found.` : summary(found.length, hasEveryWord);
  }

  input.addEventListener("input", () => show(MOST_SHOWN));
  window.addEventListener("pageshow", () => show(MOST_SHOWN));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    show(Infinity);
    results.querySelector("a")?.focus();
  });
  form.hidden = false;
})();
