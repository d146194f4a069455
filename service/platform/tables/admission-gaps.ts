type Event = {
  kind: string;
  at: number;
  detail: Record<string, unknown>;
};

/**
 * The events that one stored event stands for. A scan's admissions can share a row, whose `gaps` lists
 * the milliseconds to each next one, with its host where that changes: `1042 1038@www.example.com 1051`.
 */
export function unfolded<Stored extends Event>(event: Stored): Stored[] {
  const { gaps, ...detail } = event.detail;
  if (event.kind !== 'http_admitted' || typeof gaps !== 'string') return [event];
  let last: Stored = { ...event, detail };
  const all = [last];
  for (const step of gaps.split(' ')) {
    const [gap, host = String(last.detail.host)] = step.split('@');
    const sequence = Number(last.detail.sequence) + 1;
    last = { ...last, at: last.at + Number(gap), detail: { sequence, host } };
    all.push(last);
  }
  return all;
}
