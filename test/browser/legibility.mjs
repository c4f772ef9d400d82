/** Runs in the page. Lists the words that are broken over lines, cut off, overprinted or under something else. */
function findIllegibleWords() {
  const root = document.querySelector('dialog[open]') ?? document.body;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const words = [];
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const parent = node.parentElement;
    if (!parent.checkVisibility({ visibilityProperty: true }) || parent.closest('option, textarea, .skip, .to-bulk'))
      continue;
    // A longer run of letters, such as a hash, may have to break.
    for (const { 0: word, index } of node.data.matchAll(/(?<![^\s/-])[\p{L}\d$%.,+]{1,14}(?![^\s/-])/gu)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const box = range.getBoundingClientRect();
      if (box.height > 0) words.push({ word, parent, range, box });
    }
  }

  const faults = [];
  const isFloating = ({ parent }) => parent.closest('.bulk, .notices, .top');
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.height, b.height) / 2;
  for (const each of words) {
    const { word, parent, range, box } = each;
    const card = (parent.closest('.card, dialog') ?? document.documentElement).getBoundingClientRect();
    const isOverprinted = (other) =>
      other !== each && isFloating(other) === isFloating(each) && overlap(box, other.box);
    if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) faults.push(`squeezed: ${word}`);
    else if (box.left < Math.max(0, card.left) || box.right > Math.min(innerWidth, card.right))
      faults.push(`cut off: ${word}`);
    else if (words.some(isOverprinted)) faults.push(`overprinted: ${word}`);
  }
  for (const { word, parent, range } of words) {
    if (parent.closest('.notices')) continue;
    scrollBy(0, range.getBoundingClientRect().top - innerHeight / 3);
    const { left, top, width, height } = range.getBoundingClientRect();
    const above = document.elementFromPoint(left + width / 2, top + height / 2);
    if (above && !above.contains(parent) && !parent.contains(above)) faults.push(`covered: ${word}`);
  }
  scrollTo(0, 0);
  return faults;
}

/** The test runner wraps each inner function in a helper, which the page does not have. */
export const illegibleWords = `{ const __name = (inner) => inner; (${findIllegibleWords})() }`;
