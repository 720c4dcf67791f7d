// Finding the tables in a passage. The server writes a row as `Region: Asia | Meals: 60,000`, without its empty cells.

const CELL_SEPARATOR = " | ";
const LABEL_END = ": ";

/** The passage as lines, `{text, start}`, and tables, `{columns, rows}`. A `start` counts from the passage's own. */
export function blocksOf(passage) {
  const runs = [];
  for (const line of piecesOf(passage, "\n").filter(({ text }) => text.trim())) {
    const row = { ...line, cells: cellsOf(line) };
    if (runs.length && continues(runs.at(-1), row)) runs.at(-1).push(row);
    else runs.push([row]);
  }
  return runs.flatMap((rows) => (isTable(rows) ? { columns: columnsOf(rows), rows } : rows));
}

function piecesOf(whole, separator, from = 0) {
  let next = from;
  return whole.split(separator).map((text) => {
    const start = next;
    next += text.length + separator.length;
    return { text, start };
  });
}

/** A cell's `key` names its column. A label may come twice in a row, and a cell with none is known by what it follows. */
function cellsOf(line) {
  const names = [];
  return piecesOf(line.text, CELL_SEPARATOR, line.start).map(({ text, start }, at) => {
    const label = text.slice(0, Math.max(text.indexOf(LABEL_END), 0));
    const skipped = label ? label.length + LABEL_END.length : 0;
    const name = label || (at ? "\nlater" : "\nfirst");
    names.push(name);
    const key = `${name}\n${names.filter((other) => other === name).length}`;
    return { key, label, text: text.slice(skipped), start: start + skipped };
  });
}

const labelsOf = (rows) => rows.flatMap(({ cells }) => cells.map(({ label }) => label)).filter(Boolean);

const hasCells = ({ cells }) => cells.length > 1;

function continues(rows, row) {
  const [known, own] = [labelsOf(rows), labelsOf([row])];
  if (known.length || own.length) return own.some((label) => known.includes(label));
  // With no labels, a shorter row doesn't say which of its cells was empty.
  return hasCells(row) && row.cells.length === rows[0].cells.length;
}

/** A line alone may be prose that happens to have a bar in it. */
const isTable = (rows) => rows.some(hasCells) && (rows.length > 1 || labelsOf(rows).length > 1);

/** The fullest rows give the order. */
function columnsOf(rows) {
  const columns = [];
  for (const { cells } of rows.toSorted((one, other) => other.cells.length - one.cells.length)) {
    let place = -1;
    for (const { key, label } of cells) {
      const found = columns.findIndex((column) => column.key === key);
      if (found < 0) columns.splice(++place, 0, { key, label });
      else place = found;
    }
  }
  return columns;
}
