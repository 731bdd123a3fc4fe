import type { ComponentChildren } from "preact";

export function Grid({ title, head, children }: { title: string; head: string[]; children: ComponentChildren }) {
  const scrollable = { tabIndex: 0 };
  return (
    <section class="card grid" aria-label={title} {...scrollable}>
      <table>
        <thead>
          <tr>
            {head.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </section>
  );
}
