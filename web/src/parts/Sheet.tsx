// A table of figures, which scrolls within its own bounds.

import type { Cells } from "dice-toolkit";

/** More would take seconds to lay out. */
const MOST_CELLS = 5000;
const MOST_COLUMNS = 100;

interface Props {
  name: string;
  cells: Cells;
  /** Whether each percentage has a bar behind it. */
  hasBars?: boolean;
  /** Where to find what does not fit. */
  rest?: string;
}

export function Sheet({ name, cells, hasBars, rest = "The CSV has it all." }: Props) {
  const heading = cells.heading.slice(0, MOST_COLUMNS);
  const rows = cells.rows.slice(0, MOST_CELLS / heading.length);
  const isCut = rows.length < cells.rows.length || heading.length < cells.heading.length;
  const notes = isCut ? [`This is only the start. ${rest}`, ...cells.notes] : cells.notes;
  const length = (cell: string) =>
    (hasBars && cell.endsWith("%") && Number.parseFloat(cell.replace(">", ""))) || 0;
  const longest = rows.reduce(
    (most, row) => Math.max(most, ...row.slice(1, MOST_COLUMNS).map(length)),
    0,
  );
  return (
    <div class={name.toLowerCase()}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reached by keyboard */}
      <section class="sheet" aria-label={name} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {heading.map((cell, at) => (
                <th key={at} scope="col">
                  {cell}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(([first, ...others], row) => (
              <tr key={row}>
                <th scope="row">{first}</th>
                {others.slice(0, heading.length - 1).map((cell, at) => (
                  <td
                    key={at}
                    style={longest ? { "--bar": `${(100 * length(cell)) / longest}%` } : {}}
                  >
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {notes.map((note) => (
        <p key={note} class="note">
          {note}
        </p>
      ))}
    </div>
  );
}
