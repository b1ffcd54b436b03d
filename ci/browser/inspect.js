// Lists the page's figures, and what is wrong with how it is drawn.
(() => {
  const figures = [], faults = [];
  for (const figure of document.querySelectorAll("figure")) {
    const image = figure.querySelector("img"), svg = figure.querySelector("svg");
    const name = image ? "own-image" : figure.id.replace("figure-", "");
    figures.push(name);
    if (image) {
      if (image.naturalWidth === 0) faults.push(`the image ${image.alt} did not load`);
      continue;
    }
    const frame = svg.getBoundingClientRect();
    // The first path is the background.
    const marks = [...svg.querySelectorAll("path")].slice(1).filter((path) => path.getTotalLength() > 0);
    if (frame.width < 300 || frame.height < 50 || marks.length < 5) faults.push(`${name} is not drawn`);
    for (const element of svg.querySelectorAll("path, text")) {
      const box = element.getBoundingClientRect(), slack = 2;
      if (box.left < frame.left - slack || box.right > frame.right + slack || box.top < frame.top - slack || box.bottom > frame.bottom + slack) {
        faults.push(`${name} clips a ${element.tagName} ${element.textContent}`);
      }
    }
    const letterSize = (text) => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b);
    if ([...svg.querySelectorAll("text")].some((text) => text.textContent.trim() && letterSize(text) < 7)) faults.push(`${name} has letters under 7 px`);
  }
  for (const box of document.querySelectorAll(".scroll:has(table)")) {
    box.scrollLeft = box.scrollWidth;
    const rowName = box.querySelector("tbody tr > *");
    if (rowName && rowName.getBoundingClientRect().left < box.getBoundingClientRect().left - 1) faults.push(`scrolling hides the row name ${rowName.textContent}`);
  }
  for (const link of document.querySelectorAll("a[href]")) {
    if (!document.getElementById(link.hash.slice(1))) faults.push(`the link ${link.hash} leads nowhere`);
  }
  if (document.documentElement.scrollWidth > document.documentElement.clientWidth) faults.push("the page is wider than the screen");
  return { figures, faults };
})()
