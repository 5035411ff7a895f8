/**
 * Makes the children of `node` like those of `wanted`. What is alike stays in place, with its focus, its scroll
 * position, its drawn chart and its open fold.
 * @param {Node} node
 * @param {Node} wanted
 */
export function morph(node, wanted) {
  const children = [...wanted.childNodes];
  for (const [index, child] of children.entries()) {
    const old = node.childNodes[index];
    if (!old) node.appendChild(child);
    else if (old instanceof HTMLElement && child instanceof HTMLElement && kind(old) === kind(child)) update(old, child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  }
  while (node.childNodes.length > children.length) node.lastChild?.remove();
}

/** @param {HTMLElement} element */
function kind(element) {
  return [element.tagName, element.classList[0], element.dataset.key, element.getAttribute("name")].join();
}

/** @param {HTMLElement} old @param {HTMLElement} wanted */
function update(old, wanted) {
  const isChart = "chart" in old.dataset;
  for (const name of new Set([...old.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === "open" || (isChart && name === "class") || old.getAttribute(name) === value) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  if (old instanceof HTMLInputElement && old !== document.activeElement) old.value = old.defaultValue;
  if (!isChart) morph(old, wanted);
}
