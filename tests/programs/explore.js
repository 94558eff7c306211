// Clicks through a page of --explore, and leaves what it saw in place of the page.
addEventListener("load", () => {
  const rows = (scope, kind = "div") => [...document.querySelectorAll(`${scope} .lines ${kind}`)];
  const find = (scope, text) => rows(scope).findLast(row => row.textContent.includes(text));
  const chosen = scope => rows(scope, ".chosen").map(row => row.textContent.trim().split(/\s/)[0]).join();
  const seen = [`bold: ${document.querySelectorAll("b").length}`, `text: ${Boolean(find("#source", "</scr" + "ipt><b>"))}`];

  document.getElementById("all").click();
  find("#source", "total +=").click();
  const columns = [...document.querySelectorAll("section")];
  seen.push(`unlit: ${columns.filter(column => !column.querySelector(".chosen")).length}`);
  seen.push(`assembly: ${chosen("#assembly")}`, `columns: ${columns.map(column => column.firstChild.textContent).join()}`);

  find("#assembly", "\tli\t").click();
  seen.push(`pattern: ${document.getElementById("pattern").textContent}`);
  seen.push(`definition: ${document.getElementById("definition").textContent.split("\n")[1]}`);
  find("#assembly", "\tbne\t").click();
  seen.push(`source: ${chosen("#source")}`);
  document.documentElement.textContent = seen.join("\n");
});
